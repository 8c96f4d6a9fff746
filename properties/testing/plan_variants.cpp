#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "properties/testing/variants.hpp"
#include "validators/reference/planner.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

using Interpretation = std::function<void(Scenario&, TestSpec&)>;
using enum SelectorName;

/// Returns a variant that applies `interpret` to a copy of the scenario for each test, and reports the code that
/// `choose_code` returns.
ProducerVariant make_planner(
    std::string name, const Interpretation& interpret,
    const std::function<ReasonCode(const PlanDecision&)>& choose_code = [](const PlanDecision& decision) {
      return *decision.code;
    }) {
  return {std::move(name), Operation::Plan, [=](const Json& request) {
            simdjson::dom::parser parser;
            Scenario shared = read_plan_request(parser.parse(request.dump()).value());
            const std::vector<TestSpec> tests = shared.tests;
            // Copying all tests for each test takes quadratic time, and only IncludePrerequisites needs them.
            if (!shared.config.include_prerequisites) shared.tests.resize(std::min<std::size_t>(tests.size(), 1));
            Json rows = Json::array();
            for (const TestSpec& original_test : tests) {
              Scenario scenario = shared;
              TestSpec test = original_test;
              if (interpret) interpret(scenario, test);
              const ReasonCode code = choose_code(DryRunPlanner(scenario).decide_test(test));
              rows.push_back({{"Id", original_test.id},
                              {"Result", get_name(get_reason_info(code).result)},
                              {"ReasonCode", get_name(code)}});
            }
            return Json{{"rows", rows}};
          }};
}

/// Returns a variant that reports `later` instead of `earlier` when both checks fail.
ProducerVariant swap_checks(ApplicabilityCheck later, ApplicabilityCheck earlier, std::string name) {
  return make_planner(std::move(name), nullptr, [=](const PlanDecision& decision) {
    return decision.check_results.find_first_failure() == earlier && decision.check_results[later] == Tribool::True
               ? *get_failure_code(later, {})
               : *decision.code;
  });
}

/// Returns a variant that applies `edit` to each step of the catalog.
ProducerVariant edit_catalog(std::string name, const std::function<void(Json& step)>& edit) {
  return make_request_variant(std::move(name), Operation::Plan, [=](Json& request) {
    if (!request.contains("stepCatalog")) return;
    for (Json& step : request["stepCatalog"]["Steps"]) edit(step);
  });
}

void truncate_to_first(Strings& list) { list.resize(std::min<std::size_t>(list.size(), 1)); }
bool is_selected_by_exact_id(const Scenario& scenario, const TestSpec& test) {
  return std::ranges::contains(scenario.config.selectors(TestId), test.id);
}

}  // namespace

