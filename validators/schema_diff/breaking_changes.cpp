#include "validators/schema_diff/breaking_changes.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <format>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "validators/findings/log_text.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/schema_diff/branch_matcher.hpp"
#include "validators/schema_diff/container_view.hpp"
#include "validators/schema_diff/member_index.hpp"
#include "validators/schema_diff/schema_locations.hpp"
#include "validators/schema_diff/schema_translator.hpp"
#include "validators/schema_diff/tagged_union.hpp"
#include "validators/schema_diff/witness_container.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;

/// The subschemas that the source and the target apply to the value at `pointer`.
struct Comparison {
  SchemaLocations source_entries;
  SchemaLocation target_entry;
  std::string pointer;
  WitnessSlot slot;
};

/// A comparison of objects or arrays whose children can be compared separately.
struct ContainerComparison {
  const Comparison& comparison;
  ContainerView source, target;
  std::set<std::string> coupled_names;
  /// A value that the source accepts.
  std::shared_ptr<WitnessContainer> container;
  MemberIndex source_members{source.get_conjuncts()};
};

std::string format_excerpt(const std::string& pointer, const Json& value) {
  return std::format("{} is {}", format_value_path(pointer), truncate_text(format_witness_value(value)));
}

std::string format_missing_member_excerpt(const std::string& pointer, const std::string& name) {
  return std::format("{} has no member {}", format_value_path(pointer), truncate_text(name));
}

/// Finds the values that the source accepts and the target rejects.
///
/// Objects and arrays are split into one comparison for each child and one for their remaining keywords, so that the
/// cost of a breaking change does not depend on the size of the schemas. Each comparison finds a value, reports the
/// keyword that rejects it, ignores that keyword, and repeats until no such value exists.
class BreakingChangeFinder {
 public:
  BreakingChangeFinder(const NormalizedSchema& source, const NormalizedSchema& target, CompatibilityDirection direction,
                       const CompatibleAdditions& additions, std::size_t max_witness_bytes)
      : source_(*source.document),
        target_(*target.document),
        additions_(additions),
        remaining_witness_bytes_(max_witness_bytes),
        explainer_(source_, target, source_finder_, direction, ignored_) {
    for (const CompatibleAdditions::VersionBump& bump : additions.version_bumps) {
      ignored_.add((direction == CompatibilityDirection::Readers ? bump.old_entry : bump.new_entry).schema);
    }
    for (const CompatibleAdditions::AddedField& field : additions.fields) ignored_.add(field.entry.schema);
  }

  DirectionalDiff run() {
    try {
      // Breadth-first, so that a definition with many uses gets the shortest path.
      for (pending_.push_back({{{&source_}}, {&target_}}); !pending_.empty(); pending_.pop_front()) {
        compare_subschemas(pending_.front());
      }
    } catch (const StepLimitExceeded& error) {
      add_undecided_reason(pending_.front(), error.reason);
    } catch (const InputError& error) {
      add_undecided_reason(pending_.front(), {error.what()});
    }
    return std::move(diff_);
  }

 private:
  Literal translate_source(const Comparison& comparison) {
    Literals literals;
    for (const SchemaLocation& entry : comparison.source_entries) {
      literals.push_back(source_translator_.translate_exact(*entry.schema));
    }
    return terms_.make_and(literals);
  }

  bool is_accepted_by_source(const Comparison& comparison, const Json& value) {
    return std::ranges::all_of(comparison.source_entries, [&](const SchemaLocation& entry) {
      return source_finder_.accepts(*entry.schema, value);
    });
  }

  /// Returns true if the target's subschema is ignored, or is the same as the source's.
  bool is_trivially_compatible(const Comparison& comparison) {
    const Json& entry = *comparison.target_entry.schema;
    if (ignored_.contains(&entry)) return true;
    const Literal target_literal = target_translator_.translate_exact(entry);
    return target_literal == always_true || target_literal == translate_source(comparison);
  }

  /// Returns false if the same subschemas were already compared, at another pointer.
  bool mark_visited(const Comparison& comparison) {
    std::vector<const Json*> schemas{&resolve_references(*comparison.target_entry.schema, target_)};
    for (const SchemaLocation& entry : comparison.source_entries) {
      schemas.push_back(&resolve_references(*entry.schema, source_));
    }
    return visited_.insert(std::move(schemas)).second;
  }

  void compare_subschemas(const Comparison& comparison) {
    if (is_trivially_compatible(comparison) || !mark_visited(comparison)) return;
    solver_.count_steps(200);
    for (const JsonType type : {JsonType::Object, JsonType::Array}) {
      if (const std::optional<ContainerComparison> containers = try_split_comparison(comparison, type)) {
        compare_containers(*containers);
        return;
      }
    }
    search_changes(comparison, split_tagged_union(comparison), comparison.target_entry);
  }

