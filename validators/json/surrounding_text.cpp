#include "validators/json/surrounding_text.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <string>

#include "generated/input_rules.hpp"
#include "validators/findings/test_id.hpp"
#include "validators/input/position.hpp"
#include "validators/json/json_scanner.hpp"
#include "validators/support/index_range.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr std::string_view redirection_fix =
    "write the result with -OutputJsonFile or ConvertTo-Json | Set-Content, instead of capturing the output of "
    "PowerShell";

struct LogPrefix {
  std::string_view text;
  std::string_view description;
};

constexpr auto log_prefixes = std::to_array<LogPrefix>({{"WARNING:", "a PowerShell warning"},
                                                        {"VERBOSE:", "PowerShell verbose output"},
                                                        {"DEBUG:", "PowerShell debug output"},
                                                        {"**********************", "a PowerShell transcript"},
                                                        {"Transcript started", "a PowerShell transcript"}});

/// Describes the PowerShell output at the start of `text`, after any white space and ANSI color codes.
std::optional<std::string_view> identify_log_output(std::string_view text) {
  for (text = trim(text); text.starts_with("\x1B[");) {
    const std::string_view::iterator final_letter = std::ranges::find_if(text, is_ascii_letter);
    text = final_letter == text.end() ? std::string_view() : std::string_view(final_letter + 1, text.end());
  }
  for (const LogPrefix& prefix : log_prefixes) {
    if (text.starts_with(prefix.text)) return prefix.description;
  }
  return std::nullopt;
}

/// A block has FailedCount too, but none of the other keys.
bool has_result_keys(std::string_view json) {
  return json.contains("\"FailedCount\"") &&
         (json.contains("\"ExecutedAt\"") || json.contains("\"Tests\"") || json.contains("\"Duration\""));
}

/// Returns the range of the first object at or after `offset` that has the keys of a result.
std::optional<IndexRange> find_result_object(std::string_view text, std::size_t offset) {
  // Each unbalanced object costs a scan to the end of `text`.
  constexpr std::size_t max_unbalanced_objects = 16;
  for (std::size_t unbalanced_count = 0; unbalanced_count < max_unbalanced_objects;) {
    const std::size_t begin = text.find('{', offset);
    if (begin == std::string_view::npos) break;
    offset = begin + 1;
    JsonScanner scanner(text);
    scanner.seek(offset);
    if (scanner.peek() != '"') continue;
    scanner.seek(begin);
    scanner.skip_value();
    if (scanner.has_failed()) {
      ++unbalanced_count;
      continue;
    }
    offset = scanner.get_offset();
    if (const IndexRange range{begin, offset}; has_result_keys(range.slice(text))) return range;
  }
  return std::nullopt;
}

/// True if `text` has a letter or a digit, unlike a stray bracket or an invisible character.
bool has_alphanumerics(std::string_view text) {
  return std::ranges::any_of(text,
                             [](char character) { return is_ascii_letter(character) || is_ascii_digit(character); });
}

InputError make_log_output_error(std::string_view text, std::size_t log_offset, std::string_view location) {
  return {rule::json_malformed,
          std::format("the file contains {} {}; {}",
                      identify_log_output(text.substr(log_offset))
                          .value_or("other text, such as PowerShell warnings or log output,"),
                      location, redirection_fix),
          compute_position(text, log_offset)};
}

std::optional<InputError> diagnose_trailing_text(std::string_view text, std::size_t result_end) {
  const std::size_t offset = text.find_first_not_of(" \t\r\n", result_end);
  if (offset == std::string_view::npos) return std::nullopt;
  std::size_t result_count = 1;
  for (auto next = find_result_object(text, offset); next; next = find_result_object(text, next->end)) ++result_count;
  if (result_count > 1) {
    return InputError(
        rule::json_malformed,
        std::format("the file contains {} concatenated results, as >>, Add-Content or Out-File -Append leave them; "
                    "write each result to its own file, or combine them with Merge-MtMaesterResult",
                    result_count),
        compute_position(text, offset));
  }
  // After a closing bracket too many, the rest of the result follows.
  const std::string_view rest = text.substr(offset);
  if (std::string_view(",]}").contains(rest.front()) || !has_alphanumerics(rest)) return std::nullopt;
  return make_log_output_error(text, offset, "after the end of the JSON");
}

/// True if the value at the position of `scanner` starts like a result or an array of results.
bool starts_with_member(JsonScanner scanner) {
  if (scanner.peek() == '[') scanner.seek(scanner.get_offset() + 1);
  if (scanner.peek() != '{') return false;
  scanner.seek(scanner.get_offset() + 1);
  return scanner.peek() == '"';
}

}  // namespace

std::optional<InputError> diagnose_surrounding_text(std::string_view text, std::size_t error_offset) {
  JsonScanner scanner(text);
  scanner.peek();
  const std::size_t start = scanner.get_offset();
  std::size_t search_offset = start;
  if (starts_with_member(scanner)) {
    scanner.skip_value();
    search_offset = scanner.get_offset();
    if (scanner.has_failed() || search_offset > error_offset) {
      if (!identify_log_output(text.substr(error_offset))) return std::nullopt;
      return make_log_output_error(text, error_offset, "inside the JSON");
    }
    if (has_result_keys(text.substr(0, search_offset))) return diagnose_trailing_text(text, search_offset);
  }
  const std::optional<IndexRange> result = find_result_object(text, search_offset);
  // A syntax error inside the result, or a prefix without words, has another cause.
  if (result && result->begin >= error_offset && has_alphanumerics(text.substr(0, result->begin))) {
    return make_log_output_error(
        text, start,
        std::format("before the JSON, which starts on line {}", compute_position(text, result->begin).line));
  }
  if (!identify_log_output(text)) return std::nullopt;
  return make_log_output_error(text, start, "and no complete result");
}

}  // namespace conform
