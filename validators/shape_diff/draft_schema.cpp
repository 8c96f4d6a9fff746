#include "validators/shape_diff/draft_schema.hpp"

#include <cstddef>
#include <format>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/shape_diff/built_in_schema.hpp"

namespace conform::shape_diff {
namespace {

constexpr std::string_view draft_comment_prefix = "Written by maester-conform shape-diff: ";

/// Several nodes have one schema if it is in a shared definition.
using NodeList = std::vector<const ShapeNode*>;
using NodesByName = std::map<std::string_view, NodeList>;

bool is_draft_property(std::string_view segment, const ShapeNode& node) {
  // A segment with a colon is the digest of a name that may be tenant data.
  return is_member_segment(segment) && !segment.contains(':') && node.is_present();
}

void write_observed_type(JsonWriter& out, KindSet kinds) {
  if (!kinds.intersects(typed_kinds) || kinds.contains(ValueKind::Unknown)) return;
  std::vector<std::string_view> names;
  const JsonType unused_type = kinds.contains(ValueKind::Fraction) ? JsonType::Integer : JsonType::Number;
  for (const JsonType type : get_enum_values<JsonType>()) {
    if (type != unused_type && kinds.intersects(get_type_kinds(type))) names.push_back(get_name(type));
  }
  if (names.size() == 1) {
    out.write_member("type", names[0]);
  } else {
    out.write_key("type").write_values(names);
  }
}

void write_observed_schema(JsonWriter& out, const NodeList& nodes) {
  KindSet kinds;
  NodesByName properties;
  NodeList items;
  for (const ShapeNode* node : nodes) {
    kinds |= node->kinds;
    for (const auto& [segment, child] : node->children) {
      if (segment == items_segment) items.push_back(&child);
      if (!node->is_map() && is_draft_property(segment, child)) properties[segment].push_back(&child);
    }
  }
  out.write_object([&] {
    write_observed_type(out, kinds);
    if (!items.empty()) write_observed_schema(out.write_key("items"), items);
    if (properties.empty()) return;
    out.write_key("properties").write_object([&] {
      for (const auto& [name, members] : properties) write_observed_schema(out.write_key(name), members);
    });
  });
}

class DraftWriter {
 public:
  explicit DraftWriter(const Shape& shape)
      : schema_file_(get_version_info(shape.version).schema_file), schema_(parse_built_in_schema(schema_file_)) {
    find_additions("", shape.result);
  }

  void write(JsonWriter& out) const { write_with_additions(out, schema_.get_root(), ""); }

 private:
  void find_additions(const std::string& schema_pointer, const ShapeNode& node) {
    for_each_branch(schema_.get_root(), schema_pointer, [&](JsonValue schema, const std::string& pointer) {
      const std::optional<JsonValue> properties = find_member(schema, "properties");
      for (const auto& [segment, child] : node.children) {
        if (!is_member_segment(segment)) {
          const std::string_view keyword = segment == items_segment ? "items" : "additionalProperties";
          if (find_member(schema, keyword)) find_additions(pointer + to_pointer_segment(keyword), child);
        } else if (properties && find_member(*properties, segment)) {
          find_additions(pointer + "/properties" + to_pointer_segment(segment), child);
        } else if (properties && is_draft_property(segment, child)) {
          additions_[pointer + "/properties"][segment].push_back(&child);
        }
      }
    });
  }

  void write_with_additions(JsonWriter& out, JsonValue value, const std::string& pointer) const {
    if (value.is_array()) {
      std::size_t index = 0;
      out.write_array([&] {
        for (const JsonValue item : as_array(value))
          write_with_additions(out, item, std::format("{}/{}", pointer, index++));
      });
    } else if (value.is_object()) {
      out.write_object([&] { write_members(out, value, pointer); });
    } else {
      write_json_value(out, value);
    }
  }

  void write_members(JsonWriter& out, JsonValue object, const std::string& pointer) const {
    if (pointer.empty())
      out.write_member("$comment", std::format("{}{} and the added members", draft_comment_prefix, schema_file_));
    for (const auto member : as_object(object)) {
      if (pointer.empty() && member.key == "$comment") continue;
      write_with_additions(out.write_key(member.key), member.value, pointer + to_pointer_segment(member.key));
    }
    const auto additions = additions_.find(pointer);
    if (additions == additions_.end()) return;
    for (const auto& [name, nodes] : additions->second) write_observed_schema(out.write_key(name), nodes);
  }

  std::string_view schema_file_;
  JsonDocument schema_;
  /// By the pointer of the `properties` keyword that gets them.
  std::map<std::string, NodesByName> additions_;
};

}  // namespace

std::string format_draft_schema(const Shape& shape) {
  return to_json_string([&](JsonWriter& out) { DraftWriter(shape).write(out); });
}

bool is_draft_schema(JsonValue root) { return get_string_member(root, "$comment").starts_with(draft_comment_prefix); }

}  // namespace conform::shape_diff
