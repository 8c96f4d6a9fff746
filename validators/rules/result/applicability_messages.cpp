#include "validators/rules/result/applicability_messages.hpp"

#include <array>
#include <format>
#include <string>
#include <string_view>

#include "validators/json/redaction.hpp"

namespace conform {
namespace {

struct CheckMessages {
  std::string_view failure;
  std::string_view success;
};

/// Indexed by ApplicabilityCheck.
constexpr auto check_messages = std::to_array<CheckMessages>({
    {"its pack did not run", "it is not from a pack with the corresponding Status"},
    {"its file was rejected", "its file was accepted"},
    {"TestSettings disables it", "TestSettings does not disable it"},
    {"DefaultAction is Skip and TestSettings does not enable it",
     "DefaultAction is not Skip, or TestSettings enables it"},
    {"an ExcludeTestId pattern matches it", "no ExcludeTestId pattern matches it"},
    {"an ExcludeProduct pattern matches its Product or RelatedProduct",
     "no ExcludeProduct pattern matches its Product or RelatedProduct"},
    {"no TestId pattern matches it", "it matches every selector that the run uses"},
    {"it does not match the run's product, feature, area, severity, suite or step",
     "it matches every selector that the run uses"},
    {"it has none of the selected tags", "it matches every selector that the run uses"},
    {"it needs Active Directory, which is not connected", "it needs no opt-in service that is not connected"},
    {"it is a preview test, and the run does not include preview tests",
     "it is not a preview test, or the run includes it regardless"},
    {"it is long-running, and the run does not include long-running tests",
     "the run includes it even if it is long-running"},
    {"an excluded tag matches it", "neither -ExcludeTag nor the configuration excludes a tag"},
    {"it does not run on this platform", "the platform is unknown"},
    {"it does not apply to this tenant type", "the tenant type is unknown or not enforced"},
    {"it does not apply to this cloud", "the cloud is unknown or not enforced"},
    {"it names a service that is not registered", "it is built in, or the service check is not enforced"},
    {"a service that it needs is not connected", "all its services are connected"},
    {"the tenant has none of the licenses that it accepts", "the tenant has a license that it accepts"},
    {"a configured parameter is not valid", "it has no configured parameter"},
    {"this is a dry run, in which no test runs", "this is not a dry run"},
});
static_assert(check_messages.size() == enum_names<ApplicabilityCheck>.size());

}  // namespace

std::string describe_check_failure(ApplicabilityCheck check, const TestFacts& test, const RunFacts& run) {
  if (const auto service = find_missing_service(test, run); service && check == ApplicabilityCheck::Service) {
    return std::format("its service {} is not connected", show_or_redact("/Tests/*/Service/*", *service));
  }
  return std::string(check_messages[get_index(check)].failure);
}

std::string describe_check_success(ApplicabilityCheck check, const TestFacts& test, const RunFacts& run) {
  const bool is_lifted_for_prerequisite = check >= ApplicabilityCheck::TestId &&
                                          check <= ApplicabilityCheck::LongRunning &&
                                          check != ApplicabilityCheck::OptIn;
  if (test.is_prerequisite == Tribool::True && is_lifted_for_prerequisite)
    return "IncludePrerequisites selects it, because its Step is a prerequisite of the step of a test that ran";
  if (check == ApplicabilityCheck::Service && run.enforce.service == Tribool::False)
    return "the service check is not enforced";
  if (check == ApplicabilityCheck::Service && test.services.is_null_or_empty()) return "it needs no service";
  if (check == ApplicabilityCheck::License && run.enforce.license == Tribool::False)
    return "the license check is not enforced";
  if (check == ApplicabilityCheck::License && test.licenses.is_null_or_empty()) return "it needs no license";
  if (check == ApplicabilityCheck::License && run.context.licenses.known.equals(false))
    return "the tenant's licenses are unknown";
  return std::string(check_messages[get_index(check)].success);
}

std::string format_check_order(ApplicabilityCheck earlier, ApplicabilityCheck later) {
  return std::format(", and the {} check (step {}) precedes the {} check (step {})", get_display_name(earlier),
                     get_check_number(earlier), get_display_name(later), get_check_number(later));
}

}  // namespace conform
