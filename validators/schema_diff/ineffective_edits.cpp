#include "validators/schema_diff/ineffective_edits.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <format>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/evolution_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/schema/dialect.hpp"
#include "validators/schema_diff/member_index.hpp"
#include "validators/schema_diff/schema_locations.hpp"
#include "validators/schema_diff/schema_translator.hpp"
#include "validators/schema_diff/solver.hpp"
#include "validators/text/strings.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;

/// Returns the only type that the assertion `name` restricts, or std::nullopt if it applies to all types.
std::optional<std::string> find_restricted_type(const std::string& name) {
  if (name.ends_with("Length") || name == "pattern") return "string";
  if (name.ends_with("imum") || name == "multipleOf") return "number";
  if (name.ends_with("tems") || name.ends_with("ontains")) return "array";
  if (name.contains("ropert") || name == "required" || name.starts_with("dependen")) return "object";
  return std::nullopt;
}

/// Returns the reason why the assertion `name` of the source schema at `location` has no effect, if it has none.
std::optional<std::string> describe_inactive_assertion(const SchemaLocation& location, const std::string& name) {
  if ((name == "then" || name == "else") && !location.has_key("if")) return "has no effect without if";
  if (name.ends_with("Contains") && !location.has_key("contains")) return "has no effect without contains";
  if (name == "additionalItems" && !get_argument_or_null(location, "items").is_array())
    return "has no effect unless items is an array";
  const std::optional<std::string> type = find_restricted_type(name);
  const auto is_restricted = [&](const Json& allowed) {
    return allowed == *type || (allowed == "integer" && type == "number");
  };
  if (!type || !location.has_key("type") || std::ranges::any_of(location.schema->at("type"), is_restricted))
    return std::nullopt;
  return std::format("applies only to {}s, which type excludes", *type);
}

/// Returns the reason why the member `name` of the source schema at `location` has no effect, unless it has one or is
/// an annotation.
std::optional<std::string> describe_ineffective_keyword(const SchemaLocation& location, const std::string& name,
                                                        bool ignores_reference_siblings) {
  const Json& argument = location.schema->at(name);
  if (is_foreign_assertion(name)) {
    if (name.ends_with("nullable") && argument == false) return std::nullopt;
    return "is not validated here, but is by some other tools";
  }
  if (find_source_keyword(name) != nullptr && !is_definitions_keyword(name)) {
    if (!ignores_reference_siblings || !location.has_key("$ref")) return describe_inactive_assertion(location, name);
    return "is ignored beside $ref up to draft-07, but applies from 2019-09";
  }
  if (is_known_keyword(name)) return std::nullopt;
  if (const auto keyword = find_intended_keyword(name))
    return std::format("is not a keyword and has no effect; did you mean {}?", *keyword);
  if (argument.contains("type") || argument.contains("$ref"))
    return "is not a keyword and has no effect; the schema of a member belongs in properties";
  return std::nullopt;
}

/// The subschemas that one schema applies to the values at one path.
class PathSchemas {
 public:
  struct IneffectiveKeyword {
    std::string name;
    SchemaLocation argument;
    std::string reason;
  };

  PathSchemas(const SchemaLocations& entries, const NormalizedSchema& schema) : schema_(schema) {
    for (const SchemaLocation& entry : entries) add_source_schemas(entry);
    locations_ = collect_in_place_schemas(entries, *schema.document, [&](auto&&, auto&&, const SchemaLocation& entry) {
      add_source_schemas(entry);
      return true;
    });
  }

  const SchemaLocations& get_locations() const { return locations_; }
  const SchemaLocations& get_source_schemas() const { return source_schemas_; }

  /// Returns the ineffective keywords that `other` does not have with the same argument.
  std::vector<IneffectiveKeyword> find_ineffective_keywords(const PathSchemas& other) const {
    std::vector<IneffectiveKeyword> keywords;
    for (const SchemaLocation& location : source_schemas_) {
      for (const auto& member : location.schema->items()) {
        const std::string& name = member.key();
        const auto has_same_argument = [&](const SchemaLocation& candidate) {
          return candidate.has_key(name) && candidate.schema->at(name) == member.value();
        };
        std::optional<std::string> reason = describe_ineffective_keyword(location, name, !schema_.origin);
        if (reason && std::ranges::none_of(other.source_schemas_, has_same_argument))
          keywords.emplace_back(name, location / name, std::move(*reason));
      }
    }
    return keywords;
  }

