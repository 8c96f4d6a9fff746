#include "validators/rules/result/infer_facts.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr auto default_tags = std::to_array<std::string_view>({"Preview", "LongRunning", "AD"});

Config make_unknown_config() {
  Config config;
  for (StringListField& values : config.selectors) values.mark_invalid();
  config.default_action.mark_invalid();
  config.include_prerequisites = Tribool::Unknown;
  config.enforce = {Tribool::Unknown, Tribool::Unknown, Tribool::Unknown, Tribool::Unknown};
  return config;
}

/// Adds to `selector` the keys of the `entries` that it selects by display name, since rows contain only keys. Marks it
/// incomplete if a value cannot be resolved: products have aliases that the file does not list.
void resolve_names(TestSelector& selector, const std::vector<std::string_view>& values,
                   const ListField<TaxonomyEntry>& entries, bool has_aliases) {
  if (values.empty()) return;
  bool all_resolved = entries.is_set();
  PatternSet known_names;
  for (const TaxonomyEntry& entry : entries) {
    known_names.add(entry.key);
    known_names.add(entry.name);
    if (selector.patterns.matches(entry.key) || !selector.patterns.matches(entry.name)) continue;
    if (has_aliases && selector.patterns.has_literal(entry.name)) {
      selector.patterns.add(entry.key);
    } else {
      all_resolved = false;
    }
  }
  // A wildcard is not an alias.
  const auto is_known = [&](std::string_view value) { return value.contains('*') || known_names.has_literal(value); };
  selector.complete = selector.complete && all_resolved && (!has_aliases || std::ranges::all_of(values, is_known));
}

/// Selection contains the effective tags of an unmerged run, from any source. In a merged result it contains the union
/// over all partitions.
void apply_selection_tags(const Result& result, RunFacts& run) {
  const Selection& selection = result.selection;
  TestSelector& included = run.selectors(SelectorName::Tag);
  TestSelector& excluded = run.selectors(SelectorName::ExcludeTag);
  const bool has_retired_tags = included.patterns.has_literal("Full") || included.patterns.has_literal("All");
  const auto is_default = [](std::string_view tag) { return contains_ignore_case(default_tags, tag); };
  if (has_retired_tags || !selection.include_tags.is_set()) {
    included = {.complete = false};
  } else if (!result.is_merged() || selection.include_tags.is_null_or_empty()) {
    included = {};
    for (const std::string_view tag : selection.include_tags) included.patterns.add(tag);
  }
  if (has_retired_tags) run.include_preview = run.include_long_running = Tribool::Unknown;

  run.pester_exclusions.complete = selection.exclude_tags.is_set() && !result.is_merged();
  if (!selection.exclude_tags.is_set()) excluded = {.complete = false};
  if (result.is_merged()) return;
  for (const std::string_view tag : selection.exclude_tags) {
    run.pester_exclusions.patterns.add(tag);
    if (!is_default(tag)) excluded.patterns.add(tag);
  }
}

RunFacts build_run_facts(const Result& result, const Config& config, const std::optional<Invocation>& invocation,
                         const TenantContext& context) {
  RunFacts run = compute_run_facts(config, invocation, context);
  run.unlisted_service_connected = Tribool::Unknown;
  if (run.has_pester_filter != Tribool::False)
    run.selectors(SelectorName::Tag).complete = run.selectors(SelectorName::ExcludeTag).complete = false;
  apply_selection_tags(result, run);
  const Invocation effective_invocation = invocation.value_or(Invocation{});
  for (const SelectorName name : {SelectorName::TestId, SelectorName::ExcludeTestId}) {
    if (std::ranges::any_of(get_effective_values(name, config, effective_invocation), may_be_retired_id))
      run.selectors(name).complete = false;
  }
  for (const SelectorName name : {SelectorName::Product, SelectorName::ExcludeProduct})
    resolve_names(run.selectors(name), get_effective_values(name, config, effective_invocation),
                  result.taxonomy.products, true);
  resolve_names(run.selectors(SelectorName::Feature),
                get_effective_values(SelectorName::Feature, config, effective_invocation), result.taxonomy.features,
                false);
  resolve_names(run.selectors(SelectorName::Area),
                get_effective_values(SelectorName::Area, config, effective_invocation), result.taxonomy.areas, false);
  if (result.version < SchemaVersion::V2_2) {
    run.selectors(SelectorName::Step) = {};
    run.include_prerequisites = Tribool::False;
  } else {
    run.naming_pack_lifts_defaults = Tribool::True;
  }
  const Field<bool>& dry_run = result.selection.dry_run;
  if (!dry_run.is_set()) {
    run.dry_run = Tribool::Unknown;
  } else if (!result.is_merged() || !*dry_run) {
    run.dry_run = to_tribool(*dry_run);
  }
  return run;
}

}  // namespace

bool has_retired_tag(StringSpan tags) {
  return contains_ignore_case(tags, "Full") || contains_ignore_case(tags, "All");
}

bool may_be_merged_result(const Partition& partition) { return partition.total_duration->fraction_digits == 3; }

RunFacts infer_run_facts(const Result& result, const std::optional<Invocation>& invocation) {
  return build_run_facts(result, result.config.is_set() ? *result.config : make_unknown_config(), invocation,
                         result.context);
}

RunFacts infer_partition_facts(const Result& result, const Partition& partition) {
  if (may_be_merged_result(partition)) return build_run_facts(result, make_unknown_config(), std::nullopt, {});
  return build_run_facts(result, make_unknown_config(), parse_invocation(*partition.invoke_command), partition.context);
}

TestFacts infer_test_facts(const Row& row, Enablement enablement, const Field<ReasonCode>& pack_reason) {
  TestFacts test{
      .id = row.id,
      .is_family = row.is_unexpanded_family(),
      .pack_error = pack_reason,
      .pack = row.package.is_set() ? (*row.package)->id : StringField(Presence::Null),
      .enabled = enablement,
      .instance_enabled = row.parent_id.is_null_or_empty() ? Tribool::False : Tribool::Unknown,
      .product = row.product,
      .feature = row.feature,
      .area = row.area,
      .severity = row.severity,
      .suite = row.suite,
      .related_products = row.related_products,
      .services = row.services,
      .licenses = row.licenses,
      .tags = *row.tags,
      .preview = row.lifecycle.is_set() ? to_tribool(*row.lifecycle == Lifecycle::Preview) : Tribool::Unknown,
      .unregistered_service = row.is_built_in() ? Tribool::False : Tribool::Unknown,
      .steps = row.steps};
  if (!row.parent_id.is_known() || !row.instance_id.is_known()) test.id.mark_invalid();
  // Tests are selected by their declared severity, but the row may contain a severity that the test set at run time.
  if (row.is_pester() || !row.detail->severity.is_null_or_empty()) test.severity.mark_invalid();
  if (row.is_pester()) {
    test.suite.mark_invalid();
    const bool named_at_run_time =
        row.may_be_retitled || !row.parent_id.is_null_or_empty() || row.detail->has_title.equals(true);
    if (named_at_run_time) {
      test.id.mark_invalid();
      test.enabled = Enablement::Unknown;
    }
  } else if (row.is_instance()) {
    // Use the facts of the family. The family has no TestSettings entry, and the instance may override its attributes.
    test.id = row.parent_id;
    test.is_family = true;
    test.enabled = Enablement::Unknown;
    test.tags = {};
    for (FieldState* attribute : std::initializer_list<FieldState*>{
             &test.product, &test.feature, &test.area, &test.severity, &test.related_products, &test.steps}) {
      attribute->mark_invalid();
    }
  }
  return test;
}

}  // namespace conform
