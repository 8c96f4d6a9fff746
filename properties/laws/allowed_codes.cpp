#include "properties/laws/allowed_codes.hpp"

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "generated/departure_rules.hpp"
#include "properties/generators/mutation.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/wildcard.hpp"

namespace conform {
namespace {

/// Rewrites `text` so that it matches case-sensitively and, if `disable_wildcards` is true, literally. The reference
/// model has no option for either.
void force_exact_match(std::string& text, bool disable_wildcards) {
  if (text == "LongRunning" || text == "CAWhatIf") return;
  std::string exact;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    decode_code_point(text, offset);
    const std::string character = text.substr(start, offset - start);
    if (fold_case(character) != character) exact += '^';
    exact += disable_wildcards && character.find_first_of("*?[") == 0 ? "%" : character;
  }
  text = exact;
}

/// Applies the interpretation under which selectors match the fewest tests.
void apply_narrow_matching(Scenario& scenario) {
  for (TestSpec& test : scenario.tests) {
    for (std::string* text : {&test.id, &test.product, &test.feature, &test.area, &test.severity, &test.suite})
      force_exact_match(*text, false);
    for (std::string& tag : test.tags) force_exact_match(tag, false);
    // Related products that ExcludeProduct can match stay, because its matching rules are defined.
    const Strings& excluded_products = scenario.config.selectors(SelectorName::ExcludeProduct);
    std::erase_if(test.related_products, [&](const std::string& key) {
      return std::ranges::none_of(excluded_products,
                                  [&](const std::string& pattern) { return matches_wildcard(key, pattern); });
    });
    for (std::string& plan : test.licenses) std::ranges::replace(plan, '&', '+');
  }
  for (const SelectorName name : get_enum_values<SelectorName>()) {
    const bool has_wildcards =
        get_name(name).ends_with("Id") || name == SelectorName::ExcludeProduct || name == SelectorName::Step;
    for (std::string& pattern : scenario.config.selectors(name)) force_exact_match(pattern, !has_wildcards);
  }
  for (SettingSpec& setting : scenario.config.settings) {
    force_exact_match(setting.id, false);
    force_exact_match(setting.severity, false);
  }
}

/// Ignores severity overrides, lets a test without tenant types run in any tenant, and treats LongRunning and Preview
/// as tags. Checks the tenant type in a Workforce tenant even if it is not enforced, as Maester 3.1 does.
void apply_alternative_defaults(Scenario& scenario) {
  if (scenario.context.tenant_type == "Workforce") scenario.config.enforce.tenant_type = Tribool::True;
  for (SettingSpec& setting : scenario.config.settings) setting.severity.clear();
  for (TestSpec& test : scenario.tests) {
    if (test.tenant_types.empty()) test.tenant_types = {scenario.context.tenant_type};
    if (test.long_running) test.tags.emplace_back("LongRunning");
    if (test.lifecycle == Lifecycle::Preview) test.tags.emplace_back("Preview");
  }
}

/// The specification says only that a family is selected and enabled through its instances.
void apply_minimal_family_rules(ConfigSpec& config, const TestSpec& family) {
  const std::string prefix = fold_case(family.id) + '.';
  const auto is_instance_pattern = [&](const std::string& pattern) { return fold_case(pattern).starts_with(prefix); };
  std::erase_if(config.selectors(SelectorName::ExcludeTestId), is_instance_pattern);
  for (std::string& pattern : config.selectors(SelectorName::TestId)) {
    if (!is_instance_pattern(pattern)) continue;
    // An instance ID becomes a wildcard, which selects the family but overrides no default exclusion. A wildcard is
    // replaced by a pattern that matches nothing.
    if (pattern.contains('*')) {
      pattern = "%";
    } else {
      pattern += '*';
    }
  }
}

/// Sets each check to Unknown for which an interpretation of `scenario` disagrees with `allowed`, which has one element
/// per test.
void mark_disputed_checks(const Scenario& scenario, std::span<AllowedCodes> allowed) {
  for (const bool has_alternative_defaults : {false, true}) {
    for (const bool has_narrow_matching : {false, true}) {
      Scenario interpreted = scenario;
      if (has_alternative_defaults) apply_alternative_defaults(interpreted);
      if (has_narrow_matching) apply_narrow_matching(interpreted);
      for (const auto& [entry, results] : std::views::zip(allowed, evaluate_checks(interpreted))) {
        for (const ApplicabilityCheck check : get_enum_values<ApplicabilityCheck>()) {
          if (results[check] != entry.check_results[check]) entry.check_results[check] = Tribool::Unknown;
        }
      }
    }
  }
}

std::vector<ReasonCode> get_possible_codes(ApplicabilityCheck check, const TestSpec& test, ReasonCode actual_code) {
  if (check == ApplicabilityCheck::File) return {*test.file_error};
  if (check != ApplicabilityCheck::Pack) return {*get_failure_code(check, {})};
  // The specification gives one reason code for packs, as an example only.
  if (actual_code == ReasonCode::PackLoadFailed)
    return {actual_code, ReasonCode::RequiresNewerMaester, ReasonCode::PackUnavailable};
  return {actual_code, ReasonCode::PackUnavailable};
}

/// Fills the codes and the deviation of `allowed` from its other members.
void derive_codes(const TestSpec& test, AllowedCodes& allowed) {
  auto& [deciding_check, maester_code, check_results, codes, deviation] = allowed;
  for (const ApplicabilityCheck check : get_enum_values<ApplicabilityCheck>()) {
    if (check_results[check] == Tribool::False ||
        (check == ApplicabilityCheck::DryRun && deciding_check == ApplicabilityCheck::Pack))
      continue;
    for (const ReasonCode possible_code : get_possible_codes(check, test, maester_code)) {
      if (!std::ranges::contains(codes, possible_code)) codes.push_back(possible_code);
    }
    // The specification defines neither the position of the pack check nor the order of the two halves of check 9.
    const bool is_order_unspecified =
        check == ApplicabilityCheck::Pack || (check == ApplicabilityCheck::UnregisteredService &&
                                              check_results[ApplicabilityCheck::Service] == Tribool::True);
    if (check_results[check] == Tribool::True && !is_order_unspecified) break;
  }
  const auto is_license_pair = [](const std::string& plan) { return plan.contains('&'); };
  const bool depends_on_license_pair = deciding_check > ApplicabilityCheck::License &&
                                       check_results[ApplicabilityCheck::License] == Tribool::Unknown &&
                                       std::ranges::any_of(test.licenses, is_license_pair);
  deviation = depends_on_license_pair ? &rule::departure_license_pair : get_reason_info(maester_code).deviation;
}

}  // namespace

std::vector<AllowedCodes> compute_allowed_codes(const Scenario& scenario) {
  std::vector<AllowedCodes> allowed;
  for (const DryRunPlanner planner(scenario); const TestSpec& test : scenario.tests) {
    const PlanDecision decision = planner.decide_test(test);
    allowed.push_back({*decision.check_results.find_first_failure(), *decision.code, decision.check_results});
  }
  mark_disputed_checks(scenario, allowed);
  for (const auto& [test, entry] : std::views::zip(scenario.tests, allowed)) {
    if (test.is_family) {
      // The pattern of an instance can also be the Id of another test, so the family is evaluated alone.
      Scenario isolated{.tests = {test},
                        .packs = scenario.packs,
                        .config = scenario.config,
                        .context = scenario.context,
                        .version = scenario.version};
      apply_minimal_family_rules(isolated.config, test);
      if (isolated.config != scenario.config) mark_disputed_checks(isolated, {&entry, 1});
    }
    derive_codes(test, entry);
  }
  return allowed;
}

}  // namespace conform
