#include "properties/protocol/difference.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/protocol/xml_outline.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/json_document.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// The received and the expected value at `pointer`. An absent value is std::nullopt.
struct ValuePair {
  std::string pointer;
  std::optional<JsonValue> received, expected;
};

std::optional<ValuePair> find_first_difference(const ValuePair& values) {
  const auto& [pointer, received, expected] = values;
  if (!received || !expected) return received || expected ? std::optional(values) : std::nullopt;
  if (compute_digest(*received) == compute_digest(*expected)) return std::nullopt;
  std::vector<ValuePair> children;
  if (received->is_object() && expected->is_object()) {
    for (const JsonValue object : {*expected, *received}) {
      for (const auto [key, member] : as_object(object))
        children.push_back(
            {pointer + to_pointer_segment(key), find_member(*received, key), find_member(*expected, key)});
    }
  } else if (received->is_array() && expected->is_array()) {
    for (const auto& [array, side] : {std::pair(*received, &ValuePair::received), {*expected, &ValuePair::expected}}) {
      for (std::size_t i = 0; const JsonValue item : as_array(array)) {
        if (i == children.size()) children.push_back({std::format("{}/{}", pointer, i)});
        children[i++].*side = item;
      }
    }
  }
  for (const ValuePair& child : children) {
    if (std::optional<ValuePair> difference = find_first_difference(child)) return difference;
  }
  return values;
}

std::optional<ValuePair> find_nearest_difference(JsonValue received, JsonValue expected, std::string pointer) {
  const auto resolve = [&](JsonValue root) {
    JsonValue value = root;
    return pointer.empty() || root.at_pointer(pointer).get(value) == simdjson::SUCCESS ? std::optional(value)
                                                                                       : std::nullopt;
  };
  for (;; pointer.resize(pointer.rfind('/'))) {
    std::optional<ValuePair> difference = find_first_difference({pointer, resolve(received), resolve(expected)});
    if (difference || !pointer.contains('/')) return difference;
  }
}

/// Gives each of `expected` the index of the element of `received` with the same key, because the order of rows and
/// test cases is unspecified. The other elements fill the remaining indexes.
template <class T>
std::vector<T> align_by_key(const std::vector<T>& expected, const std::vector<T>& received, auto get_key) {
  std::multimap<std::string_view, const T*> unmatched;
  for (const T& item : expected) unmatched.emplace(get_key(item), &item);
  const auto take = [&](auto entry) { return unmatched.extract(entry).mapped(); };
  std::vector<const T*> matches;
  for (const T& item : received) {
    const auto [first, last] = unmatched.equal_range(get_key(item));
    matches.push_back(first == last ? nullptr : take(first));
  }
  std::vector<T> aligned;
  for (const T* match : matches) {
    if (match != nullptr || !unmatched.empty()) aligned.push_back(match != nullptr ? *match : *take(unmatched.begin()));
  }
  for (const auto& [key, item] : unmatched) aligned.push_back(*item);
  return aligned;
}

std::string serialize_rows(const std::vector<PlanRow>& rows) {
  return to_json_line([&](JsonWriter& out) {
    out.write_object([&] {
      out.write_key("rows").write_objects(rows, [&](const PlanRow& row) {
        out.write_member("Id", row.id);
        out.write_member("ReasonCode", row.reason_code);
        out.write_member("Result", row.result);
      });
    });
  });
}

/// The text comes last, so it is compared only if an outline is missing or the two outlines are equal.
std::string serialize_outline(const std::optional<XmlOutline>& outline, const std::string& text) {
  return to_json_line([&](JsonWriter& out) {
    const auto write_attributes = [&](const OutlineElement& element) {
      for (const auto& [name, value] : element.attributes) out.write_member(name, value);
    };
    out.write_object([&] {
      if (outline) {
        out.write_key("case").write_objects(outline->cases, write_attributes);
        out.write_key("root").write_object([&] { write_attributes(outline->root); });
        out.write_key("suite").write_objects(outline->suites, write_attributes);
      }
      out.write_member("xml", text);
    });
  });
}

/// Returns the JSON documents that stand for the payloads of `received` and `expected`.
std::pair<std::string, std::string> serialize_payloads(Operation operation, const Reply& received,
                                                       const Reply& expected) {
  if (operation == Operation::Merge) return {received.text, expected.text};
  if (operation == Operation::Plan) {
    const auto get_id = [](const PlanRow& row) -> std::string_view { return row.id; };
    return {serialize_rows(received.rows), serialize_rows(align_by_key(expected.rows, received.rows, get_id))};
  }
  const std::optional<XmlOutline> received_outline = read_xml_outline(received.text);
  std::optional<XmlOutline> expected_outline = received_outline ? read_xml_outline(expected.text) : std::nullopt;
  if (expected_outline) {
    const auto get_name = [](const OutlineElement& element) { return element.find_attribute("name").value_or(""); };
    expected_outline->cases = align_by_key(expected_outline->cases, received_outline->cases, get_name);
    expected_outline->suites = align_by_key(expected_outline->suites, received_outline->suites, get_name);
  }
  return {serialize_outline(received_outline, received.text), serialize_outline(expected_outline, expected.text)};
}

