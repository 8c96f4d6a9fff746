#include <algorithm>
#include <deque>
#include <optional>

#include "generated/input_rules.hpp"
#include "validators/rules/result/document_rules.hpp"
#include "validators/rules/result/result_rules.hpp"

namespace conform {
namespace {

void require_string_latest_version(JsonValue root, Findings& findings) {
  const std::optional<JsonValue> value = find_member(root, "LatestVersion");
  if (!value || (!value->is_null() && !value->is_array()) || findings.has_error_under("/LatestVersion")) return;
  FindingReporter(findings).report(rule::schema_type, "LatestVersion",
                                   "LatestVersion is {}, which only Maester before 2.1 writes; expected a string",
                                   format_json_type(get_json_type(*value)));
}

}  // namespace

void check_latest_version(const LoadedResult& loaded, Findings& findings) {
  // The later schemas require a string.
  if (loaded.result.version == SchemaVersion::Legacy && !allows_non_string_latest_version(loaded.result))
    require_string_latest_version(loaded.envelope, findings);
}

void check_wrapper_latest_version(JsonValue root, const std::deque<LoadedResult>& tenants, Findings& findings) {
  if (!tenants.empty() && std::ranges::none_of(tenants, allows_non_string_latest_version, &LoadedResult::result))
    require_string_latest_version(root, findings);
}

}  // namespace conform