  /// Queues a comparison for each pair of branches with the same tag. Returns the condition for the remaining values.
  Literal split_tagged_union(const Comparison& comparison) {
    if (comparison.source_entries.size() != 1) return always_true;
    const auto [pairs, unpaired_branches] =
        pair_tagged_branches(comparison.source_entries[0], source_, comparison.target_entry, target_);
    if (pairs.empty()) return always_true;
    for (const auto& [source, target] : pairs)
      pending_.push_back({{source}, target, comparison.pointer, comparison.slot});
    Literals literals;
    for (const SchemaLocation& branch : unpaired_branches)
      literals.push_back(source_translator_.translate_exact(*branch.schema));
    return terms_.make_or(literals);
  }

  std::optional<ContainerComparison> try_split_comparison(const Comparison& comparison, JsonType type) {
    constexpr std::ptrdiff_t max_split_depth = 150;
    const auto describes_children = [&](const ContainerView& view) {
      return type == JsonType::Array ? view.has_keyword("items")
                                     : view.has_keyword("properties") || view.has_keyword("additionalProperties") ||
                                           view.has_keyword("required");
    };
    ContainerView source(comparison.source_entries, source_, type);
    if (!describes_children(source) || std::ranges::count(comparison.pointer, '/') > max_split_depth)
      return std::nullopt;
    ContainerView target({comparison.target_entry}, target_, type);
    std::optional<std::set<std::string>> coupled_names = source.find_coupled_names();
    if (!describes_children(target) || !coupled_names) return std::nullopt;
    std::shared_ptr<const Json> value =
        solver_
            .solve({translate_source(comparison), terms_.make_type_constraint(type),
                    type == JsonType::Array ? terms_.make_min_size(type, 1) : always_true})
            .value;
    if (!value || !is_accepted_by_source(comparison, *value)) return std::nullopt;
    if (auto changed = apply_common_version(comparison, *value)) value = std::move(changed);
    return ContainerComparison{comparison, std::move(source), std::move(target), std::move(*coupled_names),
                               std::make_shared<WitnessContainer>(std::move(value), comparison.slot)};
  }

  void compare_containers(const ContainerComparison& containers) {
    const Comparison& comparison = containers.comparison;
    const Literal has_type = terms_.make_type_constraint(containers.target.get_type());
    // The exact translation is cached, whereas the relaxed one would have to be updated for all descendants.
    const Literal target_literal = target_translator_.translate_exact(*comparison.target_entry.schema);
    if (!solver_.solve({translate_source(comparison), ~has_type, ~target_literal}).is_unsatisfiable()) {
      search_changes(comparison, ~has_type, comparison.target_entry);
    }
    for (const SchemaLocation& conjunct : containers.target.get_conjuncts()) {
      DelegatedParts delegated;
      for (const char* keyword : {"allOf", "anyOf", "oneOf"}) {
        if (conjunct.has_key(keyword) && containers.target.is_conjunction(*conjunct.schema, keyword))
          delegated.keywords.insert(keyword);
      }
      if (containers.target.get_type() == JsonType::Object) {
        compare_declared_members(containers, conjunct, delegated);
        compare_additional_members(containers, conjunct, delegated);
        compare_required_members(containers, conjunct);
      } else if (conjunct.has_key("items") && !conjunct.schema->at("items").is_array()) {
        delegated.keywords.insert("items");
        pending_.push_back(make_child_comparison(containers, conjunct / "items", "0"));
      }
      search_changes(comparison, has_type, conjunct, &delegated);
    }
  }

  static Comparison make_child_comparison(const ContainerComparison& containers, SchemaLocation target_entry,
                                          const std::string& token) {
    return {containers.source.get_type() == JsonType::Array ? collect_item_schemas(containers.source.get_conjuncts(), 0)
                                                            : containers.source_members.get_member_schemas(token),
            std::move(target_entry),
            containers.comparison.pointer + to_pointer_segment(token),
            {containers.container, token}};
  }

  void compare_member(const ContainerComparison& containers, const SchemaLocation& conjunct, Comparison member) {
    if (is_trivially_compatible(member)) return;
    if (!member.source_entries.empty()) {
      pending_.push_back(std::move(member));
      return;
    }
    const Literal target_literal = target_translator_.translate_relaxed(*member.target_entry.schema);
    if (const auto value = find_counterexample(member, {~target_literal}, member.target_entry)) {
      add_change(
          explainer_.explain_unconstrained_child(containers.source.get_conjuncts(),
                                                 {conjunct, conjunct, containers.comparison.pointer, "properties"},
                                                 {member.target_entry, {}, member.pointer}),
          member.slot, *value, format_excerpt(member.pointer, *value));
    }
  }