 private:
  /// Adds `entry` and each schema in its chain of references.
  void add_source_schemas(SchemaLocation entry) {
    for (; visited_.insert(entry.schema).second; entry = get_reference_target(*entry.schema, *schema_.document)) {
      if (SchemaLocation source = schema_.get_source_schema(entry); source.schema->is_object())
        source_schemas_.push_back(std::move(source));
      if (!entry.has_key("$ref")) return;
    }
  }

  const NormalizedSchema& schema_;
  std::set<const Json*> visited_;
  SchemaLocations locations_, source_schemas_;
};

/// Traverses both schemas together, by path in a document, so that moving a subschema is not an edit.
class IneffectiveEditFinder {
 public:
  IneffectiveEditFinder(const NormalizedSchema& old_schema, const NormalizedSchema& new_schema)
      : old_schema_(old_schema), new_schema_(new_schema) {}

  std::vector<Finding> run() {
    const SchemaLocation old_root{old_schema_.document.get()};
    const SchemaLocation new_root{new_schema_.document.get()};
    if (*old_schema_.get_source_schema(old_root).schema == *new_schema_.get_source_schema(new_root).schema) return {};
    const std::size_t max_visits = compute_max_pair_visits(*old_root.schema, *new_root.schema);
    for (pending_.push_back({{old_root}, {new_root}}); !pending_.empty(); pending_.pop_front()) {
      if (visited_.size() > max_visits) {
        add_finding("", "limit", "the schemas have too many paths to search all of them for edits that have no effect");
        break;
      }
      visit_path(pending_.front());
    }
    compare_unused_definitions();
    return std::move(findings_);
  }

 private:
  struct PathEntries {
    SchemaLocations old_entries, new_entries;
    std::string path;
  };

  void visit_path(const PathEntries& entries) {
    std::vector<const Json*> key;
    for (const SchemaLocations* side : {&entries.old_entries, &entries.new_entries}) {
      for (const SchemaLocation& entry : *side) key.push_back(entry.schema);
    }
    if (entries.new_entries.empty() || !visited_.insert(std::move(key)).second) return;
    const PathSchemas old_schemas(entries.old_entries, old_schema_);
    const PathSchemas new_schemas(entries.new_entries, new_schema_);
    if (new_schemas.get_source_schemas().empty()) return;
    compare_keywords(old_schemas, new_schemas, entries.path);
    const SchemaLocations& old_locations = old_schemas.get_locations();
    const SchemaLocations& new_locations = new_schemas.get_locations();
    // Many paths can lead to one pair of definitions.
    if (!expanded_.emplace(list_schemas(old_locations), list_schemas(new_locations)).second) return;

    std::set<std::string> old_names, names;
    for (const SchemaLocation& location : old_locations) add_mentioned_names(location, old_names);
    for (const SchemaLocation& location : new_locations) add_mentioned_names(location, names);
    const MemberIndex old_members(old_locations);
    const MemberIndex new_members(new_locations);
    for (const std::string& name : names) {
      pending_.push_back({old_names.contains(name) ? old_members.get_member_schemas(name) : SchemaLocations(),
                          new_members.get_member_schemas(name), append_member_to_path(entries.path, name)});
    }
    const auto add_keyword_path = [&](std::initializer_list<std::string_view> keywords, std::string path) {
      pending_.push_back({collect_keyword_subschemas(old_locations, keywords),
                          collect_keyword_subschemas(new_locations, keywords), std::move(path)});
    };
    add_keyword_path({"patternProperties", "additionalProperties"}, append_member_to_path(entries.path, "*"));
    add_keyword_path({"propertyNames"}, append_member_to_path(entries.path, "*"));
    add_keyword_path({"contains"}, entries.path + "[]");
    const std::size_t tuple_size = std::max(get_tuple_size(old_locations), get_tuple_size(new_locations));
    for (std::size_t i = 0; i <= tuple_size; ++i) {
      pending_.push_back(
          {collect_item_schemas(old_locations, i), collect_item_schemas(new_locations, i), entries.path + "[]"});
    }
  }

  static std::vector<const Json*> list_schemas(const SchemaLocations& locations) {
    return locations | std::views::transform(&SchemaLocation::schema) | std::ranges::to<std::vector>();
  }

  bool is_in_old_file(const SchemaLocation& argument) const try {
    const Json& old_source = *old_schema_.get_source_schema({old_schema_.document.get()}).schema;
    return old_source.at(Json::json_pointer(argument.pointer)) == *argument.schema;
  } catch (const Json::exception&) {
    return false;
  }

