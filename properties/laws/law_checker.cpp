#include "properties/laws/law_checker.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "validators/findings/log_text.hpp"

namespace conform {

void LawChecker::check_case(const Case& test_case) {
  sends_follow_ups_ = test_case.sends_follow_ups;
  if (const auto* merge = std::get_if<MergeRequest>(&test_case.request))
    check_merge_laws(*merge, test_case.unsplit_result, *this);
  if (const auto* xml = std::get_if<XmlRequest>(&test_case.request)) check_xml_laws(*xml, *this);
  if (const auto* plan = std::get_if<Scenario>(&test_case.request)) check_order_laws(*plan, *this);
}

std::optional<Reply> LawChecker::send_request(const Request& request) {
  last_exchange_ = {.request = request, .reply = client_.send_request(request)};
  if (last_exchange_.reply.kind == ReplyKind::Skipped) {
    if (exercised_laws_.empty()) skip_reason_ = truncate_text(last_exchange_.reply.text);
    return std::nullopt;
  }
  mark_exercised(rule::law_answers);
  if (last_exchange_.reply.kind != ReplyKind::Error) return last_exchange_.reply;
  report_violation(rule::law_answers,
                   "the adapter replied to a valid request with an error: " + truncate_text(last_exchange_.reply.text));
  return std::nullopt;
}

bool LawChecker::needs_follow_up(const Rule& law) const {
  return sends_follow_ups_ && (target_rule_ == nullptr || target_rule_ == &law || target_rule_ == &rule::law_answers ||
                               target_rule_ == &rule::law_merge_accepts);
}

std::optional<Reply> LawChecker::send_follow_up(const Rule& law, const Request& request) {
  return needs_follow_up(law) ? send_request(request) : std::nullopt;
}

void LawChecker::report_violation(const Rule& rule, std::string message, std::string pointer) {
  if (rule.kind == RuleKind::Law) mark_exercised(rule);
  if (!std::ranges::contains(violations_, &rule, &LawViolation::rule)) {
    violations_.push_back(
        {&rule, std::move(message), last_exchange_.request, last_exchange_.reply, std::move(pointer)});
  }
}

bool LawChecker::has_law_violation() const {
  return std::ranges::any_of(violations_,
                             [](const LawViolation& violation) { return violation.rule->kind == RuleKind::Law; });
}

std::string_view get_law_group(Operation operation) {
  return std::array{rule::law_merge_conforms.group, rule::law_xml_conforms.group,
                    rule::law_order_first.group}[get_index(operation)];
}

}  // namespace conform
