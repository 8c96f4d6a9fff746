#include "validators/schema/integer_ranges.hpp"

#include <cmath>
#include <cstddef>
#include <format>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/json/json_pointer.hpp"

namespace conform {
namespace {

struct OversizedInteger {
  std::string pointer;
  JsonValue value;
};

bool is_oversized(const SchemaNode& schema, std::string_view key, JsonValue value) {
  const auto max_magnitude = static_cast<double>(key == "Ticks" ? max_ticks_magnitude : max_integer_magnitude);
  return std::abs(value.get_double().value_unsafe()) > max_magnitude && schema.leaf_schema != nullptr &&
         schema.leaf_schema->can_accept_type(JsonType::Integer) &&
         !schema.leaf_schema->can_accept_type(JsonType::Boolean);
}

/// `key` is the name of the nearest enclosing member. The pointers are relative to `value`.
void collect_oversized_integers(const SchemaNode* schema, std::string_view key, JsonValue value,
                                std::vector<OversizedInteger>& integers) {
  // MaesterConfig has an entry for each row, and no integer that its schema describes.
  if (schema == nullptr || key == "MaesterConfig") return;
  const auto visit_child = [&](const SchemaNode* child_schema, std::string_view child_key, JsonValue child,
                               auto make_segment) {
    std::size_t index = integers.size();
    collect_oversized_integers(child_schema, child_key, child, integers);
    for (; index < integers.size(); ++index) integers[index].pointer.insert(0, make_segment());
  };
  if (value.is_number()) {
    if (is_oversized(*schema, key, value)) integers.push_back({"", value});
  } else if (value.is_object() && !schema->members.empty()) {
    for (const auto member : as_object(value)) {
      if (member.value.is_string()) continue;
      visit_child(schema->find_member_schema(member.key), member.key, member.value,
                  [&] { return to_pointer_segment(member.key); });
    }
  } else if (value.is_array()) {
    std::size_t item_index = 0;
    for (const JsonValue item : as_array(value)) {
      visit_child(schema->items, key, item, [&] { return std::format("/{}", item_index); });
      ++item_index;
    }
  }
}

}  // namespace

void check_integer_ranges(const SchemaNode& schema, JsonValue value, const std::string& pointer,
                          InvalidPaths& invalid_paths, Findings& findings) {
  std::vector<OversizedInteger> integers;
  collect_oversized_integers(&schema, "", value, integers);
  for (const OversizedInteger& integer : integers) {
    if (!invalid_paths.add(integer.pointer)) continue;
    std::string full_pointer = pointer + integer.pointer;
    std::string message = std::format("{} is {}, which is out of range for any run", to_dotted_path(full_pointer),
                                      describe_json_value(full_pointer, integer.value));
    findings.add(rule::schema_value, std::move(full_pointer), std::move(message));
  }
}

}  // namespace conform