/// Returns the pointer under which the redaction rules know the value at `pointer` of a payload of `operation`.
std::string get_redaction_pointer(Operation operation, const std::string& pointer) {
  if (operation == Operation::Plan) return "/Tests" + pointer.substr(std::string_view("/rows").size());
  const bool repeats_reason_detail =
      operation == Operation::Xml && (pointer == "/xml" || pointer.ends_with("/message"));
  return repeats_reason_detail ? "/Tests/*/ReasonDetail" : pointer;
}

/// Returns the byte offset of each character of `text`.
std::vector<std::size_t> find_character_offsets(std::string_view text) {
  std::vector<std::size_t> offsets;
  for (std::size_t offset = 0; offset < text.size(); decode_code_point(text, offset)) offsets.push_back(offset);
  return offsets;
}

/// Describes `text`, which differs from `other`. Of a long text it quotes the characters around the first difference.
std::string describe_differing_text(std::string_view text, std::string_view other, bool can_quote) {
  constexpr std::size_t context_size = 30;
  const std::vector<std::size_t> offsets = find_character_offsets(text);
  const auto mismatch_offset = static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  const auto index =
      mismatch_offset == text.size()
          ? offsets.size()
          : static_cast<std::size_t>(std::ranges::upper_bound(offsets, mismatch_offset) - offsets.begin()) - 1;
  if (!can_quote) return std::format("a string that differs at character {} {}", index + 1, withheld_text);
  const bool is_short = offsets.size() <= 2 * context_size;
  const std::size_t first = is_short ? 0 : index - std::min(index, context_size);
  const std::size_t last = is_short ? offsets.size() : std::min(offsets.size(), index + context_size);
  const auto get_offset = [&](std::size_t i) { return i < offsets.size() ? offsets[i] : text.size(); };
  const std::string excerpt = std::format("{}{}{}", first > 0 ? "..." : "",
                                          text.substr(get_offset(first), get_offset(last) - get_offset(first)),
                                          last < offsets.size() ? "..." : "");
  const std::string quoted = to_json_line([&](JsonWriter& out) { out.write_value(excerpt); });
  return is_short ? quoted
                  : std::format("{} ({} characters; the first difference is at character {})", quoted, offsets.size(),
                                index + 1);
}

std::string describe_side(std::optional<JsonValue> value, std::optional<JsonValue> other, const std::string& pointer,
                          bool is_generated) {
  if (!value) return "absent";
  if (!value->is_string() || !other || !other->is_string())
    return is_generated ? truncate_text(to_json_line(*value)) : describe_json_value(pointer, *value);
  return describe_differing_text(as_string(*value), as_string(*other),
                                 is_generated || can_show(pointer, as_string(*value)));
}

}  // namespace

std::optional<ReplyDifference> find_reply_difference(const LawViolation& violation, const Reply& expected,
                                                     bool is_generated) {
  if (violation.reply.kind != ReplyKind::Success || expected.kind != ReplyKind::Success) return std::nullopt;
  const Operation operation = get_operation(violation.request);
  const auto [received_text, expected_text] = serialize_payloads(operation, violation.reply, expected);
  FragmentParser received_parser;
  FragmentParser expected_parser;
  JsonValue received_root;
  JsonValue expected_root;
  // A character reference in malformed XML can expand to invalid UTF-8.
  if (received_parser.parse_copy(received_text).get(received_root) != simdjson::SUCCESS ||
      expected_parser.parse_copy(expected_text).get(expected_root) != simdjson::SUCCESS)
    return std::nullopt;
  const std::optional<ValuePair> values = find_nearest_difference(received_root, expected_root, violation.pointer);
  if (!values) return std::nullopt;
  const std::string redaction_pointer = get_redaction_pointer(operation, values->pointer);
  // Only the keys of a result can be data.
  const std::string pointer =
      operation == Operation::Merge && !is_generated ? redact_pointer(values->pointer) : values->pointer;
  return ReplyDifference{
      std::format("{} is {}", pointer,
                  describe_side(values->received, values->expected, redaction_pointer, is_generated)),
      std::format("{} is {}", pointer,
                  describe_side(values->expected, values->received, redaction_pointer, is_generated))};
}

}  // namespace conform
