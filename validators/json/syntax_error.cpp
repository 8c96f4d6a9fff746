#include "validators/json/syntax_error.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/input/position.hpp"
#include "validators/input/text_problems.hpp"
#include "validators/json/json_document.hpp"
#include "validators/json/surrounding_text.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;

/// SAX handler that records only the first syntax error.
struct SyntaxErrorHandler final : Json::json_sax_t {
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return ++depth <= max_nesting; }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_object() override { return depth-- > 0; }
  bool end_array() override { return end_object(); }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const Json::exception& error) override {
    offset = bytes_read - 1;
    // The text after "last read" is file content, which must not appear in a message.
    reason = error.what();
    reason.erase(std::min(reason.find("; last read"), reason.size()));
    const std::size_t dash_index = reason.find(" - ");
    reason = dash_index == std::string::npos ? "" : reason.substr(dash_index + 3);
    return false;
  }

  std::size_t depth = 0;
  std::optional<std::size_t> offset;
  /// Empty if the error is a number overflow.
  std::string reason;
};

/// Returns, for each row array, the range of its leading rows that parse. Omitting them spares the slower nlohmann
/// parser most of a large file.
std::vector<IndexRange> find_valid_row_ranges(std::string_view text, const RowSplit& row_split) {
  std::vector<IndexRange> ranges;
  FragmentParser parser;
  for (const RowArray& row_array : row_split.arrays) {
    if (row_array.rows.empty()) continue;
    std::size_t valid_count = 0;
    while (valid_count + 1 < row_array.rows.size() &&
           parser.parse_copy(row_array.rows[valid_count].slice(text)).error() == 0)
      ++valid_count;
    ranges.push_back({row_array.rows.front().begin, row_array.rows[valid_count].begin});
  }
  return ranges;
}

InputError make_number_limit_error(Position position) {
  return {rule::limit, "the file contains a number that exceeds the 64-bit limit of maester-conform", position};
}

/// Common non-JSON constructs, which nlohmann reports only as "invalid literal".
constexpr auto non_json_constructs = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"//", "a comment"},
     {"/*", "a comment"},
     {"=======", "a merge conflict marker; resolve the conflict"},
     {"```", "a Markdown code fence"},
     {"NaN", "NaN, which is not a JSON number"},
     {"Infinity", "Infinity, which is not a JSON number"}});

std::string describe_nul_bytes(std::string_view text, std::size_t offset) {
  const std::size_t nul_count = std::min(text.find_first_not_of('\0', offset), text.size()) - offset;
  // UTF-32 has up to three consecutive NUL bytes.
  if (nul_count > 3) {
    return std::format(
        "the file is zero-filled here ({} NUL bytes): it was only partly written, as after a crash or an "
        "interrupted copy; write or copy it again",
        nul_count);
  }
  return offset < 4 ? "the file looks like UTF-16 without a byte-order mark; save it as UTF-8"
                    : "the file contains a NUL byte: it was only partly written, or it mixes UTF-16 with UTF-8";
}

/// Reports the character that contains the byte at `offset`, outside a string, if it is invisible or not ASCII.
std::optional<InputError> diagnose_stray_character(std::string_view text, std::size_t offset) {
  while (offset > 0 && (text[offset] & 0xC0) == 0x80) --offset;
  std::size_t end = offset;
  const char32_t code_point = decode_code_point(text, end);
  const bool is_invisible = is_invisible_character(code_point) && !std::string_view("\t\r\n").contains(text[offset]);
  if (!is_invisible && (code_point < 0x80 || code_point == U'\uFFFD')) return std::nullopt;
  return InputError(rule::json_malformed,
                    std::format("the file is not well-formed JSON: it contains the {}character {} outside a string; {}",
                                is_invisible ? "invisible " : "", describe_character(code_point),
                                text.substr(offset).starts_with("\x1B[")
                                    ? "it starts a terminal color code, so write the JSON without colors"
                                    : "remove it"),
                    compute_position(text, offset));
}

InputError make_syntax_error(std::string_view text, std::size_t offset, const std::string& reason) {
  if (const std::optional<std::size_t> marker_offset = find_conflict_marker(text)) {
    return {rule::json_malformed,
            "the file contains merge conflict markers; restore one version of it, for example with git checkout --ours "
            "or --theirs",
            compute_position(text, *marker_offset)};
  }
  const Position position = compute_position(text, offset);
  if (offset >= text.size()) {
    return {rule::json_malformed, "the JSON ends unexpectedly: the file is truncated, or is still being written",
            position};
  }
  if (text[offset] == '\0') return {rule::text_encoding, describe_nul_bytes(text, offset), position};
  if (reason.contains("UTF-8")) {
    return {rule::text_encoding, "the file is not valid UTF-8 and may use a Windows code page; save it as UTF-8",
            position};
  }
  if (reason.contains("surrogate")) {
    return {rule::limit, "a string contains an unpaired UTF-16 surrogate, which maester-conform does not support",
            position};
  }
  if (reason.empty()) return make_number_limit_error(position);
  for (const auto& [prefix, description] : non_json_constructs) {
    if (text.substr(offset).starts_with(prefix))
      return {rule::json_malformed, std::format("the file is not well-formed JSON: it contains {}", description),
              position};
  }
  if (const std::size_t previous_offset = text.substr(0, offset).find_last_not_of(" \t\r\n");
      (text[offset] == '}' || text[offset] == ']') && previous_offset != std::string_view::npos &&
      text[previous_offset] == ',') {
    return {rule::json_malformed, "the file is not well-formed JSON: it contains a trailing comma; remove it",
            compute_position(text, previous_offset)};
  }
  if (auto error = diagnose_surrounding_text(text, offset)) return *error;
  if (auto error = reason.contains("invalid string") ? std::nullopt : diagnose_stray_character(text, offset))
    return *error;
  return {rule::json_malformed, std::format("the file is not well-formed JSON: {}", reason), position};
}

}  // namespace

InputError diagnose_syntax_error(std::string_view text, const RowSplit& row_split, simdjson::error_code error) {
  const std::vector<IndexRange> omitted_ranges = find_valid_row_ranges(text, row_split);
  SyntaxErrorHandler handler;
  Json::sax_parse(remove_ranges(text, omitted_ranges), &handler);
  if (handler.offset) {
    std::size_t offset = *handler.offset;
    for (const IndexRange& range : omitted_ranges) offset += range.begin <= offset ? range.end - range.begin : 0;
    return make_syntax_error(text, offset, handler.reason);
  }
  if (handler.depth > max_nesting) {
    return {rule::limit, std::format("the JSON is nested deeper than the limit of {} levels", max_nesting)};
  }
  // nlohmann treats NUL as the end of input, and converts an out-of-range integer to floating point.
  if (const std::size_t nul_offset = text.find('\0'); nul_offset != std::string_view::npos)
    return make_syntax_error(text, nul_offset, "");
  if (error == simdjson::NUMBER_ERROR) return make_number_limit_error({});
  const std::string_view reason =
      text.starts_with("\xEF\xBB\xBF") ? "it starts with two byte-order marks" : simdjson::error_message(error);
  return {rule::json_malformed, std::format("the file is not well-formed JSON: {}", reason), {1, 1}};
}

}  // namespace conform