std::vector<ProducerVariant> make_nonconforming_planners() {
  return {
      swap_checks(ApplicabilityCheck::License, ApplicabilityCheck::Service, "LicenseBeforeService"),
      swap_checks(ApplicabilityCheck::Disabled, ApplicabilityCheck::File, "DisabledBeforeInvalid"),
      swap_checks(ApplicabilityCheck::TestId, ApplicabilityCheck::ExcludedId, "IncludeBeforeExclude"),
      swap_checks(ApplicabilityCheck::ExcludedTag, ApplicabilityCheck::LongRunning, "ExcludeTagBeforeLongRunning"),
      swap_checks(ApplicabilityCheck::Cloud, ApplicabilityCheck::TenantType, "CloudBeforeTenantType"),
      swap_checks(ApplicabilityCheck::Platform, ApplicabilityCheck::Unlisted, "PlatformBeforeUnlisted"),
      swap_checks(ApplicabilityCheck::DryRun, ApplicabilityCheck::Parameters, "DryRunSkipsParameters"),
      make_planner("AlwaysEnforcesCloud",
                   [](Scenario& scenario, TestSpec&) { scenario.config.enforce.cloud = Tribool::True; }),
      make_planner("EnforcesTenantTypeByDefault",
                   [](Scenario& scenario, TestSpec&) {
                     if (scenario.config.omits_defaults) scenario.config.enforce.tenant_type = Tribool::True;
                   }),
      make_planner("EnforcesTenantTypeIfTheSwitchIsPresent",
                   [](Scenario& scenario, TestSpec&) {
                     if (!scenario.config.omits_defaults) scenario.config.enforce.tenant_type = Tribool::True;
                   }),
      make_planner("OneSwitchForServiceAndLicense",
                   [](Scenario& scenario, TestSpec&) {
                     scenario.config.enforce.license =
                         scenario.config.enforce.license & scenario.config.enforce.service;
                   }),
      make_planner("TreatsUnknownLicensesAsEmpty",
                   [](Scenario& scenario, TestSpec&) {
                     scenario.context.licenses = scenario.context.licenses.value_or(Strings());
                   }),
      make_planner("UnknownCloudSkips",
                   [](Scenario& scenario, TestSpec&) {
                     if (scenario.context.cloud == "Unknown") scenario.context.cloud = "None";
                   }),
      make_planner("WildcardIncludesPreview",
                   [](Scenario& scenario, TestSpec&) {
                     scenario.config.include_preview |= !scenario.config.selectors(TestId).empty();
                   }),
      make_planner("ExactIdExcludesLongRunning",
                   [](Scenario& scenario, TestSpec& test) {
                     if (test.long_running && is_selected_by_exact_id(scenario, test))
                       scenario.config.selectors(TestId) = {test.id + '*'};
                   }),
      make_planner("ExactIdOverridesOptIn",
                   [](Scenario& scenario, TestSpec& test) {
                     if (is_selected_by_exact_id(scenario, test)) std::erase(test.services, "ActiveDirectory");
                   }),
      make_planner("AnyTagIncludesLongRunning",
                   [](Scenario& scenario, TestSpec&) {
                     scenario.config.include_long_running |= !scenario.config.selectors(Tag).empty();
                   }),
      make_planner("IgnoresCaWhatIf",
                   [](Scenario& scenario, TestSpec&) { std::erase(scenario.config.selectors(Tag), "CAWhatIf"); }),
      make_planner("ChecksOnlyTheFirstService", [](Scenario&, TestSpec& test) { truncate_to_first(test.services); }),
      make_planner("ChecksOnlyTheFirstLicense", [](Scenario&, TestSpec& test) { truncate_to_first(test.licenses); }),
      make_planner("ExcludesByPrefix",
                   [](Scenario& scenario, TestSpec&) {
                     for (std::string& id : scenario.config.selectors(ExcludeTestId)) id += '*';
                   }),
      make_planner("AnySettingEnablesTheTest",
                   [](Scenario& scenario, TestSpec&) {
                     for (SettingSpec& setting : scenario.config.settings)
                       setting.enabled = setting.enabled.value_or(true);
                   }),
      make_planner("InheritsServicesFromFirstTest",
                   [](Scenario& scenario, TestSpec& test) {
                     if (test.services.empty()) test.services = scenario.tests[0].services;
                   }),
      make_request_variant("OmitsInvalidTests", Operation::Plan,
                           [](Json& request) {
                             std::erase_if(request["tests"].get_ref<Json::array_t&>(),
                                           [](const Json& test) { return !test["Problem"].is_null(); });
                           }),
      make_planner("MatchesLicensesBySubstring",
                   [](Scenario& scenario, TestSpec& test) {
                     for (std::string& required : test.licenses) {
                       for (const std::string& owned : scenario.context.licenses.value_or(Strings())) {
                         if (owned.contains(required)) required = owned;
                       }
                     }
                   }),
      make_planner("MatchesAreasByPrefix",
                   [](Scenario& scenario, TestSpec&) {
                     for (std::string& area : scenario.config.selectors(Area)) area += '*';
                   }),
      make_planner("ReadsOnly100Tags",
                   [](Scenario&, TestSpec& test) { test.tags.resize(std::min<std::size_t>(test.tags.size(), 100)); }),
      require_rows(201, make_request_variant("PlansOnly200Tests", Operation::Plan,
                                             [](Json& request) { truncate_value(request["tests"], 200); })),
      swap_checks(ApplicabilityCheck::TestId, ApplicabilityCheck::ExcludedProduct, "TestIdBeforeExcludeProduct"),
      make_planner("IgnoresExcludeProduct",
                   [](Scenario& scenario, TestSpec&) { scenario.config.selectors(ExcludeProduct).clear(); }),
      make_planner("DoesNotExcludeRelatedProducts", [](Scenario&, TestSpec& test) { test.related_products.clear(); }),
      make_planner("IgnoresTheStepSelector",
                   [](Scenario& scenario, TestSpec&) { scenario.config.selectors(Step).clear(); }),
      make_planner("MatchesOnlyTheFirstStep", [](Scenario&, TestSpec& test) { truncate_to_first(test.steps); }),
      make_planner("IgnoresIncludePrerequisites",
                   [](Scenario& scenario, TestSpec&) { scenario.config.include_prerequisites = false; }),
      make_planner("IncludesALongRunningFamilyAsPrerequisite",
                   [](Scenario& scenario, TestSpec& test) {
                     if (scenario.config.include_prerequisites) test.is_family = false;
                   }),
      edit_catalog("IgnoresRecommendedFirst", [](Json& step) { step["RecommendedFirst"].clear(); }),
      edit_catalog("IncludesOnlyTheFirstAlternative",
                   [](Json& step) {
                     for (Json& group : step["RequiresOneOf"]) truncate_value(group, 1);
                   }),
      edit_catalog("IncludesConflicts",
                   [](Json& step) {
                     for (const Json& id : step["Conflicts"]) step["Requires"].push_back(id);
                   }),
  };
}

std::vector<ProducerVariant> make_conforming_planners() {
  return {
      swap_checks(ApplicabilityCheck::Service, ApplicabilityCheck::UnregisteredService,
                  "ServiceBeforeUnregisteredService"),
      swap_checks(ApplicabilityCheck::Disabled, ApplicabilityCheck::Pack, "DisabledBeforePack"),
      make_planner("DoesNotSelectRelatedProducts",
                   [](Scenario& scenario, TestSpec& test) {
                     if (scenario.config.selectors(ExcludeProduct).empty()) test.related_products.clear();
                   }),
      make_planner("AlwaysChecksTheTenantTypeInAWorkforceTenant",
                   [](Scenario& scenario, TestSpec&) {
                     if (scenario.context.tenant_type == "Workforce")
                       scenario.config.enforce.tenant_type = Tribool::True;
                   }),
      make_planner("EmptyTenantTypesMatchAnyTenant",
                   [](Scenario& scenario, TestSpec& test) {
                     if (test.tenant_types.empty()) test.tenant_types = {scenario.context.tenant_type};
                   }),
      make_planner("ExcludesByExactCase",
                   [](Scenario& scenario, TestSpec& test) {
                     std::erase_if(scenario.config.selectors(ExcludeTestId), [&](const std::string& id) {
                       return id != test.id && equals_ignore_case(id, test.id);
                     });
                   }),
      make_planner("IgnoresLicensePairs",
                   [](Scenario&, TestSpec& test) {
                     for (std::string& plan : test.licenses) std::ranges::replace(plan, '&', ' ');
                   }),
  };
}

}  // namespace conform::testing
