#include "validators/model/applicability_check.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "validators/model/conventions.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using SelectorName::ExcludeProduct, SelectorName::ExcludeTag, SelectorName::ExcludeTestId, SelectorName::Tag,
    SelectorName::TestId;

/// The reason code of each check, starting at Disabled. The Pack and File checks take their code from the test.
constexpr std::array fixed_codes{ReasonCode::DisabledByConfig,
                                 ReasonCode::NotListed,
                                 ReasonCode::ExcludedById,
                                 ReasonCode::ExcludedByProduct,
                                 ReasonCode::NotSelected,
                                 ReasonCode::NotSelected,
                                 ReasonCode::NotSelected,
                                 ReasonCode::OptInServiceNotConnected,
                                 ReasonCode::Preview,
                                 ReasonCode::LongRunning,
                                 ReasonCode::ExcludedByTag,
                                 ReasonCode::PlatformMismatch,
                                 ReasonCode::TenantTypeMismatch,
                                 ReasonCode::CloudMismatch,
                                 ReasonCode::ServiceNotRegistered,
                                 ReasonCode::ServiceNotConnected,
                                 ReasonCode::LicenseNotFound,
                                 ReasonCode::InvalidConfiguration,
                                 ReasonCode::DryRun};
static_assert(fixed_codes.size() == enum_names<ApplicabilityCheck>.size() - get_index(ApplicabilityCheck::Disabled));

ReasonCode get_fixed_code(ApplicabilityCheck check) {
  return fixed_codes[get_index(check) - get_index(ApplicabilityCheck::Disabled)];
}

Tribool is_present(const FieldState& field) { return field.is_known() ? to_tribool(field.is_set()) : Tribool::Unknown; }

Tribool has_enablement(Enablement actual, Enablement expected) {
  return actual == Enablement::Unknown ? Tribool::Unknown : to_tribool(actual == expected);
}

Tribool evaluate_any(const StringListField& items, auto predicate) {
  Tribool any_match = items.is_known() ? Tribool::False : Tribool::Unknown;
  for (const std::string_view item : items) any_match = any_match | predicate(item);
  return any_match;
}

Tribool matches_value(const TestSelector& selector, const StringField& value) {
  if (!value.is_known()) return selector.is_active() & Tribool::Unknown;
  return value.is_non_empty() ? selector.matches(*value) : Tribool::False;
}

/// A wildcard that matches all instances of a family also matches the family.
Tribool matches_id(const TestSelector& selector, const TestFacts& test) {
  const Tribool direct_match = matches_value(selector, test.id);
  if (!test.is_family || selector.patterns.empty()) return direct_match;
  return direct_match | selector.matches(std::string(*test.id) + ".*");
}

Tribool matches_id_literally(const TestSelector& ids, const TestFacts& test) {
  if (!test.id.is_set()) return ids.is_active() & Tribool::Unknown;
  const bool has_literal_match = ids.patterns.has_literal(*test.id) ||
                                 (test.is_family && ids.patterns.has_literal_with_prefix(std::string(*test.id) + '.'));
  return has_literal_match ? Tribool::True : ids.may_have_other_patterns();
}

Tribool fails_test_id_check(const TestFacts& test, const RunFacts& run) {
  const TestSelector& ids = run.selectors(TestId);
  if (ids.is_active() == Tribool::False) return Tribool::False;
  const bool selects_instances = test.is_family && ids.patterns.has_wildcard_with_prefix(std::string(*test.id) + '.');
  return ids.is_active() & ~(matches_id(ids, test) | matches_id_literally(ids, test) | to_tribool(selects_instances));
}

Tribool matches_any_value(const TestSelector& selector, const StringListField& values) {
  if (selector.is_active() == Tribool::False) return Tribool::False;
  return evaluate_any(values, [&](std::string_view value) { return selector.matches(value); });
}