  void compare_declared_members(const ContainerComparison& containers, const SchemaLocation& conjunct,
                                DelegatedParts& delegated) {
    for (const auto& [name, entry] : get_argument_or_null(conjunct, "properties").items()) {
      if (containers.coupled_names.contains(name)) continue;
      delegated.entries.insert(&entry);
      compare_member(containers, conjunct, make_child_comparison(containers, conjunct / "properties" / name, name));
    }
  }

  /// Compares `additionalProperties` with each member that only the source declares, and with one undeclared member.
  void compare_additional_members(const ContainerComparison& containers, const SchemaLocation& conjunct,
                                  DelegatedParts& delegated) {
    if (!conjunct.has_key("additionalProperties") || conjunct.has_key("patternProperties") ||
        containers.source.has_keyword("patternProperties") || !containers.coupled_names.empty()) {
      return;
    }
    const SchemaLocation entry = conjunct / "additionalProperties";
    delegated.keywords.insert("additionalProperties");
    delegated.entries.insert(entry.schema);
    const Json& target_properties = get_argument_or_null(conjunct, "properties");
    std::set<std::string> source_names;
    for (const SchemaLocation& location : containers.source.get_conjuncts())
      add_mentioned_names(location, source_names);
    std::string unused_name = "a";
    for (int suffix = 1; source_names.contains(unused_name) || target_properties.contains(unused_name); ++suffix) {
      unused_name = std::format("a{}", suffix);
    }
    const Comparison undeclared_member = make_child_comparison(containers, entry, unused_name);
    const bool is_closed = resolve_references(*entry.schema, target_) == false;
    // If all additional members become allowed, that is one change, so it must be found before the declared ones.
    if (is_closed && !undeclared_member.source_entries.empty()) {
      search_changes(undeclared_member, always_true, entry);
    } else {
      compare_member(containers, conjunct, undeclared_member);
    }
    for (const std::string& name : source_names) {
      if (target_properties.contains(name) || ignored_.contains(entry.schema)) continue;
      const Comparison member = make_child_comparison(containers, entry, name);
      if (!is_closed || member.source_entries.empty()) {
        compare_member(containers, conjunct, member);
      } else if (const auto value = find_counterexample(member, {translate_source(member)}, entry)) {
        add_change(explainer_.explain_declared_member(member.source_entries[0], entry, member.pointer), member.slot,
                   *value, format_excerpt(member.pointer, *value));
      }
    }
  }

  void compare_required_members(const ContainerComparison& containers, const SchemaLocation& conjunct) {
    const std::string& pointer = containers.comparison.pointer;
    for (const Json& name : get_argument_or_null(conjunct, "required")) {
      if (containers.container->get_value().contains(name.get_ref<const std::string&>()) ||
          ignored_.contains(conjunct.schema, "required", name)) {
        continue;
      }
      add_change(explainer_.explain_required_member(containers.source.get_conjuncts(),
                                                    {conjunct, conjunct, pointer, "required"}, name),
                 format_missing_member_excerpt(pointer, name), [&] { return containers.container->format_document(); });
    }
  }

  /// Returns a solution of `goal` that valijson has confirmed against the source and `target`, or nullptr.
  std::shared_ptr<const Json> find_counterexample(const Comparison& comparison, Literals goal,
                                                  const SchemaLocation& target) {
    const SolverResult result = solver_.solve(std::move(goal));
    if (result.undecided_reason) add_undecided_reason(comparison, *result.undecided_reason);
    if (!result.value ||
        (is_accepted_by_source(comparison, *result.value) && !target_finder_.accepts(*target.schema, *result.value))) {
      return result.value;
    }
    add_undecided_reason(comparison, {"schema validation did not confirm the counterexample that the search found"});
    return nullptr;
  }

  /// Reports the changes for the values that satisfy `condition`. `target` is the target's entry or, with `delegated`,
  /// one of its conjuncts.
  void search_changes(const Comparison& comparison, Literal condition, const SchemaLocation& target,
                      const DelegatedParts* delegated = nullptr) {
    if (condition == always_false) return;
    Literals source_literals{translate_source(comparison), condition};
    while (true) {
      Literals goal = source_literals;
      goal.push_back(delegated == nullptr ? ~target_translator_.translate_relaxed(*target.schema)
                                          : ~target_translator_.translate_remainder(*target.schema, *delegated));
      solver_.count_steps(target_translator_.take_step_count());
      if (goal.back() == always_false) return;
      std::shared_ptr<const Json> value = find_counterexample(comparison, std::move(goal), target);
      if (!value) return;
      std::vector<FailedKeyword> failures;
      if (const auto changed = apply_common_version(comparison, *value)) {
        failures = find_new_failures(comparison, target, delegated, *changed);
        if (!failures.empty()) value = changed;
      }
      if (failures.empty()) failures = find_new_failures(comparison, target, delegated, *value);
      if (failures.empty()) {
        add_change({.source_pointer = comparison.source_entries[0].pointer,
                    .target_pointer = target.pointer,
                    .message = "the schemas differ, but no single keyword causes the difference",
                    .deduplication_key = target.pointer},
                   comparison.slot, *value, format_excerpt(comparison.pointer, *value));
        return;
      }
      SchemaChange change = explainer_.explain_failure(comparison.source_entries, failures, *value);
      if (change.source_branch != nullptr) {
        source_literals.push_back(~source_translator_.translate_exact(*change.source_branch));
      }
      const auto& [entry, location, pointer, keyword] = failures[0].get_last_step();
      add_change(
          std::move(change), comparison.slot, *value,
          keyword == "required"
              ? format_missing_member_excerpt(pointer, failures[0].member_name)
              : format_excerpt(pointer, value->at(Json::json_pointer(pointer.substr(comparison.pointer.size())))));
    }
  }

