#include "validators/schema_diff/compatible_additions.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <format>
#include <initializer_list>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/schema_diff/member_index.hpp"
#include "validators/schema_diff/schema_locations.hpp"
#include "validators/schema_diff/schema_translator.hpp"
#include "validators/schema_diff/solver.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;

bool excludes_objects(const SchemaLocations& locations) {
  bool has_type_keyword = false;
  for (const SchemaLocation& location : locations) {
    if (std::ranges::contains(get_argument_or_null(location, "type"), Json("object"))) return false;
    has_type_keyword = has_type_keyword || location.has_key("type");
  }
  return has_type_keyword &&
         std::ranges::none_of(locations, [](const SchemaLocation& location) { return location.has_key("properties"); });
}

/// Traverses both schemas together, by path in a result document.
class AdditionFinder {
 public:
  AdditionFinder(const Json& old_schema, const Json& new_schema) : old_schema_(old_schema), new_schema_(new_schema) {}

  CompatibleAdditions run() {
    const std::size_t max_visits = compute_max_pair_visits(old_schema_, new_schema_);
    for (pending_.push_back({{{&old_schema_}}, {{&new_schema_}}, "", false, {{&new_schema_}}}); !pending_.empty();
         pending_.pop_front()) {
      // A field in a definition is known to be new only after all uses of the definition have been visited.
      if (visited_.size() > max_visits) return {};
      visit_pair(pending_.front());
    }
    // A definition can have several uses, and the field must be new in all of them.
    std::erase_if(additions_.fields, [&](const CompatibleAdditions::AddedField& field) {
      return !excluded_entries_.insert(field.entry.schema).second;
    });
    return additions_;
  }

 private:
  struct SchemaPair {
    SchemaLocations old_schemas, new_schemas;
    std::string path;
    /// The old schema has an object or array in `enum` or `const` at this path or above it, so no member can be added.
    bool is_closed = false;
    /// The subset of `new_schemas` that applies regardless of which branches match.
    SchemaLocations unconditional_schemas;
  };

  /// The members that the schemas of one SchemaPair describe.
  struct PairMembers {
    MemberIndex old_index, new_index, unconditional_index;
    std::set<std::string> old_names, required_names;
    bool allows_additions;
  };

  void visit_pair(const SchemaPair& entry) {
    if (entry.new_schemas.empty()) return;
    SchemaPair current{collect_in_place_schemas(entry.old_schemas, old_schema_, [](auto&&...) { return true; }),
                       collect_in_place_schemas(entry.new_schemas, new_schema_,
                                                [](auto&&, std::string_view keyword, auto&&) {
                                                  return keyword != "not" && keyword != "if";
                                                }),
                       entry.path};
    current.is_closed = entry.is_closed || std::ranges::any_of(current.old_schemas, has_container_constant);
    current.unconditional_schemas =
        collect_in_place_schemas(entry.unconditional_schemas, new_schema_,
                                 [](auto&&, std::string_view keyword, auto&&) { return keyword == "allOf"; });
    std::set<const Json*> schemas;
    std::set<std::string> member_names;
    for (const SchemaLocations* locations : {&current.old_schemas, &current.new_schemas}) {
      for (const SchemaLocation& location : *locations) {
        schemas.insert(location.schema);
        for (const auto& [name, member] : get_argument_or_null(location, "properties").items()) {
          member_names.insert(name);
        }
      }
    }
    if (!visited_.emplace(schemas, current.is_closed).second) return;
    PairMembers members{.old_index = MemberIndex(current.old_schemas),
                        .new_index = MemberIndex(current.new_schemas),
                        .unconditional_index = MemberIndex(current.unconditional_schemas),
                        .allows_additions = !current.is_closed && !excludes_objects(current.old_schemas)};
    for (const SchemaLocation& location : current.old_schemas) add_mentioned_names(location, members.old_names);
    for (const SchemaLocation& location : current.unconditional_schemas) {
      members.required_names.insert_range(get_required_names(location));
    }
    for (const std::string& name : member_names) visit_member(current, members, name);
    const auto wildcard_keywords = {std::string_view("patternProperties"), std::string_view("additionalProperties")};
    pending_.push_back({collect_keyword_subschemas(current.old_schemas, wildcard_keywords),
                        collect_keyword_subschemas(current.new_schemas, wildcard_keywords),
                        append_member_to_path(current.path, "*"), current.is_closed});
    const std::size_t tuple_size = std::max(get_tuple_size(current.old_schemas), get_tuple_size(current.new_schemas));
    for (std::size_t i = 0; i <= tuple_size; ++i) {
      const auto collect_items = [&](const SchemaLocations& locations) {
        SchemaLocations subschemas = collect_item_schemas(locations, i);
        subschemas.append_range(collect_keyword_subschemas(locations, {"contains"}) | std::views::as_rvalue);
        return subschemas;
      };
      pending_.push_back({collect_items(current.old_schemas), collect_items(current.new_schemas), current.path + "[]",
                          current.is_closed, collect_item_schemas(current.unconditional_schemas, i)});
    }
  }