Tribool fails_attribute_check(const TestFacts& test, const RunFacts& run) {
  const auto is_rejected_by = [&](SelectorName name, const StringField& value) {
    const TestSelector& selector = run.selectors(name);
    return selector.is_active() == Tribool::False ? Tribool::False
                                                  : selector.is_active() & ~matches_value(selector, value);
  };
  using enum SelectorName;
  const TestSelector& products = run.selectors(Product);
  const TestSelector& steps = run.selectors(Step);
  // The specification does not define how -Pack combines with the other selectors.
  return (products.is_active() & ~matches_product(products, test)) | is_rejected_by(Feature, test.feature) |
         is_rejected_by(Area, test.area) | is_rejected_by(Severity, test.severity) | is_rejected_by(Suite, test.suite) |
         (steps.is_active() & ~matches_any_value(steps, test.steps)) |
         (run.selectors(SelectorName::Pack).is_active() & Tribool::Unknown);
}

Tribool matches_tags(const TestSelector& selector, const TestFacts& test) {
  Tribool any_match = test.tags_complete ? Tribool::False : selector.is_active() & Tribool::Unknown;
  for (const std::string_view tag : test.tags) any_match = any_match | selector.matches(tag);
  return any_match;
}

Tribool has_literal(const TestSelector& selector, std::string_view text) {
  return selector.patterns.has_literal(text) ? Tribool::True : selector.may_have_other_patterns();
}

Tribool fails_opt_in_check(std::string_view service, const RunFacts& run) {
  const Tribool connected = run.is_connected(service);
  if (connected == Tribool::True) return Tribool::False;
  if (equals_ignore_case(service, active_directory)) return ~connected;
  return is_registry_service(service) ? Tribool::False : Tribool::Unknown;
}

/// Returns whether `value` is known not to be in `allowed`. An empty `allowed` accepts only `default_value`, or every
/// value if `default_value` is empty.
Tribool is_disallowed(const StringField& value, const StringListField& allowed, std::string_view default_value = {}) {
  if (value.is_set() && equals_ignore_case(*value, "Unknown")) return Tribool::False;
  if (allowed.is_null_or_empty() && default_value.empty()) return Tribool::False;
  if (!value.is_set() || !allowed.is_known()) return Tribool::Unknown;
  return to_tribool(allowed.is_null_or_empty() ? !equals_ignore_case(*value, default_value)
                                               : !contains_ignore_case(allowed, *value));
}

/// Returns whether `test` is from a pack that the run selects, or whose suite it names without a wildcard.
Tribool is_pack_named(const TestFacts& test, const RunFacts& run) {
  if (test.pack.is_null_or_empty()) return Tribool::False;
  const TestSelector& suites = run.selectors(SelectorName::Suite);
  const Tribool is_suite_named =
      test.suite.is_set() ? has_literal(suites, *test.suite) : suites.is_active() & Tribool::Unknown;
  // A run that selects packs loads no other pack.
  const Tribool is_named = run.selectors(SelectorName::Pack).is_active() | run.test_id_selects_pack | is_suite_named;
  return is_named & (test.pack.is_set() ? run.naming_pack_lifts_defaults : Tribool::Unknown);
}

/// Evaluates the checks that native and Pester-format tests share: 2 to 5, up to the attribute selectors.
CheckResults evaluate_configuration(const TestFacts& test, const RunFacts& run) {
  CheckResults results;
  results[ApplicabilityCheck::Disabled] = has_enablement(test.enabled, Enablement::Off);
  results[ApplicabilityCheck::Unlisted] =
      run.skips_unlisted & ~(has_enablement(test.enabled, Enablement::On) | test.instance_enabled);
  results[ApplicabilityCheck::ExcludedId] = matches_id(run.selectors(ExcludeTestId), test);
  results[ApplicabilityCheck::TestId] = fails_test_id_check(test, run);
  results[ApplicabilityCheck::Attributes] = fails_attribute_check(test, run);
  results[ApplicabilityCheck::IncludeTag] = run.selectors(Tag).is_active() & ~matches_tags(run.selectors(Tag), test);
  results[ApplicabilityCheck::DryRun] = run.dry_run;
  return results;
}

}  // namespace

