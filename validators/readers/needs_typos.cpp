#include "validators/readers/needs_typos.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "validators/findings/log_text.hpp"
#include "validators/schema/dialect.hpp"
#include "validators/schema/keywords.hpp"
#include "validators/schema/normalize_schema.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

void reject_unknown_keywords_at(const SchemaLocation& location) {
  if (!location.schema->is_object()) return;
  for (const auto& [name, argument] : location.schema->items()) {
    if (const Keyword* keyword = find_source_keyword(name)) {
      for (const SchemaLocation& subschema : get_subschemas(location, *keyword)) reject_unknown_keywords_at(subschema);
    }
    if (is_known_keyword(name)) continue;
    const std::optional<std::string_view> intended_name = find_intended_keyword(name);
    if (!intended_name && argument.is_string()) continue;
    throw std::invalid_argument(std::format(
        "needs has the unknown keyword {} at #{}, which constrains nothing; {}", truncate_text(name),
        truncate_text(location.pointer),
        intended_name ? std::format("did you mean {}?", *intended_name) : "a member name belongs in properties"));
  }
}

class UnknownMemberFinder {
 public:
  explicit UnknownMemberFinder(const nlohmann::json& needs) : normalized_(normalize_schema(needs)) {}

  std::vector<MemberPath> find() && {
    visit_schema({normalized_.document.get(), ""}, {&get_current_result_schema(), &get_legacy_result_schema()}, {});
    return unknown_members_ | std::ranges::to<std::vector>();
  }

 private:
  /// The nodes of the current and of the 2.x schema that describe one value. Either may be null.
  using ResultNodes = std::array<const SchemaNode*, 2>;

  static ResultNodes transform_nodes(ResultNodes nodes, auto get_child) {
    for (const SchemaNode*& node : nodes) node = node == nullptr ? nullptr : get_child(*node);
    return nodes;
  }

  void visit_schema(const SchemaLocation& reference, ResultNodes nodes, const MemberPath& path) {
    const SchemaLocation location = resolve_references(reference, *normalized_.document);
    if (nodes == ResultNodes{} || !location.schema->is_object() || !visited_.emplace(location.schema, nodes).second)
      return;
    for (const auto& [name, argument] : location.schema->items()) {
      const Keyword* keyword = find_keyword(name);
      if (name == "required") {
        for (const nlohmann::json& member : argument) check_member(member, nodes, path, false);
      } else if (name == "properties") {
        visit_properties(location, nodes, path);
      } else if (name == "items" || name == "contains") {
        for (const SchemaLocation& subschema : get_subschemas(location, *keyword))
          visit_schema(subschema, transform_nodes(nodes, [](const SchemaNode& node) { return node.items; }), path);
      } else if (keyword != nullptr && keyword->is_in_place && name != "not") {
        for (const SchemaLocation& subschema : get_subschemas(location, *keyword)) visit_schema(subschema, nodes, path);
      }
    }
  }

  void visit_properties(const SchemaLocation& location, ResultNodes nodes, const MemberPath& path) {
    // A closed set lists every member that the reader tolerates, including those that no result has yet.
    const bool is_closed = location.schema->value("additionalProperties", nlohmann::json()) == false;
    for (const auto& property : location.schema->at("properties").items()) {
      const std::string& name = property.key();
      check_member(name, nodes, path, is_closed || property.value() == false);
      MemberPath member_path = path;
      member_path.push_back(name);
      visit_schema(location / "properties" / name,
                   transform_nodes(nodes, [&](const SchemaNode& node) { return node.find_member_schema(name); }),
                   member_path);
    }
  }

  void check_member(const std::string& name, ResultNodes nodes, MemberPath path, bool may_be_foreign) {
    std::vector<std::string_view> known_names;
    for (const SchemaNode* node : nodes) {
      if (node != nullptr) known_names.append_range(node->member_names.get_keys());
    }
    // The schemas list all members of a result and of a row, but not of every nested object.
    const bool is_list_complete = path.empty() || path == MemberPath{"Tests"};
    if (contains(known_names, std::string_view(name))) return;
    if ((may_be_foreign || !is_list_complete) && !find_closest_match(name, known_names)) return;
    path.push_back(name);
    unknown_members_.insert(std::move(path));
  }

  NormalizedSchema normalized_;
  std::set<std::pair<const nlohmann::json*, ResultNodes>> visited_;
  std::set<MemberPath> unknown_members_;
};

bool has_nested_member(JsonValue value, std::span<const std::string> keys) {
  if (keys.empty()) return true;
  if (value.is_array())
    return std::ranges::any_of(get_array_items(value, ""),
                               [&](JsonValue item) { return has_nested_member(item, keys); });
  const std::optional<JsonValue> member = find_member(value, keys[0]);
  return member && has_nested_member(*member, keys.subspan(1));
}

}  // namespace

void reject_unknown_keywords(const nlohmann::json& needs) { reject_unknown_keywords_at({&needs, ""}); }

std::vector<MemberPath> find_unknown_members(const nlohmann::json& needs) { return UnknownMemberFinder(needs).find(); }

bool has_member_at(JsonValue result, const MemberPath& path) { return has_nested_member(result, path); }

}  // namespace conform::readers
