#include "validators/model/result_traces.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/findings/finding.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Every version of Maester writes these.
constexpr auto universal_keys =
    std::to_array<std::string_view>({"Tests", "Blocks", "Result", "FailedCount", "PassedCount", "SkippedCount",
                                     "TotalCount", "ExecutedAt", "TenantId", "CurrentVersion"});

bool has_member_of_type(JsonValue object, std::string_view key, JsonType type) {
  const std::optional<JsonValue> member = find_member(object, key);
  return member && get_json_type(*member) == type;
}

/// True if Tests is an empty array or starts with a row. A catalog has tests too, but without a Result.
bool has_row_array(JsonValue object) {
  if (!has_member_of_type(object, "Tests", JsonType::Array)) return false;
  const simdjson::dom::array tests = as_array(*find_member(object, "Tests"));
  return tests.size() == 0 || find_member(*tests.begin(), "Result").has_value();
}

/// Tests value types too, because the `properties` of a schema have the same keys.
bool is_nested_result(JsonValue object) {
  if (has_member_of_type(object, "EndOfJson", JsonType::String)) return true;
  if (has_member_of_type(object, "SchemaVersion", JsonType::String) && has_row_array(object)) return true;
  return (has_member_of_type(object, "FailedCount", JsonType::Integer) ||
          has_member_of_type(object, "TotalCount", JsonType::Integer)) &&
         detect_document_kind(object) != DocumentKind::Other &&
         // A block has the counters too.
         (!find_member(object, "Name") || find_member(object, "Tests"));
}

bool has_result_remnants(JsonValue root) {
  const auto has_block_at = [&](std::string_view pointer) { return root.at_pointer(pointer).error() == 0; };
  if (has_block_at("/0/FailedCount") || has_block_at("/Blocks/0/FailedCount")) return true;
  const std::string result = get_string_member(root, "Result");
  const auto has_keys = [&](std::string_view first, std::string_view second) {
    return find_member(root, first) && find_member(root, second);
  };
  return result == "Passed" || result == "Failed" || has_row_array(root) || find_member(root, "EndOfJson") ||
         find_member(root, "FailedCount") || find_member(root, "PassedCount") || has_keys("Tests", "Blocks") ||
         has_keys("CurrentVersion", "LatestVersion") || has_keys("TenantId", "ExecutedAt") ||
         has_keys("SchemaVersion", "ExecutedAt") || has_keys("SchemaVersion", "TotalCount");
}

/// True for a result whose keys a serializer converted to camelCase or another case.
bool has_recased_keys(JsonValue root) {
  std::size_t match_count = 0;
  for (const auto [key, value] : as_object(root)) match_count += contains_ignore_case(universal_keys, key) ? 1 : 0;
  return match_count >= universal_keys.size() - 1;
}

/// True for the files of maester-conform that can embed a result: a JSON or SARIF report, a schema, a saved case and a
/// fixture case.
bool is_own_file(JsonValue object) {
  const auto has_pointer = [&](std::string_view pointer) { return object.at_pointer(pointer).error() == 0; };
  return (has_pointer("/verdict") && has_pointer("/findings")) || has_pointer("/runs/0/tool/driver") ||
         (has_pointer("/$schema") && has_pointer("/properties")) ||
         (has_pointer("/format") && has_pointer("/request")) || (has_pointer("/name") && has_pointer("/expect"));
}

/// True if `text` is the JSON of a result, escaped any number of times, or its line with FailedCount.
bool is_serialized_result(std::string_view text) {
  constexpr std::string_view key = "FailedCount";
  const std::size_t start = text.find_first_not_of(" \t\r\n\uFEFF");
  const std::size_t key_offset = text.find(key);
  if (key_offset == std::string_view::npos || !std::string_view("{[\"").contains(text[start])) return false;
  const std::size_t quote_offset = text.find_first_not_of('\\', key_offset + key.size());
  return quote_offset != std::string_view::npos && text[quote_offset] == '"';
}

struct NestedResults {
  std::size_t count = 0;
  /// The pointer and the type of the first result.
  std::string pointer;
  bool is_string = false;
};

/// Returns true if the first result is in `value`, so that the caller prepends its pointer segment.
bool collect_nested_results(JsonValue value, NestedResults& results) {
  if (value.is_object() && is_own_file(value)) return false;
  if (value.is_string() ? is_serialized_result(as_string(value)) : value.is_object() && is_nested_result(value)) {
    if (++results.count == 1) results.is_string = value.is_string();
    return results.count == 1;
  }
  const bool had_result = results.count > 0;
  if (value.is_object()) {
    for (const auto [key, member] : as_object(value)) {
      if (collect_nested_results(member, results)) results.pointer.insert(0, to_pointer_segment(key));
    }
  } else if (value.is_array()) {
    std::size_t index = 0;
    for (const JsonValue item : as_array(value)) {
      if (collect_nested_results(item, results)) results.pointer.insert(0, std::format("/{}", index));
      ++index;
    }
  }
  return !had_result && results.count > 0;
}

std::string describe_nested_results(const NestedResults& results) {
  const std::string path = to_dotted_path(redact_pointer(results.pointer));
  if (results.is_string) {
    return std::format(
        "the result is inside a JSON string{}: it was serialized twice, because ConvertTo-Json received text instead "
        "of an object; write the text with Set-Content alone, or parse it with ConvertFrom-Json first",
        path.empty() ? "" : " at " + path);
  }
  const bool is_array_item = parse_item_pointer(results.pointer, "").has_value() && !path.contains('.');
  if (results.count > 1) {
    return std::format(
        "the file contains {} results inside {}, the first at {}; write each result to its own file, or combine them "
        "with Merge-MtMaesterResult",
        results.count, is_array_item ? "an array" : "another array or object", path);
  }
  if (is_array_item) {
    return "the result is inside an array, as ConvertTo-Json -AsArray or -InputObject @(...) writes it; serialize the "
           "result itself: $result | ConvertTo-Json -Depth 5";
  }
  return std::format(
      "the result is nested inside another object, at {}; serialize the result itself: $result | ConvertTo-Json "
      "-Depth 5",
      path);
}

std::vector<std::string> find_missing_keys(JsonValue root) {
  return universal_keys | std::views::filter([&](std::string_view key) { return !find_member(root, key); }) |
         std::ranges::to<std::vector<std::string>>();
}

}  // namespace

bool is_partial_result(JsonValue root) { return 2 * find_missing_keys(root).size() >= universal_keys.size(); }

void reject_partial_result(JsonValue root) {
  constexpr std::size_t max_listed_keys = 4;
  throw InputError(rule::partial_result,
                   std::format("the file has only part of a result: it lacks {}; save the whole result, without "
                               "Select-Object, or use the file that -OutputJsonFile writes",
                               format_truncated_list(find_missing_keys(root), max_listed_keys)),
                   {1, 1});
}

void reject_result_traces(JsonValue root) {
  if (root.is_object() && is_own_file(root)) return;
  NestedResults results;
  collect_nested_results(root, results);
  if (results.count > 0 && (results.is_string || !results.pointer.empty()))
    throw InputError(rule::wrapped_result, describe_nested_results(results), {1, 1});
  if (root.is_object() && has_recased_keys(root)) {
    throw InputError(rule::partial_result,
                     "the file has the members of a result in another letter case, such as camelCase; serialize it "
                     "without a naming policy, because member names are case-sensitive",
                     {1, 1});
  }
  if (has_result_remnants(root) || results.count > 0) reject_partial_result(root);
}

}  // namespace conform