RunFacts::RunFacts() {
  for (const SelectorName name : {TestId, ExcludeTestId})
    selectors(name).patterns = PatternSet(PatternSet::PatternSyntax::Id);
}

Tribool RunFacts::is_connected(std::string_view service) const {
  for (const ServiceState& state : context.services) {
    if (equals_ignore_case(state.name, service)) return state.connected;
  }
  return context.services.is_set() ? unlisted_service_connected : Tribool::Unknown;
}

Tribool RunFacts::excludes_preview() const { return ~include_preview & ~selectors(Tag).is_active(); }

Tribool RunFacts::excludes_long_running() const {
  return ~(include_long_running | has_literal(selectors(Tag), "LongRunning") | has_literal(selectors(Tag), "CAWhatIf"));
}

int get_check_number(ApplicabilityCheck check) {
  if (check < ApplicabilityCheck::Disabled) return std::to_underlying(check);
  return check == ApplicabilityCheck::Attributes || check == ApplicabilityCheck::IncludeTag
             ? 5
             : get_reason_info(get_fixed_code(check)).check;
}

std::optional<ApplicabilityCheck> CheckResults::find_first_failure() const {
  const auto* failure = std::ranges::find(fails_, Tribool::True);
  return failure == fails_.end() ? std::nullopt
                                 : std::optional(static_cast<ApplicabilityCheck>(failure - fails_.begin()));
}

std::optional<ReasonCode> get_failure_code(ApplicabilityCheck check, const TestFacts& test) {
  if (check >= ApplicabilityCheck::Disabled) return get_fixed_code(check);
  return (check == ApplicabilityCheck::Pack ? test.pack_error : test.file_error).to_optional();
}

bool can_produce_code(ApplicabilityCheck check, const TestFacts& test, ReasonCode code) {
  if (const auto known_code = get_failure_code(check, test)) return *known_code == code;
  return check == ApplicabilityCheck::Pack ? get_reason_info(code).pack_status.has_value()
                                           : get_reason_info(code).check == 1;
}

CheckResults evaluate_native(const TestFacts& test, const RunFacts& run) {
  CheckResults results = evaluate_configuration(test, run);
  results[ApplicabilityCheck::Pack] = is_present(test.pack_error);
  results[ApplicabilityCheck::File] = is_present(test.file_error);
  results[ApplicabilityCheck::ExcludedProduct] = matches_product(run.selectors(ExcludeProduct), test);
  for (const ApplicabilityCheck check :
       {ApplicabilityCheck::TestId, ApplicabilityCheck::Attributes, ApplicabilityCheck::IncludeTag})
    results[check] = results[check] & ~test.is_prerequisite;
  results[ApplicabilityCheck::OptIn] =
      evaluate_any(test.services, [&](std::string_view service) { return fails_opt_in_check(service, run); });

  const Tribool defaults_apply = ~(matches_id_literally(run.selectors(TestId), test) | is_pack_named(test, run));
  results[ApplicabilityCheck::Preview] = test.preview & defaults_apply & ~test.is_prerequisite & run.excludes_preview();
  // IncludePrerequisites does not add a long-running family.
  results[ApplicabilityCheck::LongRunning] = test.long_running & defaults_apply & run.excludes_long_running() &
                                             (to_tribool(test.is_family) | ~test.is_prerequisite);
  results[ApplicabilityCheck::ExcludedTag] = matches_tags(run.selectors(ExcludeTag), test);

  results[ApplicabilityCheck::Platform] =
      test.platforms.is_known() ? is_disallowed(run.context.platform, test.platforms) : Tribool::Unknown;
  results[ApplicabilityCheck::TenantType] =
      run.enforce.tenant_type & is_disallowed(run.context.tenant_type, test.tenant_types, "Workforce");
  results[ApplicabilityCheck::Cloud] = run.enforce.cloud & is_disallowed(run.context.cloud, test.clouds);
  results[ApplicabilityCheck::UnregisteredService] = run.enforce.service & test.unregistered_service;
  results[ApplicabilityCheck::Service] =
      run.enforce.service &
      evaluate_any(test.services, [&](std::string_view service) { return ~run.is_connected(service); });
  results[ApplicabilityCheck::License] = run.enforce.license & lacks_license(test.licenses, run.context.licenses);
  results[ApplicabilityCheck::Parameters] = test.invalid_parameters;
  return results;
}

