#include <algorithm>
#include <array>
#include <cstddef>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "properties/testing/reference_results.hpp"
#include "validators/testing/generators.hpp"

// The order of reason codes ("Applicability and reason codes", section "The order of the checks").
namespace conform::testing {
namespace {

struct SpecifiedCheck {
  std::string_view name;
  /// The Result and ReasonCode of the row if this check decides it.
  std::string_view outcome;
  /// Makes the check fail for `test`.
  void (*inject_failure)(Scenario& run, TestSpec& test);
};

/// The checks in the order of the specification. The table deliberately shares nothing with the model's own.
constexpr auto specified_checks = std::to_array<SpecifiedCheck>({
    {"1 test file", "Error/LoadFailed", [](Scenario&, TestSpec& test) { test.file_error = ReasonCode::LoadFailed; }},
    {"2 disabled", "NotRun/DisabledByConfig", [](Scenario& run, TestSpec&) { run.config.settings[0].enabled = false; }},
    {"3 DefaultAction", "NotRun/NotListed", [](Scenario& run, TestSpec&) { run.config.skips_unlisted = true; }},
    {"4 -ExcludeTestId", "NotRun/ExcludedById",
     [](Scenario& run, TestSpec& test) { run.command.selectors(SelectorName::ExcludeTestId) = {test.id}; }},
    {"4 -TestId", "NotRun/NotSelected",
     [](Scenario& run, TestSpec&) { run.command.selectors(SelectorName::TestId) = {"OTHER.1"}; }},
    {"5 -Product", "NotRun/NotSelected",
     [](Scenario& run, TestSpec&) { run.command.selectors(SelectorName::Product) = {"teams"}; }},
    {"5 -Tag", "NotRun/NotSelected",
     [](Scenario& run, TestSpec&) { run.command.selectors(SelectorName::Tag) = {"Other"}; }},
    {"5 Active Directory opt-in", "NotRun/OptInServiceNotConnected",
     [](Scenario&, TestSpec& test) { test.services.emplace_back("ActiveDirectory"); }},
    {"5 preview", "NotRun/Preview", [](Scenario&, TestSpec& test) { test.lifecycle = Lifecycle::Preview; }},
    {"5 long-running", "NotRun/LongRunning", [](Scenario&, TestSpec& test) { test.long_running = true; }},
    {"5 -ExcludeTag", "NotRun/ExcludedByTag",
     [](Scenario& run, TestSpec& test) { run.command.selectors(SelectorName::ExcludeTag) = test.tags = {"Slow"}; }},
    {"6 platform", "Skipped/PlatformMismatch", [](Scenario&, TestSpec& test) { test.platforms = {"Windows"}; }},
    {"7 tenant type", "Skipped/TenantTypeMismatch",
     [](Scenario&, TestSpec& test) { test.tenant_types = {"External"}; }},
    {"8 cloud", "Skipped/CloudMismatch", [](Scenario&, TestSpec& test) { test.clouds = {"China"}; }},
    {"9 service is known", "Skipped/ServiceNotRegistered",
     [](Scenario&, TestSpec& test) { test.services.emplace_back("Unregistered"); }},
    {"9 service is connected", "Skipped/ServiceNotConnected",
     [](Scenario&, TestSpec& test) { test.services.emplace_back("Teams"); }},
    {"10 license", "Skipped/LicenseNotFound", [](Scenario&, TestSpec& test) { test.licenses = {"AAD_PREMIUM_P2"}; }},
    {"11 parameters", "Error/InvalidConfiguration",
     [](Scenario& run, TestSpec&) { run.config.settings[0].parameters["Undeclared"] = "value"; }},
    {"12 -DryRun", "NotRun/DryRun", [](Scenario& run, TestSpec&) { run.command.dry_run = true; }},
});

/// An index into `specified_checks`, which prints as the check's name.
struct CheckIndex {
  std::size_t value;

  const SpecifiedCheck* operator->() const { return &specified_checks.at(value); }
  auto operator<=>(const CheckIndex&) const = default;
};

std::ostream& operator<<(std::ostream& out, CheckIndex check) { return out << check->name; }

using FailingChecks = std::set<CheckIndex>;

/// Generates a non-empty set. Its first check is uniformly distributed; in a uniform subset, it would rarely be a late
/// one.
rc::Gen<FailingChecks> generate_failing_checks() {
  const rc::Gen<std::size_t> index = generate_index(specified_checks.size());
  const auto make_set = [](const std::vector<std::size_t>& others, std::size_t first) {
    FailingChecks checks{{first}};
    for (const std::size_t other : others) checks.insert({std::max(first, other)});
    return checks;
  };
  return rc::gen::apply(make_set, generate_list(40, index), index).as("failing checks");
}

constexpr Enforcement full_enforcement{Tribool::True, Tribool::True, Tribool::True, Tribool::True};

/// Runs one native test that passes unless a check stops it. Returns the Result and ReasonCode of its row.
std::string compute_outcome(const FailingChecks& failing_checks, const Enforcement& enforcement = full_enforcement) {
  TestSpec test{.id = "ORG.1", .title = "A check", .product = "entra"};
  Scenario run{.config = {.enforce = enforcement, .settings = {{.id = test.id}}},
               .context = {.licenses = Strings{"EXCHANGE_S_STANDARD"}}};
  for (const CheckIndex check : failing_checks) check->inject_failure(run, test);
  run.tests = {test};
  const std::vector<ResultRow> rows = simulate_run(run).rows;
  RC_ASSERT(rows.size() == 1U);
  return rows[0].result + (rows[0].reason_code.empty() ? "" : '/' + rows[0].reason_code);
}

std::string get_first_outcome(const FailingChecks& checks) {
  return std::string(checks.empty() ? "Passed" : (*checks.begin())->outcome);
}

RC_GTEST_PROP(ReasonOrder, TheFirstFailingCheckDecides, ()) {
  const FailingChecks checks = *generate_failing_checks();
  RC_ASSERT(compute_outcome(checks) == get_first_outcome(checks));
}

RC_GTEST_PROP(ReasonOrder, LaterFailuresDoNotChangeTheOutcome, ()) {
  const FailingChecks checks = *generate_failing_checks();
  RC_ASSERT(compute_outcome(checks) == compute_outcome({*checks.begin()}));
}

RC_GTEST_PROP(ReasonOrder, PassingTheDecidingCheckRevealsTheNextUntilTheTestRuns, ()) {
  FailingChecks checks = *generate_failing_checks();
  while (!checks.empty()) {
    checks.erase(checks.begin());
    RC_ASSERT(compute_outcome(checks) == get_first_outcome(checks));
  }
}

RC_GTEST_PROP(ReasonOrder, ACheckThatIsNotEnforcedIsSkipped, ()) {
  const FailingChecks checks = *generate_failing_checks();
  FailingChecks enforced_checks = checks;
  const auto draw_switch = [&](const std::string& name, std::string_view check_number) {
    if (*generate_flag().as("Enforce." + name)) return Tribool::True;
    std::erase_if(enforced_checks, [&](CheckIndex check) { return check->name.starts_with(check_number); });
    return Tribool::False;
  };
  const Enforcement enforcement{.service = draw_switch("Service", "9 "),
                                .license = draw_switch("License", "10 "),
                                .tenant_type = draw_switch("TenantType", "7 "),
                                .cloud = draw_switch("Cloud", "8 ")};
  RC_ASSERT(compute_outcome(checks, enforcement) == get_first_outcome(enforced_checks));
}

}  // namespace
}  // namespace conform::testing
