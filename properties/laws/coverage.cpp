#include "properties/laws/coverage.hpp"

#include <array>
#include <cstddef>
#include <format>
#include <map>
#include <string>
#include <string_view>

namespace conform {
namespace {

/// The check that each element of `enforcement_switches` controls, in the same order.
constexpr std::array switched_checks{ApplicabilityCheck::Service, ApplicabilityCheck::License,
                                     ApplicabilityCheck::TenantType, ApplicabilityCheck::Cloud};

bool can_reach(Operation operation, ReasonCode code) {
  if (operation == Operation::Plan) return get_reason_info(code).stage == Stage::Plan;
  return operation == Operation::Merge || code != ReasonCode::DryRun;
}

template <class Key>
std::size_t get_count(const std::map<Key, std::size_t>& counts, const Key& key) {
  const auto entry = counts.find(key);
  return entry == counts.end() ? 0 : entry->second;
}

std::string format_check_feature(ApplicabilityCheck check) {
  return std::format("the {} check", get_display_name(check));
}
std::string format_selector_feature(SelectorName name) { return std::format("the selector {}", get_name(name)); }
std::string format_dialect_feature(XmlDialect dialect) { return std::format("the format {}", get_name(dialect)); }

std::string format_switch_feature(std::string_view name, bool is_on) {
  return std::format("{} {}", name, is_on ? "on" : "off");
}

std::string format_enforce_feature(std::string_view name, bool is_on) {
  return format_switch_feature(std::format("Enforce.{}", name), is_on);
}

Strings list_xml_features() {
  return {format_dialect_feature(XmlDialect::NUnit), format_dialect_feature(XmlDialect::JUnit),
          format_switch_feature("ErrorsAsFailures", true), format_switch_feature("ErrorsAsFailures", false)};
}

/// IncludePrerequisites is not among them, because it has a law of its own.
Strings list_plan_features(SchemaVersion version) {
  Strings features;
  for (const ApplicabilityCheck check : get_enum_values<ApplicabilityCheck>()) {
    if (check != ApplicabilityCheck::Pack) features.push_back(format_check_feature(check));
  }
  for (const SelectorName name : get_enum_values<SelectorName>()) {
    if (name != SelectorName::Pack && (name != SelectorName::Step || version >= SchemaVersion::V2_2))
      features.push_back(format_selector_feature(name));
  }
  for (const auto& [name, member] : enforcement_switches) {
    for (const bool is_on : {true, false}) features.push_back(format_enforce_feature(name, is_on));
  }
  for (const char* name : {"IncludePreview", "IncludeLongRunning"})
    features.push_back(format_switch_feature(name, true));
  return features;
}

}  // namespace

void Coverage::add_rows(Operation operation, const Result& result) {
  for (const Row& row : result.rows) {
    if (row.reason.is_set()) reached_codes_.emplace(operation, *row.reason);
  }
}

void Coverage::add_xml(const XmlRequest& request, const Result& result) {
  add_rows(Operation::Xml, result);
  for (const Row& row : result.rows) {
    if (!row.result.equals(Outcome::NotRun)) reached_features_.insert(format_dialect_feature(request.dialect));
    if (row.result.equals(Outcome::Error) && !fails_run(Outcome::Error, row.reason.to_optional(), false))
      reached_features_.insert(format_switch_feature("ErrorsAsFailures", request.errors_as_failures));
  }
}

void Coverage::add_planned_test(const Scenario& scenario, const TestSpec& test, const AllowedCodes& allowed,
                                ApplicabilityCheck strictest_check) {
  reached_codes_.emplace(Operation::Plan, allowed.maester_code);
  if (allowed.check_results[allowed.deciding_check] == Tribool::True)
    reached_features_.insert(format_check_feature(allowed.deciding_check));
  const ConfigSpec& config = scenario.config;
  if (allowed.deciding_check >= ApplicabilityCheck::ExcludedId) {
    for (const SelectorName name : get_enum_values<SelectorName>()) {
      if (!config.selectors(name).empty()) reached_features_.insert(format_selector_feature(name));
    }
  }
  if (config.include_preview && test.lifecycle == Lifecycle::Preview &&
      allowed.deciding_check > ApplicabilityCheck::Preview)
    reached_features_.insert(format_switch_feature("IncludePreview", true));
  if (config.include_long_running && test.long_running && allowed.deciding_check > ApplicabilityCheck::LongRunning)
    reached_features_.insert(format_switch_feature("IncludeLongRunning", true));
  // A pair of failing checks tests their order only if the earlier check decides the reason code.
  for (const ApplicabilityCheck later_check : get_enum_values<ApplicabilityCheck>()) {
    if (later_check > allowed.deciding_check && allowed.check_results[allowed.deciding_check] == Tribool::True &&
        allowed.check_results[later_check] == Tribool::True)
      ++pair_counts_[{allowed.deciding_check, later_check}];
  }
  for (std::size_t i = 0; i < enforcement_switches.size(); ++i) {
    const bool is_enforced = config.enforce.*enforcement_switches[i].second == Tribool::True;
    if ((is_enforced ? allowed.deciding_check : strictest_check) != switched_checks[i] ||
        allowed.check_results[switched_checks[i]] == Tribool::Unknown)
      continue;
    ++switch_counts_[{enforcement_switches[i].first, is_enforced}];
    reached_features_.insert(format_enforce_feature(enforcement_switches[i].first, is_enforced));
  }
}

void Coverage::report_reason_codes(Operation operation, OperationStatistics& counts) const {
  for (const ReasonCode code : get_enum_values<ReasonCode>()) {
    if (reached_codes_.contains({operation, code})) {
      counts.reached_codes.push_back(get_name(code));
    } else if (can_reach(operation, code)) {
      counts.missed_codes.push_back(get_name(code));
    } else {
      counts.unreachable_codes.push_back(get_name(code));
    }
  }
}

OrderCoverage Coverage::compute_order_coverage() const {
  OrderCoverage coverage;
  for (const ApplicabilityCheck first : get_enum_values<ApplicabilityCheck>()) {
    coverage.checks.push_back(get_name(first));
    for (const ApplicabilityCheck second : get_enum_values<ApplicabilityCheck>()) {
      if (second <= first) continue;
      // Any include tag lifts the exclusion of preview tests.
      const bool can_both_fail = first != ApplicabilityCheck::IncludeTag || second != ApplicabilityCheck::Preview;
      coverage.pairs.push_back(
          {get_name(first), get_name(second), get_count(pair_counts_, {first, second}), can_both_fail});
    }
  }
  for (const auto& [name, check] : enforcement_switches) {
    coverage.switches.push_back(
        {name, get_count(switch_counts_, {name, true}), get_count(switch_counts_, {name, false})});
  }
  return coverage;
}

Strings Coverage::find_gaps(Operation operation, SchemaVersion version) const {
  if (operation == Operation::Merge) return {};
  Strings gaps = operation == Operation::Xml ? list_xml_features() : list_plan_features(version);
  std::erase_if(gaps, [&](const std::string& feature) { return reached_features_.contains(feature); });
  return gaps;
}

bool Coverage::has_reached(ApplicabilityCheck check) const {
  return reached_features_.contains(format_check_feature(check));
}

}  // namespace conform