  /// Returns the keywords of `target` that `value` fails and that are neither ignored nor delegated.
  std::vector<FailedKeyword> find_new_failures(const Comparison& comparison, const SchemaLocation& target,
                                               const DelegatedParts* delegated, const Json& value) {
    const std::size_t max_old_failures = ignored_.get_history().size() + 4 * value.size();
    std::vector<FailedKeyword> failures =
        target_finder_.find_failures(target, value, comparison.pointer, max_old_failures);
    solver_.count_steps(20 * failures.size());
    std::erase_if(failures, [&](const FailedKeyword& failure) {
      return ignored_.contains(failure) || (delegated != nullptr && delegated->contains(failure));
    });
    return failures;
  }

  /// Returns a copy of the document `value` with a SchemaVersion that both schemas accept, so that the version is not a
  /// reason for rejecting a witness. Returns nullptr if there is none.
  std::shared_ptr<const Json> apply_common_version(const Comparison& comparison, const Json& value) {
    if (!comparison.pointer.empty() || additions_.version_bumps.empty() || !value.contains("SchemaVersion"))
      return nullptr;
    auto changed = std::make_shared<Json>(value);
    (*changed)["SchemaVersion"] = additions_.version_bumps[0].common_version;
    return is_accepted_by_source(comparison, *changed) ? changed : nullptr;
  }

  void add_change(SchemaChange change, const WitnessSlot& slot, const Json& value, std::string excerpt) {
    add_change(std::move(change), std::move(excerpt),
               [&] { return slot.format_document(format_witness_value(value)); });
  }

  void add_change(SchemaChange change, std::string excerpt, auto format_witness) {
    if (!reported_keys_.insert(change.deduplication_key).second) return;
    std::string witness = remaining_witness_bytes_ == 0 ? "" : format_witness();
    remaining_witness_bytes_ -= std::min(remaining_witness_bytes_, witness.size());
    diff_.breaking_changes.emplace_back(std::move(change), std::move(witness), std::move(excerpt));
  }

  void add_undecided_reason(const Comparison& comparison, const UndecidedReason& reason) {
    std::string pointer = comparison.pointer + reason.pointer;
    if (undecided_pointers_.insert(pointer).second)
      diff_.undecided_reasons.emplace_back(reason.message, std::move(pointer));
  }

  const Json& source_;
  const Json& target_;
  const CompatibleAdditions& additions_;
  std::size_t remaining_witness_bytes_;
  IgnoredKeywords ignored_;
  TermTable terms_;
  Solver solver_{terms_, count_schema_values(source_) + count_schema_values(target_)};
  SchemaTranslator source_translator_{source_, terms_};
  SchemaTranslator target_translator_{target_, terms_, &ignored_};
  FailedKeywordFinder source_finder_{source_};
  BranchMatcher branch_matcher_{source_, source_finder_};
  FailedKeywordFinder target_finder_{target_, [this](const SchemaLocation& branches, const Json& value) {
                                       return branch_matcher_.find_corresponding_branch(branches, value);
                                     }};
  ChangeExplainer explainer_;
  std::deque<Comparison> pending_;
  std::set<std::vector<const Json*>> visited_;
  std::set<std::string> reported_keys_, undecided_pointers_;
  DirectionalDiff diff_;
};

}  // namespace

DirectionalDiff find_breaking_changes(const NormalizedSchema& old_schema, const NormalizedSchema& new_schema,
                                      CompatibilityDirection direction, const CompatibleAdditions& additions,
                                      std::size_t max_witness_bytes) {
  const bool source_is_new = direction == CompatibilityDirection::Readers;
  return BreakingChangeFinder(source_is_new ? new_schema : old_schema, source_is_new ? old_schema : new_schema,
                              direction, additions, max_witness_bytes)
      .run();
}

}  // namespace conform::schema_diff
