#include "validators/rules/steps/step_rules.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {

Finding& StepReporter::add(const Rule& rule, std::string_view member, const std::string& message) const {
  Finding& finding = reporter_.report(rule, member, "the {} {}", format_named(noun_, id_pointer_, id_), message);
  const bool is_public = classify_value(id_pointer_, id_) == Sensitivity::Public;
  finding.discriminator = is_public ? std::string(id_) : compute_text_digest(id_);
  return finding;
}

std::string format_step_id(std::string_view id) { return quote_or_redact("/Steps/*/Id", id); }

std::string format_step_ids(StringSpan ids) {
  constexpr std::size_t max_shown_count = 8;
  const auto shown_ids =
      ids | std::views::take(max_shown_count) | std::views::transform(format_step_id) | std::ranges::to<std::vector>();
  return std::format("[{}{}]", join_strings(shown_ids, ", "),
                     ids.size() > max_shown_count ? std::format(" and {} more", ids.size() - max_shown_count) : "");
}

bool have_same_ids(StringSpan left, StringSpan right) {
  if (std::ranges::equal(left, right)) return true;
  const auto sort_ids = [](StringSpan ids) {
    std::vector<std::string_view> sorted_ids(ids.begin(), ids.end());
    std::ranges::sort(sorted_ids);
    return sorted_ids;
  };
  return sort_ids(left) == sort_ids(right);
}

}  // namespace conform
