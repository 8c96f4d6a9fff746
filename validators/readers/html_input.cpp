#include "validators/readers/html_input.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include "validators/schema/html_omissions.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {

bool is_reduced_html_report(const RunFile& file) {
  const Serialization serialization = detect_serialization(file.document->get_source());
  if (serialization != Serialization::CompactHtml) return serialization == Serialization::IndentedHtml;
  return std::ranges::any_of(file.runs, [](const Run& run) {
    return std::ranges::any_of(run.loaded.result.rows, [](const Row& row) { return row.has_error_record.is_absent(); });
  });
}

bool has_reduced_input(const Comparison& comparison) {
  return is_reduced_html_report(comparison.after) ||
         (comparison.before != nullptr && is_reduced_html_report(*comparison.before));
}

std::optional<std::string> find_omitted_field(const Comparison& comparison, const Query& query) {
  const std::vector<std::string> fields = query.get_all_fields();
  const auto omitted_field = std::ranges::find_if(fields, [](const std::string& field) {
    const std::string prefix = field + '.';
    return prefix.starts_with("ErrorRecord.") || prefix.starts_with("ResultDetail.RelatedObjects.");
  });
  if (omitted_field == fields.end() || !has_reduced_input(comparison)) return std::nullopt;
  return *omitted_field;
}

std::optional<std::string> describe_checks_needing_json(const Comparison& comparison) {
  std::vector<std::string> subjects;
  if (comparison.after.document->get_source().is_embedded()) subjects.emplace_back("file encoding");
  if (has_reduced_input(comparison)) subjects.insert(subjects.end(), {"ErrorRecord", "RelatedObjects"});
  if (subjects.empty()) return std::nullopt;
  return std::format("{} (needs the JSON file instead of the HTML report)", format_list(subjects));
}

}  // namespace conform::readers
