#include "validators/shape_diff/member_traits.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/shape_diff/built_in_schema.hpp"

namespace conform::shape_diff {
namespace {

/// Adds the declarations of one schema to a tree of traits. A later version decides whether a member is optional.
class TraitsBuilder {
 public:
  TraitsBuilder(std::string_view schema_file, SchemaVersion version)
      : document_(parse_built_in_schema(schema_file)), version_(version) {}

  void add_schema(const std::string& schema_pointer, MemberTraits& traits) const {
    for_each_branch(document_.get_root(), schema_pointer, [&](JsonValue schema, const std::string& pointer) {
      add_value_keywords(schema, traits);
      add_properties(schema, pointer, traits);
      for (const auto& [keyword, segment] :
           {std::pair("items", items_segment), std::pair("additionalProperties", map_values_segment)}) {
        const std::optional<JsonValue> subschema = find_member(schema, keyword);
        if (subschema && subschema->is_object())
          add_schema(pointer + to_pointer_segment(keyword), add_child(traits, segment));
      }
    });
  }

 private:
  MemberTraits& add_child(MemberTraits& parent, std::string_view segment) const {
    const MemberTraits child{.since = version_, .is_user_data = parent.is_user_data || segment == "MaesterConfig"};
    return parent.children.try_emplace(std::string(segment), child).first->second;
  }

  static void add_value_keywords(JsonValue schema, MemberTraits& traits) {
    if (const std::optional<JsonValue> type = find_member(schema, "type")) {
      for (const JsonValue name : type->is_array() ? get_array_items(schema, "/type") : std::vector{*type})
        traits.allowed_kinds |= get_type_kinds(*parse_enum<JsonType>(as_string(name)));
    }
    std::vector<JsonValue> values = get_array_items(schema, "/enum");
    if (const std::optional<JsonValue> constant = find_member(schema, "const")) values.push_back(*constant);
    KindSet value_kinds;
    for (const JsonValue value : values) {
      traits.allowed_kinds |= get_type_kinds(get_json_type(value));
      value_kinds |= KindSet{classify_kind(value, TextSyntax::Identifier)} & string_kinds;
    }
    if ((value_kinds & text_formats).has_only({ValueKind::Text})) traits.text_syntax = TextSyntax::Identifier;
    const bool has_pattern = find_member(schema, "pattern").has_value();
    if (has_pattern) traits.text_syntax = TextSyntax::Formatted;
    if (has_pattern || value_kinds.has_only(text_formats)) traits.empty_value_policy = EmptyValuePolicy::AlwaysAChange;
  }

  /// An object without `required`, such as SystemInfo, is one that the specification does not describe. Its members are
  /// not optional for that reason.
  void add_properties(JsonValue schema, const std::string& pointer, MemberTraits& traits) const {
    const std::optional<JsonValue> properties = find_member(schema, "properties");
    if (!properties) return;
    const std::vector<JsonValue> required = get_array_items(schema, "/required");
    for (const auto property : as_object(*properties)) {
      MemberTraits& child = add_child(traits, property.key);
      child.is_always_written =
          required.empty() ? !traits.is_user_data : std::ranges::contains(required, property.key, as_string);
      add_schema(pointer + "/properties" + to_pointer_segment(property.key), child);
    }
  }

