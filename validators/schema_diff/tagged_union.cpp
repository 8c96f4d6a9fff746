#include "validators/schema_diff/tagged_union.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;
using BranchIndexesByTag = std::map<Json, std::set<std::size_t>>;

/// The branches of a schema that has only `anyOf` or `oneOf`, and possibly the type `object`.
class UnionBranches {
 public:
  UnionBranches(const SchemaLocation& entry, const Json& document) : document_(document) {
    const SchemaLocation location = resolve_references(entry, document);
    const char* union_keyword = location.has_key("anyOf") ? "anyOf" : "oneOf";
    if (!location.has_key(union_keyword)) return;
    for (const auto& [name, argument] : location.schema->items()) {
      if (name != union_keyword && find_keyword(name) != nullptr && (name != "type" || argument != "object")) return;
    }
    entries_ = get_subschemas(location, *find_keyword(union_keyword));
  }

  const SchemaLocations& get_entries() const { return entries_; }
  SchemaLocation get_branch(std::size_t index) const { return resolve_references(entries_[index], document_); }

  /// Returns the values that branch `index` allows for the member `name`, or null if it does not list them.
  Json get_tags(std::size_t index, const std::string& name) const {
    const SchemaLocation branch = get_branch(index);
    const Json& properties = get_argument_or_null(branch, "properties");
    if (!properties.contains(name)) return nullptr;
    const SchemaLocation member = resolve_references(SchemaLocation{&properties[name]}, document_);
    return member.has_key("const") ? Json::array({member.schema->at("const")}) : get_argument_or_null(member, "enum");
  }

  /// Returns std::nullopt if a branch allows objects and does not list the values of the member `name`.
  std::optional<BranchIndexesByTag> index_by_tag(const std::string& name) const {
    BranchIndexesByTag indexes;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (!can_have_type(get_branch(i), JsonType::Object)) continue;
      const Json tags = get_tags(i, name);
      if (tags.is_null()) return std::nullopt;
      for (const Json& tag : tags) indexes[tag].insert(i);
    }
    return indexes;
  }

 private:
  const Json& document_;
  SchemaLocations entries_;
};

TaggedBranches pair_branches_by_member(const UnionBranches& source, const UnionBranches& target,
                                       const std::string& name) {
  std::optional<BranchIndexesByTag> source_indexes = source.index_by_tag(name);
  std::optional<BranchIndexesByTag> target_indexes = source_indexes ? target.index_by_tag(name) : std::nullopt;
  TaggedBranches branches;
  if (!source_indexes || !target_indexes) return branches;
  for (std::size_t i = 0; i < source.get_entries().size(); ++i) {
    const SchemaLocation branch = source.get_branch(i);
    const Json tags = source.get_tags(i, name);
    const auto selects_same_branches = [&](const Json& tag) {
      return (*source_indexes)[tag].size() == 1 && (*target_indexes)[tag].size() == 1 &&
             (*target_indexes)[tag] == (*target_indexes)[tags[0]];
    };
    if (get_argument_or_null(branch, "type") == "object" &&
        std::ranges::contains(get_argument_or_null(branch, "required"), Json(name)) && !tags.empty() &&
        std::ranges::all_of(tags, selects_same_branches)) {
      branches.pairs.emplace_back(source.get_entries()[i], target.get_entries()[*(*target_indexes)[tags[0]].begin()]);
    } else {
      branches.unpaired_branches.push_back(source.get_entries()[i]);
    }
  }
  return branches;
}

}  // namespace

TaggedBranches pair_tagged_branches(const SchemaLocation& source_entry, const Json& source_document,
                                    const SchemaLocation& target_entry, const Json& target_document) {
  const UnionBranches source(source_entry, source_document);
  const UnionBranches target(target_entry, target_document);
  for (std::size_t i = 0; i < source.get_entries().size() && !target.get_entries().empty(); ++i) {
    const SchemaLocation branch = source.get_branch(i);
    if (!can_have_type(branch, JsonType::Object)) continue;
    // Every branch for objects has the tag, so the first one lists all candidates.
    for (const Json& name : get_argument_or_null(branch, "required")) {
      if (TaggedBranches branches = pair_branches_by_member(source, target, name); !branches.pairs.empty())
        return branches;
    }
    break;
  }
  return {};
}

}  // namespace conform::schema_diff