  const std::set<std::string>& get_required_names(const SchemaLocation& location) {
    const Json& names = get_argument_or_null(location, "required");
    const auto [entry, is_new] = required_names_.try_emplace(&names);
    if (is_new && names.is_array()) names.get_to(entry->second);
    return entry->second;
  }

  void visit_member(const SchemaPair& current, const PairMembers& members, const std::string& name) {
    const SchemaPair member{members.old_index.get_member_schemas(name), members.new_index.get_member_schemas(name),
                            append_member_to_path(current.path, name), current.is_closed,
                            members.unconditional_index.get_member_schemas(name)};
    const bool is_new = members.allows_additions && !members.old_names.contains(name) &&
                        std::ranges::all_of(member.old_schemas, [&](const SchemaLocation& location) {
                          return has_no_assertions(resolve_references(*location.schema, old_schema_));
                        });
    const bool is_required = members.required_names.contains(name);
    for (const std::size_t index : members.new_index.get_declaring_indexes(name)) {
      const SchemaLocation& location = current.new_schemas[index];
      const SchemaLocation entry = location / "properties" / name;
      if (is_new && resolve_references(*entry.schema, new_schema_) != false &&
          (is_required || !get_required_names(location).contains(name))) {
        additions_.fields.push_back({entry, member.path, is_required});
      } else {
        excluded_entries_.insert(entry.schema);
      }
    }
    if (is_new) return;
    if (name == "SchemaVersion" && member.old_schemas.size() == 1 && member.new_schemas.size() == 1) {
      detect_version_bump(member.old_schemas[0], member.new_schemas[0]);
    }
    pending_.push_back(member);
  }

  void detect_version_bump(const SchemaLocation& old_entry, const SchemaLocation& new_entry) try {
    TermTable terms;
    Solver solver(terms);
    const Literal old_versions = SchemaTranslator(old_schema_, terms).translate_exact(*old_entry.schema);
    const Literal new_versions = SchemaTranslator(new_schema_, terms).translate_exact(*new_entry.schema);
    if (old_versions == new_versions) return;
    const SolverResult sample = solver.solve({old_versions});
    if (!sample.value || !sample.value->is_string()) return;
    const auto& text = sample.value->get_ref<const std::string&>();
    const std::string major = text.substr(0, text.find_first_not_of("0123456789"));
    const Literal same_major =
        terms.make_and({terms.make_type_constraint(JsonType::String),
                        terms.intern_term({Term::Op::Pattern, JsonType::String, {}, '^' + major + "\\.[0-9]+$"})});
    if (!solver.solve({terms.make_or({old_versions, new_versions}), ~same_major}).is_unsatisfiable()) return;

    const auto format_version = [&](int minor) { return std::format("{}.{}", major, minor); };
    const auto list_minor_versions = [&](Literal versions) {
      std::vector<int> allowed;
      for (int minor = 0; minor < 100; ++minor) {
        if (solver.solve({versions, terms.make_enum(std::vector<Json>(1, format_version(minor)))}).value) {
          allowed.push_back(minor);
        }
      }
      return allowed;
    };
    const std::vector<int> old_minors = list_minor_versions(old_versions);
    const std::vector<int> new_minors = list_minor_versions(new_versions);
    if (old_minors.empty() || new_minors.empty() || new_minors.front() < old_minors.front() ||
        (new_minors.front() == old_minors.front() && new_minors.back() <= old_minors.back())) {
      return;
    }
    const auto common_minor = std::ranges::find_first_of(new_minors, old_minors);
    const int next_minor = new_minors.front() > old_minors.front()
                               ? new_minors.front()
                               : *std::ranges::upper_bound(new_minors, old_minors.back());
    additions_.version_bumps.push_back({old_entry, new_entry, format_version(next_minor),
                                        common_minor == new_minors.end() ? "" : format_version(*common_minor)});
  } catch (const StepLimitExceeded&) {
    // SchemaVersion is then compared like any other member.
    return;
  }

  const Json& old_schema_;
  const Json& new_schema_;
  std::deque<SchemaPair> pending_;
  std::set<std::pair<std::set<const Json*>, bool>> visited_;
  /// The entries of `properties` that are not new in at least one use.
  std::set<const Json*> excluded_entries_;
  std::map<const Json*, std::set<std::string>> required_names_;
  CompatibleAdditions additions_;
};

}  // namespace

CompatibleAdditions find_compatible_additions(const Json& old_schema, const Json& new_schema) {
  return AdditionFinder(old_schema, new_schema).run();
}

}  // namespace conform::schema_diff