  JsonDocument document_;
  SchemaVersion version_;
};

void for_each_descendant(MemberTraits& traits, const auto& visit) {
  visit(traits);
  for (MemberTraits& child : traits.children | std::views::values) for_each_descendant(child, visit);
}

/// Calls `update` for the member at each of `paths`, which it declares if no schema does.
void update_members(MemberTraits& root, std::initializer_list<std::string_view> paths, const auto& update) {
  for (const std::string_view path : paths) {
    MemberTraits* traits = &root;
    for (const std::string& segment : split_pointer(path)) traits = &traits->children[segment];
    update(*traits);
  }
}

void update_subtrees(MemberTraits& root, std::initializer_list<std::string_view> paths, const auto& update) {
  update_members(root, paths, [&](MemberTraits& traits) { for_each_descendant(traits, update); });
}

/// Adds the facts about Maester that a schema cannot express.
void add_producer_facts(MemberTraits& root) {
  update_members(root,
                 {"/OutputFiles", "/ConnectionSummary", "/TenantContext/PrimaryDomain", "/TenantContext/HybridIdentity",
                  "/CurrentVersion/Revision", "/CurrentVersion/MajorRevision", "/CurrentVersion/MinorRevision"},
                 [](MemberTraits& traits) { traits.is_always_written = true; });
  update_members(root,
                 {"/MaesterConfig/GlobalSettings", "/MaesterConfig/Metadata", "/MaesterConfig/Selection",
                  "/MaesterConfig/TestSettings"},
                 [](MemberTraits& traits) { traits.is_filled_by_default = true; });
  update_members(root,
                 {"/Continued", "/OutputFiles/OutputAffectedObjectsJsonFile",
                  "/OutputFiles/OutputAffectedObjectsCsvFile", "/Tests/*/ResultDetail/RelatedObjects"},
                 [](MemberTraits& traits) {
                   traits.is_always_written = false;
                   traits.depends_on_options = true;
                 });
  update_members(root, {"/Frameworks/*/Requirements/*", "/Tests/*/Benchmark"},
                 [](MemberTraits& traits) { traits.has_framework_members = true; });
  update_members(root, {"/Tests/*/ErrorRecord", "/Tests/*/Fields"},
                 [](MemberTraits& traits) { traits.children.clear(); });

  update_subtrees(root, {"/Tests/*"}, [](MemberTraits& traits) { traits.is_test_metadata = true; });
  update_subtrees(root,
                  {"/Tests/*/Result", "/Tests/*/ResultDetail", "/Tests/*/ErrorRecord", "/Tests/*/ReasonCode",
                   "/Tests/*/ReasonDetail", "/Tests/*/Parameters", "/Tests/*/SettingsRead", "/Tests/*/Diagnostics/*"},
                  [](MemberTraits& traits) { traits.is_test_metadata = false; });
  update_subtrees(root, {"/Tests/*/Diagnostics", "/Tests/*/Fields"},
                  [](MemberTraits& traits) { traits.is_volatile = true; });

  const auto derive_from_tests = [](MemberTraits& traits) {
    traits.empty_value_policy = std::max(traits.empty_value_policy, EmptyValuePolicy::ChangeForSameTests);
  };
  update_members(root, {"/Blocks", "/Blocks/*/Name"}, derive_from_tests);
  update_subtrees(root, {"/Frameworks", "/Taxonomy"}, derive_from_tests);
  update_members(root,
                 {"/TenantId", "/CurrentVersion", "/CatalogVersion", "/InvokeCommand", "/LoadedModules",
                  "/PowerShellInfo/Version"},
                 [](MemberTraits& traits) { traits.empty_value_policy = EmptyValuePolicy::AlwaysAChange; });

  update_members(
      root,
      {"/TotalDuration", "/UserDuration", "/DiscoveryDuration", "/FrameworkDuration", "/Partitions/*/TotalDuration"},
      [](MemberTraits& traits) { traits.has_optional_fraction = true; });
  update_members(root, {"/TotalDuration", "/Partitions/*/TotalDuration", "/Blocks/*/Tag"},
                 [](MemberTraits& traits) { traits.is_rewritten_by_merge = true; });
  // The schema accepts the other types only because of the merge.
  update_members(root, {"/Blocks/*/Tag"}, [](MemberTraits& traits) { traits.allowed_kinds = array_kinds; });
}

void count_always_written_members(MemberTraits& root) {
  for_each_descendant(root, [](MemberTraits& traits) {
    traits.always_written_count =
        std::ranges::count(traits.children | std::views::values, true, &MemberTraits::is_always_written);
  });
}

}  // namespace

const MemberTraits& MemberTraits::find_child(std::string_view segment) const {
  static const MemberTraits undeclared{.text_syntax = TextSyntax::Formatted, .is_declared = false};
  static const MemberTraits framework_member{
      .allowed_kinds = string_kinds | array_kinds, .is_declared = false, .is_framework_member = true};
  if (const auto child = children.find(segment); child != children.end()) return child->second;
  // A snapshot has the digest of a name that was not declared when it was written.
  if (segment.contains(':')) {
    for (const auto& [name, child] : children) {
      if (compute_text_digest(name) == segment) return child;
    }
  }
  return has_framework_members ? framework_member : undeclared;
}

const MemberTraits& get_result_traits() {
  static const MemberTraits traits = [] {
    MemberTraits root;
    for (const SchemaVersion version : get_enum_values<SchemaVersion>())
      TraitsBuilder(get_version_info(version).schema_file, version).add_schema("", root);
    add_producer_facts(root);
    count_always_written_members(root);
    return root;
  }();
  return traits;
}

const MemberTraits& get_wrapper_traits() {
  static const MemberTraits traits = [] {
    MemberTraits root;
    TraitsBuilder("multi-tenant.schema.json", SchemaVersion::Legacy).add_schema("", root);
    count_always_written_members(root);
    return root;
  }();
  return traits;
}

}  // namespace conform::shape_diff
