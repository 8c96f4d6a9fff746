#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "validators/model/result.hpp"
#include "validators/text/wildcard.hpp"

// The ordered applicability checks, in three-valued logic. A result file leaves many facts unknown, so a check may
// evaluate to Unknown. A scenario defines every fact, so the first failing check determines the plan.
namespace conform {

/// The known patterns of a selector. If `complete` is false, the selector may have other patterns.
struct TestSelector {
  PatternSet patterns;
  bool complete = true;

  Tribool is_active() const { return patterns.empty() ? may_have_other_patterns() : Tribool::True; }
  Tribool matches(std::string_view text) const {
    return patterns.matches(text) ? Tribool::True : may_have_other_patterns();
  }
  Tribool may_have_other_patterns() const { return complete ? Tribool::False : Tribool::Unknown; }
};

/// The options and the tenant context of a run, as inputs to the checks.
struct RunFacts {
  RunFacts();

  SelectorMap<TestSelector> selectors;
  Tribool skips_unlisted = Tribool::False;
  Tribool include_preview = Tribool::False;
  Tribool include_long_running = Tribool::False;
  Tribool include_prerequisites = Tribool::False;
  Tribool dry_run = Tribool::False;
  /// Whether a -TestId on the command line has the form MP.<pack>.<last segment>, which selects that pack.
  Tribool test_id_selects_pack = Tribool::False;
  /// Whether naming a pack lifts the Preview and LongRunning exclusions of its tests. It may not in a prerelease
  /// of Maester 3.0.
  Tribool naming_pack_lifts_defaults = Tribool::Unknown;
  /// The exclude tags passed to Pester, including those that Maester adds.
  TestSelector pester_exclusions;
  /// Whether a user-supplied Pester configuration may also have filtered tests.
  Tribool has_pester_filter = Tribool::False;
  Enforcement enforce;
  TenantContext context;
  /// Whether a service that `context` does not list counts as connected.
  Tribool unlisted_service_connected = Tribool::True;

  Tribool is_connected(std::string_view service) const;
  Tribool excludes_preview() const;
  Tribool excludes_long_running() const;
};

/// The attributes of a test, as inputs to the checks. A field that is neither set nor null is unknown.
struct TestFacts {
  StringField id;
  bool is_family = false;
  /// The reason codes with which the test's pack and file were rejected; null if they were accepted.
  Field<ReasonCode> pack_error, file_error;
  StringField pack;
  Enablement enabled = Enablement::Unknown;
  /// For a family, whether TestSettings enables any of its instances.
  Tribool instance_enabled = Tribool::False;
  StringField product, feature, area, severity, suite;
  StringListField related_products, services, licenses, platforms, tenant_types, clouds;
  StringSpan tags;
  /// Whether `tags` lists every tag. A row omits the suite's tags and the 2.x tags that still select a built-in test.
  bool tags_complete = false;
  Tribool preview = Tribool::Unknown;
  Tribool long_running = Tribool::Unknown;
  Tribool unregistered_service = Tribool::Unknown;
  Tribool invalid_parameters = Tribool::Unknown;
  StringListField steps;
  /// Whether IncludePrerequisites adds the test, because it names a prerequisite of a selected test's step.
  Tribool is_prerequisite = Tribool::False;
};

/// The enumerators are in evaluation order.
enum class ApplicabilityCheck : std::uint8_t {
  Pack,
  File,
  Disabled,
  Unlisted,
  ExcludedId,
  ExcludedProduct,
  TestId,
  Attributes,
  IncludeTag,
  OptIn,
  Preview,
  LongRunning,
  ExcludedTag,
  Platform,
  TenantType,
  Cloud,
  UnregisteredService,
  Service,
  License,
  Parameters,
  DryRun,
};
constexpr auto get_enum_names(ApplicabilityCheck) {
  return std::to_array<std::string_view>(
      {"pack",        "file",        "disabled",        "not-listed", "excluded-id",  "excluded-product", "test-id",
       "attributes",  "include-tag", "opt-in",          "preview",    "long-running", "exclude-tag",      "platform",
       "tenant-type", "cloud",       "unknown-service", "service",    "licence",      "parameters",       "dry-run"});
}

/// Returns the number of `check` in the specification; 0 is the pack gate.
int get_check_number(ApplicabilityCheck check);

/// The enum name of the license check is a released JSON value with the British spelling.
inline std::string_view get_display_name(ApplicabilityCheck check) {
  return check == ApplicabilityCheck::License ? "license" : get_name(check);
}

/// Maps each check to whether it fails.
class CheckResults {
 public:
  Tribool& operator[](ApplicabilityCheck check) { return fails_[get_index(check)]; }
  Tribool operator[](ApplicabilityCheck check) const { return fails_[get_index(check)]; }

  /// Returns the first check that is known to fail.
  std::optional<ApplicabilityCheck> find_first_failure() const;

 private:
  std::array<Tribool, enum_names<ApplicabilityCheck>.size()> fails_{};
};

/// Returns the reason code that `test` gets if `check` fails, or std::nullopt if that code is unknown.
std::optional<ReasonCode> get_failure_code(ApplicabilityCheck check, const TestFacts& test);
bool can_produce_code(ApplicabilityCheck check, const TestFacts& test, ReasonCode code);

CheckResults evaluate_native(const TestFacts& test, const RunFacts& run);
/// Evaluates the checks for one instance of the family `parent_id`, which has passed the family-level checks.
CheckResults evaluate_instance(const TestFacts& instance, std::string_view parent_id, const RunFacts& run);
/// The order in which Maester applies the instance checks. It differs from the order in the specification.
inline constexpr std::array instance_check_order{ApplicabilityCheck::TestId, ApplicabilityCheck::ExcludedId,
                                                 ApplicabilityCheck::Disabled, ApplicabilityCheck::Parameters};
/// Evaluates the checks for a Pester-format test. The specification defines no order for them, except that the
/// configuration checks come first.
CheckResults evaluate_pester(const TestFacts& test, const RunFacts& run);

/// Returns whether the tenant is known to meet none of `requirements`, in each of which & joins service plans.
Tribool lacks_license(const StringListField& requirements, const Licenses& tenant_licenses);
/// Returns whether `selector` matches the Product or a RelatedProduct of `test`.
Tribool matches_product(const TestSelector& selector, const TestFacts& test);
/// Returns the first of `test.services` that is known not to be connected.
std::optional<std::string_view> find_missing_service(const TestFacts& test, const RunFacts& run);

}  // namespace conform
