#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/result/infer_facts.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

struct GraphCloud {
  std::string_view environment;
  std::string_view cloud;
};
constexpr auto graph_clouds = std::to_array<GraphCloud>(
    {{"Global", "Commercial"}, {"USGov", "GCCHigh"}, {"USGovDoD", "DoD"}, {"China", "China"}});
constexpr auto platforms = std::to_array<std::string_view>({"Windows", "Linux", "MacOS"});

/// A member of TenantContext together with the member that names its source.
struct SourcedField {
  std::string_view key;
  StringField& value;
  Field<FactSource>& source;

  std::string quote_value(std::string_view text) const {
    return quote_or_redact(std::format("/TenantContext/{}", key), text);
  }
  bool is_set() const { return value.is_set() && source.is_set(); }

  void mark_invalid() const {
    value.mark_invalid();
    source.mark_invalid();
  }
};

void check_source(const SourcedField& field, const FindingReporter& reporter) {
  if (!field.is_set() || *field.source == FactSource::Config ||
      *field.source == get_expected_source(field.key, *field.value)) {
    return;
  }
  reporter.report(rule::tenant_context, field.key, "TenantContext.{0} is {1}, which is inconsistent with {0}Source {2}",
                  field.key, field.quote_value(*field.value), get_name(*field.source));
  field.mark_invalid();
}

void check_licenses(Licenses& licenses, const FindingReporter& reporter) {
  if (!licenses.known.is_set() || !licenses.source.is_set()) return;
  const bool has_licenses =
      licenses.plan_names.is_non_empty() || licenses.plan_ids.is_non_empty() || licenses.sku_ids.is_non_empty();
  if (*licenses.known == (*licenses.source == FactSource::Unknown)) {
    reporter.report(rule::tenant_context, "Licenses/State",
                    "TenantContext.Licenses.State is {}, which is inconsistent with Licenses.Source {}",
                    *licenses.known ? "Known" : "Unknown", get_name(*licenses.source));
  } else if (!*licenses.known && has_licenses) {
    reporter.report(rule::tenant_context, "Licenses/State",
                    "TenantContext.Licenses.State is Unknown, but Licenses lists service plans or SKUs");
  } else {
    return;
  }
  licenses = {Presence::Invalid, Presence::Invalid, Presence::Invalid, Presence::Invalid, Presence::Invalid};
}

void check_forced_value(const SourcedField& field, const StringField& configured, const FindingReporter& reporter) {
  if (!field.is_set() || configured.is_invalid()) return;
  const bool is_from_config = *field.source == FactSource::Config;
  if (configured.is_set() && (!equals_ignore_case(*configured, *field.value) || !is_from_config)) {
    reporter.report(rule::forced_fact, field.key,
                    "TenantContext.{0} is {1} with {0}Source {2}; expected {3} with {0}Source Config, because "
                    "MaesterConfig.Environment sets it",
                    field.key, field.quote_value(*field.value), get_name(*field.source),
                    field.quote_value(*configured));
  } else if (!configured.is_set() && is_from_config) {
    reporter.report(rule::forced_fact, field.key,
                    "TenantContext.{0}Source is Config, but MaesterConfig.Environment does not set {0}", field.key);
  } else {
    return;
  }
  field.mark_invalid();
}

void check_forced_licenses(Licenses& licenses, const StringListField& configured, const FindingReporter& reporter) {
  if (!licenses.source.is_set() || !licenses.plan_names.is_set() || configured.is_invalid()) return;
  const bool is_from_config = *licenses.source == FactSource::Config;
  const CaseInsensitiveSet listed_names(licenses.plan_names.begin(), licenses.plan_names.end());
  const auto is_listed = [&](std::string_view plan) { return listed_names.contains(plan); };
  const bool has_same_plans = CaseInsensitiveSet(configured.begin(), configured.end()).size() == listed_names.size() &&
                              std::ranges::all_of(configured, is_listed);
  // An empty list is ambiguous: it means either "no licenses" or "not set".
  if (is_from_config ? configured.is_set() && has_same_plans : !configured.is_non_empty()) return;
  reporter.report(rule::forced_fact, "Licenses",
                  "TenantContext.Licenses, with Source {}, does not match MaesterConfig.Environment.Licenses",
                  get_name(*licenses.source));
  licenses.known.mark_invalid();
  licenses.plan_names.mark_invalid();
}

void check_forced_services(TenantContext& context, const ListField<ServiceState>& configured,
                           const FindingReporter& reporter) {
  CaseInsensitiveMap<Tribool> expected_states;
  for (const ServiceState& service : configured) expected_states.emplace(service.name, service.connected);
  bool all_match = true;
  for (const ServiceState& service : context.services) {
    const auto expected = expected_states.find(service.name);
    if (expected == expected_states.end() || expected->second == Tribool::Unknown ||
        expected->second == service.connected)
      continue;
    reporter.report(
        rule::forced_fact, "Services" + to_pointer_segment(service.name),
        "the service {} is {} in TenantContext.Services, but MaesterConfig.Environment.Services sets it to {}",
        quote_or_redact("/Tests/*/Service/*", service.name), service.connected == Tribool::True,
        expected->second == Tribool::True);
    all_match = false;
  }
  if (!all_match) context.services.mark_invalid();
}