CheckResults evaluate_instance(const TestFacts& instance, std::string_view parent_id, const RunFacts& run) {
  const TestSelector& ids = run.selectors(TestId);
  CheckResults results;
  results[ApplicabilityCheck::TestId] = ids.is_active() & ~(instance.is_prerequisite | matches_id(ids, instance) |
                                                            matches_id(ids, {.id = parent_id, .is_family = true}));
  results[ApplicabilityCheck::ExcludedId] = matches_id(run.selectors(ExcludeTestId), instance);
  results[ApplicabilityCheck::Disabled] = has_enablement(instance.enabled, Enablement::Off);
  results[ApplicabilityCheck::Parameters] = instance.invalid_parameters;
  return results;
}

CheckResults evaluate_pester(const TestFacts& test, const RunFacts& run) {
  CheckResults results = evaluate_configuration(test, run);
  results[ApplicabilityCheck::IncludeTag] =
      results[ApplicabilityCheck::IncludeTag] | (run.has_pester_filter & Tribool::Unknown);
  const auto is_excluded_by_tag = [&](std::string_view tag) {
    const bool has_tag = contains_ignore_case(test.tags, tag);
    return run.pester_exclusions.matches(tag) &
           (has_tag || test.tags_complete ? to_tribool(has_tag) : Tribool::Unknown);
  };
  results[ApplicabilityCheck::OptIn] = is_excluded_by_tag("AD");
  results[ApplicabilityCheck::Preview] = is_excluded_by_tag("Preview");
  results[ApplicabilityCheck::LongRunning] = is_excluded_by_tag("LongRunning");
  results[ApplicabilityCheck::ExcludedTag] = matches_tags(run.selectors(ExcludeTag), test);
  return results;
}

Tribool lacks_license(const StringListField& requirements, const Licenses& tenant_licenses) {
  if (requirements.is_null_or_empty() || tenant_licenses.known.equals(false)) return Tribool::False;
  // Maester also matches a service plan by id, using a table that the result does not contain.
  const bool has_only_plan_names = tenant_licenses.plan_names.is_set() && tenant_licenses.plan_ids.is_null_or_empty() &&
                                   tenant_licenses.sku_ids.is_null_or_empty();
  const Tribool is_licensed = evaluate_any(requirements, [&](std::string_view requirement) {
    Tribool has_all_plans = Tribool::True;
    for (const std::string_view plan : split(requirement, '&')) {
      if (!contains_ignore_case(tenant_licenses.plan_names, trim(plan)))
        has_all_plans = has_all_plans & (has_only_plan_names ? Tribool::False : Tribool::Unknown);
    }
    return has_all_plans;
  });
  return (tenant_licenses.known.is_set() ? Tribool::True : Tribool::Unknown) & ~is_licensed;
}

Tribool matches_product(const TestSelector& selector, const TestFacts& test) {
  if (selector.is_active() == Tribool::False) return Tribool::False;
  return matches_value(selector, test.product) | matches_any_value(selector, test.related_products);
}

std::optional<std::string_view> find_missing_service(const TestFacts& test, const RunFacts& run) {
  for (const std::string_view service : test.services) {
    if (run.is_connected(service) == Tribool::False) return service;
  }
  return std::nullopt;
}

}  // namespace conform