  void compare_keywords(const PathSchemas& old_schemas, const PathSchemas& new_schemas, const std::string& path) {
    const auto add_edit = [&](const std::string& pointer, const PathSchemas::IneffectiveKeyword& keyword,
                              const std::string& edit) {
      add_finding(pointer, std::format("{} {:08x}", keyword.name, compute_stable_hash(edit) & 0xFFFFFFFF),
                  std::format("in {0}, {1} {2}; {1} {3}", path.empty() ? "the document" : path,
                              truncate_text(keyword.name), edit, keyword.reason));
    };
    const auto format_argument = [](const PathSchemas::IneffectiveKeyword& keyword) {
      return truncate_text(keyword.argument.schema->dump());
    };
    auto old_keywords = old_schemas.find_ineffective_keywords(new_schemas);
    for (const auto& keyword : new_schemas.find_ineffective_keywords(old_schemas)) {
      // In a new member, `format` restricts no existing value, and a shared definition is not an edit.
      if (old_schemas.get_source_schemas().empty() &&
          (is_foreign_assertion(keyword.name) || is_in_old_file(keyword.argument))) {
        continue;
      }
      const auto old_keyword = std::ranges::find(old_keywords, keyword.name, &PathSchemas::IneffectiveKeyword::name);
      if (old_keyword == old_keywords.end()) {
        add_edit(keyword.argument.pointer, keyword, format_argument(keyword) + " is added");
        continue;
      }
      add_edit(keyword.argument.pointer, keyword,
               std::format("changes from {} to {}", format_argument(*old_keyword), format_argument(keyword)));
      old_keywords.erase(old_keyword);
    }
    for (const auto& keyword : old_keywords) {
      add_edit(new_schemas.get_source_schemas()[0].pointer, keyword, format_argument(keyword) + " is removed");
    }
  }

  /// A file can consist of definitions that only other files use.
  void compare_unused_definitions() {
    const Json& old_document = *old_schema_.document;
    const Json& new_document = *new_schema_.document;
    std::set<std::string> used_pointers;
    for (const SchemaLocation& location : collect_reachable_schemas(new_document))
      used_pointers.insert(location.pointer + '/');
    TermTable terms;
    SchemaTranslator old_translator(old_document, terms);
    SchemaTranslator new_translator(new_document, terms);
    const SchemaLocation old_root{&old_document};
    const SchemaLocation new_root{&new_document};
    for (const char* keyword : {"definitions", "$defs"}) {
      const Json& old_definitions = get_argument_or_null(old_root, keyword);
      for (const auto& [name, definition] : get_argument_or_null(new_root, keyword).items()) {
        const std::string pointer = std::format("/{}{}", keyword, to_pointer_segment(name));
        const auto used_pointer = used_pointers.lower_bound(pointer + '/');
        if ((used_pointer != used_pointers.end() && used_pointer->starts_with(pointer + '/')) ||
            definition.contains("$ref") || !old_definitions.contains(name) || old_definitions[name] == definition ||
            are_same_term(old_translator, old_definitions[name], new_translator, definition)) {
          continue;
        }
        add_finding(pointer, std::format("definition {:08x}", compute_stable_hash(definition.dump()) & 0xFFFFFFFF),
                    std::format("the definition {} changes, but it was not compared because no $ref leads to it",
                                truncate_text(name)));
      }
    }
  }

  static bool are_same_term(SchemaTranslator& old_translator, const Json& old_schema, SchemaTranslator& new_translator,
                            const Json& new_schema) try {
    return old_translator.translate_exact(old_schema) == new_translator.translate_exact(new_schema);
  } catch (const StepLimitExceeded&) {
    return false;
  }

  void add_finding(const std::string& pointer, const std::string& discriminator, std::string message) {
    if (!reported_.emplace(pointer, discriminator).second) return;
    findings_.emplace_back(rule::ineffective_edit, pointer, std::move(message)).discriminator = discriminator;
  }

  const NormalizedSchema& old_schema_;
  const NormalizedSchema& new_schema_;
  std::deque<PathEntries> pending_;
  std::set<std::vector<const Json*>> visited_;
  std::set<std::pair<std::vector<const Json*>, std::vector<const Json*>>> expanded_;
  std::set<std::pair<std::string, std::string>> reported_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> find_ineffective_edits(const NormalizedSchema& old_schema, const NormalizedSchema& new_schema) {
  return IneffectiveEditFinder(old_schema, new_schema).run();
}

}  // namespace conform::schema_diff