void check_internal_consistency(TenantContext& context, const FindingReporter& reporter) {
  check_source({"TenantType", context.tenant_type, context.tenant_type_source}, reporter);
  check_source({"Cloud", context.cloud, context.cloud_source}, reporter);
  check_licenses(context.licenses, reporter);
  if (context.scopes_are_scalar)
    reporter.report_deviation(rule::departure_bare_list, "Scopes",
                              "TenantContext.Scopes is a scalar instead of an array, as Maester writes a single scope");
}

void check_against_run(const Result& result, const TenantContext& context, const FindingReporter& reporter) {
  const auto compare_with_result = [&](std::string_view key, const StringField& context_value,
                                       const StringField& result_value, bool is_proven) {
    if (!context_value.is_non_empty() || !result_value.is_set() || equals_ignore_case(*context_value, *result_value))
      return;
    reporter.report(rule::tenant_context, key, "TenantContext.{0} differs from the top-level {0}", key)
        .warn_unless(is_proven);
  };
  compare_with_result("TenantId", context.tenant_id, result.tenant_id, true);
  // TenantName and Account are each read at two different times, and redaction can change one copy.
  compare_with_result("TenantName", context.tenant_name, result.tenant_name, false);
  compare_with_result("Account", context.account, result.account, false);
  const auto compare_with_graph = [&](std::string_view key, const StringField& context_value,
                                      const StringField& graph_value) {
    if (!context_value.is_non_empty() || !graph_value.is_non_empty() ||
        equals_ignore_case(*context_value, *graph_value))
      return;
    reporter.report(rule::tenant_context, key, "TenantContext.{0} differs from MgContext.{0}", key).warn_unless(false);
  };
  if (context.tenant_id.equals(*result.tenant_id))
    compare_with_graph("TenantId", context.tenant_id, result.graph_tenant_id);
  compare_with_graph("AuthType", context.auth_type, result.graph_auth_type);
  if (contains(platforms, *context.platform) && contains_ignore_case(platforms, *result.os_platform) &&
      !equals_ignore_case(*context.platform, *result.os_platform) && result.config->platform.is_absent()) {
    reporter.report(rule::tenant_context, "Platform", "TenantContext.Platform is {}, but SystemInfo.OSPlatform is {}",
                    quote_or_redact("/TenantContext/Platform", *context.platform),
                    quote_or_redact("/TenantContext/Platform", *result.os_platform));
  }
  if (!context.cloud_source.equals(FactSource::Detected) && !context.cloud_source.equals(FactSource::Assumed)) return;
  for (const GraphCloud& mapping : graph_clouds) {
    if (!result.graph_environment.equals(mapping.environment) || !context.cloud.is_set() ||
        *context.cloud == mapping.cloud)
      continue;
    reporter.report(rule::tenant_context, "Cloud",
                    "TenantContext.Cloud is {}, but MgContext.Environment is {}; expected {}",
                    quote_or_redact("/TenantContext/Cloud", *context.cloud), mapping.environment, mapping.cloud);
  }
}

void check_services_listed(const Result& result, const std::optional<Invocation>& invocation,
                           const FindingReporter& reporter) {
  // A merged result has the TenantContext of one partition, which may not have included every test.
  if (!result.context.services.is_set() || result.is_merged()) return;
  CaseInsensitiveSet listed_names;
  for (const ServiceState& service : result.context.services) listed_names.insert(service.name);
  std::optional<RunFacts> run;
  // Maester does not probe the services of a test that ExcludeProduct matches, whichever check stopped the test.
  const auto may_be_excluded_by_product = [&](const Row& row) {
    if (row.result.is_set() && *row.result != Outcome::NotRun) return false;
    if (row.reason.equals(ReasonCode::ExcludedByProduct)) return true;
    if (!run) run = infer_run_facts(result, invocation);
    return matches_product(run->selectors(SelectorName::ExcludeProduct),
                           infer_test_facts(row, Enablement::Unknown, {})) != Tribool::False;
  };
  for (const Row& row : result.rows) {
    for (const std::string_view service : row.services) {
      if (row.may_be_rejected() || listed_names.contains(service) || may_be_excluded_by_product(row)) continue;
      listed_names.insert(service);
      reporter.report(rule::tenant_context, "Services", "TenantContext.Services lacks {}, which {} requires",
                      quote_or_redact("/Tests/*/Service/*", service), format_test_id(row.display_id));
    }
  }
}

}  // namespace

void check_tenant_context(Result& result, const RuleContext& rule_context, Findings& findings) {
  const FindingReporter reporter(findings, "/TenantContext");
  TenantContext& context = result.context;
  check_internal_consistency(context, reporter);
  if (result.config.is_set()) {
    check_forced_value({"TenantType", context.tenant_type, context.tenant_type_source}, result.config->tenant_type,
                       reporter);
    check_forced_value({"Cloud", context.cloud, context.cloud_source}, result.config->cloud, reporter);
    check_forced_licenses(context.licenses, result.config->licenses, reporter);
    check_forced_services(context, result.config->services, reporter);
  }
  check_against_run(result, context, reporter);
  check_services_listed(result, rule_context.invocation, reporter);
  for (std::size_t i = 0; i < result.partitions.size(); ++i) {
    const std::string pointer = std::format("/Partitions/{}/TenantContext", i);
    TenantContext partition_context = result.partitions[i].context;
    check_internal_consistency(partition_context, FindingReporter(findings, pointer));
  }
}

}  // namespace conform
