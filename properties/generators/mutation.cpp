#include "properties/generators/mutation.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/reference/planner.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using enum SelectorName;
using enum MutationKind;

/// Expands the placeholders in `text`: `$` is the test's ID, `^` is the ID in lowercase, and `<` is the ID without its
/// last character.
std::string expand_placeholders(std::string_view text, const TestSpec& test) {
  std::string expanded;
  for (const char character : text) {
    expanded += character == '$'   ? test.id
                : character == '^' ? fold_case(test.id)
                : character == '<' ? test.id.substr(0, test.id.size() - 1)
                                   : std::string(1, character);
  }
  return expanded;
}

void append_unique(Strings& target, const Strings& values, const TestSpec& test) {
  for (const std::string& value : values) {
    if (!std::ranges::contains(target, expand_placeholders(value, test)))
      target.push_back(expand_placeholders(value, test));
  }
}

SettingSpec& find_or_add_setting(Scenario& scenario, const std::string& id) {
  for (SettingSpec& setting : scenario.config.settings) {
    if (equals_ignore_case(setting.id, id)) return setting;
  }
  return scenario.config.settings.emplace_back(SettingSpec{id});
}

/// Returns an edit that applies `first` and then `second`.
ScenarioEdit operator+(const ScenarioEdit& first, const ScenarioEdit& second) {
  return [=](Scenario& scenario, TestSpec& test) {
    first(scenario, test);
    second(scenario, test);
  };
}

template <class T>
ScenarioEdit set_member(T TestSpec::* member, const std::type_identity_t<T>& value) {
  return [=](Scenario&, TestSpec& test) { test.*member = value; };
}

template <class T>
ScenarioEdit set_member(T ContextSpec::* member, const std::type_identity_t<T>& value) {
  return [=](Scenario& scenario, TestSpec&) { scenario.context.*member = value; };
}

ScenarioEdit set_member(bool ConfigSpec::* flag) {
  return [=](Scenario& scenario, TestSpec&) { scenario.config.*flag = true; };
}

ScenarioEdit append_values(Strings TestSpec::* member, const Strings& values) {
  return [=](Scenario&, TestSpec& test) { append_unique(test.*member, values, test); };
}

ScenarioEdit add_selectors(SelectorName name, const Strings& patterns) {
  return [=](Scenario& scenario, TestSpec& test) { append_unique(scenario.config.selectors(name), patterns, test); };
}

ScenarioEdit set_enforcement(Tribool Enforcement::* check, bool is_enforced) {
  return [=](Scenario& scenario, TestSpec&) { scenario.config.enforce.*check = to_tribool(is_enforced); };
}

ScenarioEdit set_enabled(const std::string& id, bool enabled) {
  return [=](Scenario& scenario, TestSpec& test) {
    find_or_add_setting(scenario, expand_placeholders(id, test)).enabled = enabled;
  };
}

ScenarioEdit override_severity(const std::string& severity) {
  return [=](Scenario& scenario, TestSpec& test) { find_or_add_setting(scenario, test.id).severity = severity; };
}

ScenarioEdit set_parameter(const std::string& name, const std::variant<std::int64_t, std::string>& value) {
  return [=](Scenario& scenario, TestSpec& test) {
    test.parameters = {{"MaxDays", true, 1, 365}, {"Group", false}};
    find_or_add_setting(scenario, test.id).parameters[name] = value;
  };
}

ScenarioEdit assign_pack(PackStatus status) {
  return [=](Scenario& scenario, TestSpec& test) {
    test.pack = "example." + fold_case(get_name(status));
    if (!std::ranges::contains(scenario.packs, test.pack, &PackSpec::id))
      scenario.packs.push_back({test.pack, "", status});
  };
}

ScenarioEdit add_tags(const Strings& tags) { return append_values(&TestSpec::tags, tags); }
ScenarioEdit require_services(const Strings& services) { return append_values(&TestSpec::services, services); }
ScenarioEdit require_licenses(const Strings& plans) { return set_member(&TestSpec::licenses, plans); }
ScenarioEdit make_family() { return set_member(&TestSpec::is_family, true); }

class MutationList {
 public:
  void add(ApplicabilityCheck check, MutationKind kind, std::initializer_list<ScenarioEdit> edits) {
    const ScenarioEdit keep_valid = [](Scenario&, TestSpec& test) { remove_repeated_product(test); };
    for (const ScenarioEdit& edit : edits) mutations.push_back({check, kind, edit + keep_valid});
  }

  std::vector<Mutation> mutations;
};

void add_file_mutations(MutationList& list) {
  for (const PackStatus status :
       {PackStatus::Unavailable, PackStatus::Blocked, PackStatus::NotAllowed, PackStatus::Failed}) {
    list.add(ApplicabilityCheck::Pack, Failing, {assign_pack(status)});
  }
  list.add(ApplicabilityCheck::Pack, Passing, {assign_pack(PackStatus::Ready)});
  for (const ReasonCode code : get_enum_values<ReasonCode>()) {
    if (get_reason_info(code).check == 1)
      list.add(ApplicabilityCheck::File, Failing, {set_member(&TestSpec::file_error, code)});
  }
}

void add_id_mutations(MutationList& list) {
  list.add(ApplicabilityCheck::Disabled, Failing,
           {set_enabled("$", false), set_enabled("ORG.90", true) + set_enabled("$", false)});
  list.add(ApplicabilityCheck::Disabled, Passing,
           {override_severity("Low"), set_enabled("$0", false), make_family() + set_enabled("$.a", false)});
  list.add(ApplicabilityCheck::Disabled, Unspecified, {set_enabled("^", false)});
  list.add(ApplicabilityCheck::Disabled, Toggle, {set_enabled("$", true), make_family()});

  const ScenarioEdit skip_unlisted = set_member(&ConfigSpec::skips_unlisted);
  list.add(ApplicabilityCheck::Unlisted, Failing,
           {skip_unlisted, skip_unlisted + override_severity("Low"), skip_unlisted + set_enabled("$0", true),
            skip_unlisted + set_enabled("$.a", true)});
  list.add(ApplicabilityCheck::Unlisted, Passing,
           {skip_unlisted + set_enabled("$", true), skip_unlisted + make_family() + set_enabled("$.a", true)});

  const auto exclude_ids = [](const Strings& patterns) { return add_selectors(ExcludeTestId, patterns); };
  list.add(ApplicabilityCheck::ExcludedId, Failing,
           {exclude_ids({"$"}), exclude_ids({"<*"}), exclude_ids({"*$"}), exclude_ids({"ORG.90", "$"})});
  list.add(ApplicabilityCheck::ExcludedId, Passing,
           {exclude_ids({"<"}), exclude_ids({"$0"}), exclude_ids({"$0*", "RG.*"}), exclude_ids({"ORG-*"}),
            make_family() + exclude_ids({"$.a"})});
  list.add(ApplicabilityCheck::ExcludedId, Unspecified, {exclude_ids({"^"}), make_family() + exclude_ids({"$.*"})});

  const auto include_ids = [](const Strings& patterns) { return add_selectors(TestId, patterns); };
  list.add(ApplicabilityCheck::TestId, Failing,
           {include_ids({"ORG.90"}), include_ids({"<"}), include_ids({"$0"}), include_ids({"RG.*", "ORG-*"})});
  list.add(ApplicabilityCheck::TestId, Passing,
           {include_ids({"ORG.90", "$"}), include_ids({"*"}), make_family() + include_ids({"$.a"})});
  list.add(ApplicabilityCheck::TestId, Unspecified, {include_ids({"^"}), make_family() + include_ids({"$.*"})});
  list.add(ApplicabilityCheck::TestId, Toggle,
           {include_ids({"$"}), include_ids({"$*"}), include_ids({"<*", "ORG.90"}), include_ids({"<*", "$"})});
}

void add_excluded_product_mutations(MutationList& list) {
  const auto set_product = [](const std::string& key) { return set_member(&TestSpec::product, key); };
  const ScenarioEdit exclude_products = add_selectors(ExcludeProduct, {"purview", "intune", "git*"});
  list.add(ApplicabilityCheck::ExcludedProduct, Failing,
           {exclude_products + set_product("intune"), exclude_products + set_product("gitea"),
            exclude_products + set_product("teams") + append_values(&TestSpec::related_products, {"ad", "intune"})});
  list.add(ApplicabilityCheck::ExcludedProduct, Passing,
           {exclude_products + set_product("intune-suite"), exclude_products + set_product("tune"),
            exclude_products + set_product(""), add_selectors(ExcludeProduct, {"*"}) + set_product("")});
}

void add_attribute_mutations(MutationList& list) {
  struct SelectableAttribute {
    SelectorName selector;
    std::string TestSpec::* member;
    std::string selected_value, other_value;
  };
  const ScenarioEdit select_entra = add_selectors(Product, {"entra"}) + set_member(&TestSpec::product, "entra");
  for (const SelectableAttribute& attribute : {SelectableAttribute{Product, &TestSpec::product, "entra", "teams"},
                                               {Feature, &TestSpec::feature, "sharing", "meetings"},
                                               {Area, &TestSpec::area, "devices", "authentication"},
                                               {Severity, &TestSpec::severity, "High", "Medium"},
                                               {Suite, &TestSpec::suite, "Custom", "Lab"}}) {
    const ScenarioEdit mismatch = add_selectors(attribute.selector, {attribute.selected_value}) +
                                  set_member(attribute.member, attribute.other_value);
    list.add(ApplicabilityCheck::Attributes, Failing, {mismatch, select_entra + mismatch});
    if (attribute.selector != Suite)
      list.add(ApplicabilityCheck::Attributes, Failing, {mismatch + set_member(attribute.member, "")});
    // Severity is a closed list, so it has no near misses.
    if (attribute.selector != Severity) {
      list.add(ApplicabilityCheck::Attributes, Failing,
               {mismatch + set_member(attribute.member, attribute.selected_value + "-2"),
                mismatch + set_member(attribute.member, "non-" + attribute.selected_value),
                mismatch + set_member(attribute.member, attribute.selected_value.substr(0, 4))});
    }
    list.add(ApplicabilityCheck::Attributes, Passing,
             {mismatch + add_selectors(attribute.selector, {attribute.other_value})});
  }
  list.add(
      ApplicabilityCheck::Attributes, Unspecified,
      {select_entra + set_member(&TestSpec::product, "teams") + append_values(&TestSpec::related_products, {"entra"}),
       add_selectors(Severity, {"Low"}) + set_member(&TestSpec::severity, "High") + override_severity("Low"),
       add_selectors(Area, {"DEV*"}) + set_member(&TestSpec::area, "devices")});
  list.add(ApplicabilityCheck::Attributes, Toggle, {select_entra});
}

void add_tag_mutations(MutationList& list) {
  const auto include_tags = [](const Strings& tags) { return add_selectors(Tag, tags); };
  list.add(ApplicabilityCheck::IncludeTag, Failing,
           {include_tags({"Wanted"}), include_tags({"Wanted"}) + add_tags({"Unwanted", "Wanted2", "Want"})});
  list.add(ApplicabilityCheck::IncludeTag, Passing,
           {include_tags({"Nightly", "Prüfung"}) + add_tags({"Hygiene", "Prüfung"})});
  list.add(ApplicabilityCheck::IncludeTag, Unspecified,
           {include_tags({"prüfung"}) + add_tags({"PRÜFUNG"}), include_tags({"Hyg?en[a-e]"}) + add_tags({"Hygiene"})});
  const ScenarioEdit select_by_tag = include_tags({"Wanted"}) + add_tags({"Wanted"});
  list.add(ApplicabilityCheck::IncludeTag, Toggle,
           {select_by_tag, select_by_tag + include_tags({"LongRunning"}), select_by_tag + include_tags({"CAWhatIf"})});

  const ScenarioEdit connect_active_directory = [](Scenario& scenario, TestSpec& test) {
    append_unique(scenario.context.connected_services, {std::string(active_directory)}, test);
  };
  list.add(ApplicabilityCheck::OptIn, Failing,
           {require_services({"ActiveDirectory"}), require_services({"Graph", "ActiveDirectory"})});
  list.add(ApplicabilityCheck::OptIn, Passing, {require_services({"ActiveDirectory"}) + connect_active_directory});
  list.add(ApplicabilityCheck::Preview, Failing, {set_member(&TestSpec::lifecycle, Lifecycle::Preview)});
  list.add(ApplicabilityCheck::Preview, Passing, {set_member(&TestSpec::lifecycle, Lifecycle::Deprecated)});
  list.add(ApplicabilityCheck::Preview, Toggle, {set_member(&ConfigSpec::include_preview)});
  list.add(ApplicabilityCheck::LongRunning, Failing, {set_member(&TestSpec::long_running, true)});
  list.add(ApplicabilityCheck::LongRunning, Toggle, {set_member(&ConfigSpec::include_long_running)});

  const auto exclude_tags = [](const Strings& tags) { return add_selectors(ExcludeTag, tags); };
  list.add(
      ApplicabilityCheck::ExcludedTag, Failing,
      {exclude_tags({"Noisy"}) + add_tags({"Noisy"}), exclude_tags({"Slow", "夜間"}) + add_tags({"Hygiene", "夜間"})});
  list.add(ApplicabilityCheck::ExcludedTag, Passing,
           {exclude_tags({"Noisy"}) + add_tags({"Noisy2", "Not-Noisy", "Nois"}),
            exclude_tags({"v1.0"}) + add_tags({"v1-0"})});
  list.add(ApplicabilityCheck::ExcludedTag, Unspecified,
           {exclude_tags({"NOISY"}) + add_tags({"Noisy"}), exclude_tags({"Noi*"}) + add_tags({"Noisy"})});
  list.add(ApplicabilityCheck::ExcludedTag, Toggle, {exclude_tags({"Slow"})});
}

void add_context_mutations(MutationList& list) {
  const auto require_platforms = [](const Strings& platforms) { return set_member(&TestSpec::platforms, platforms); };
  const auto set_platform = [](const std::string& platform) { return set_member(&ContextSpec::platform, platform); };
  list.add(ApplicabilityCheck::Platform, Failing,
           {require_platforms({"Windows"}), require_platforms({"Windows", "MacOS"}),
            require_platforms({"Linux"}) + set_platform("Windows")});
  list.add(ApplicabilityCheck::Platform, Passing,
           {require_platforms({"Linux"}), require_platforms({"Windows", "Linux"}),
            require_platforms({"MacOS"}) + set_platform("MacOS")});

  const auto require_tenant_types = [](const Strings& types) { return set_member(&TestSpec::tenant_types, types); };
  const auto set_tenant_type = [](const std::string& name) { return set_member(&ContextSpec::tenant_type, name); };
  const ScenarioEdit enforce_tenant_type = set_enforcement(&Enforcement::tenant_type, true);
  list.add(ApplicabilityCheck::TenantType, Failing,
           {enforce_tenant_type + require_tenant_types({"External"}),
            enforce_tenant_type + require_tenant_types({"Workforce"}) + set_tenant_type("External")});
  list.add(ApplicabilityCheck::TenantType, Passing,
           {enforce_tenant_type + require_tenant_types({"External", "Workforce"}),
            enforce_tenant_type + require_tenant_types({"External"}) + set_tenant_type("External")});
  // Only an External tenant shows that the check is off, because Maester 3.1 always applies it in a Workforce tenant.
  list.add(ApplicabilityCheck::TenantType, Passing,
           {require_tenant_types({"Workforce"}) + set_tenant_type("External")});
  list.add(ApplicabilityCheck::TenantType, Unspecified, {enforce_tenant_type + set_tenant_type("External")});
  list.add(ApplicabilityCheck::TenantType, Toggle,
           {enforce_tenant_type, set_enforcement(&Enforcement::tenant_type, false), set_tenant_type("Unknown")});

  const auto require_clouds = [](const Strings& clouds) { return set_member(&TestSpec::clouds, clouds); };
  const auto set_cloud = [](const std::string& name) { return set_member(&ContextSpec::cloud, name); };
  const ScenarioEdit enforce_cloud = set_enforcement(&Enforcement::cloud, true);
  list.add(ApplicabilityCheck::Cloud, Failing,
           {enforce_cloud + require_clouds({"GCCHigh", "DoD"}),
            enforce_cloud + require_clouds({"GCCHigh"}) + set_cloud("GCC"),
            enforce_cloud + require_clouds({"Commercial"}) + set_cloud("GCC"),
            enforce_cloud + require_clouds({"GCC"}) + set_cloud("GCCHigh")});
  list.add(ApplicabilityCheck::Cloud, Passing,
           {enforce_cloud + require_clouds({"GCC", "Commercial"}), enforce_cloud + set_cloud("China")});
  list.add(ApplicabilityCheck::Cloud, Toggle,
           {enforce_cloud, set_enforcement(&Enforcement::cloud, false), set_cloud("Unknown")});
}

void add_requirement_mutations(MutationList& list) {
  list.add(ApplicabilityCheck::UnregisteredService, Failing,
           {require_services({"Fax"}), require_services({"Graph", "Fax"}), require_services({"Graph2"}),
            require_services({"Grap"})});
  list.add(ApplicabilityCheck::Service, Failing,
           {require_services({"Teams"}), require_services({"Graph", "SecurityCompliance"}),
            require_services({"SharePointOnline", "Graph"}),
            require_services({"Graph"}) + set_member(&ContextSpec::connected_services, {"ExchangeOnline"})});
  list.add(ApplicabilityCheck::Service, Passing, {require_services({"Graph", "ExchangeOnline"})});
  list.add(ApplicabilityCheck::Service, Toggle, {set_enforcement(&Enforcement::service, false)});

  list.add(ApplicabilityCheck::License, Failing,
           {require_licenses({"ATP_ENTERPRISE"}), require_licenses({"EXCHANGE_DLP", "AAD_PREMIUM_P2"}),
            require_licenses({"INTUNE_A"}) + set_member(&ContextSpec::licenses, Strings()),
            require_licenses({"AAD_PREMIUM&EXCHANGE_DLP"})});
  // Near misses of the tenant's plans. None is a real plan, which Maester could also match through its license table.
  for (const char* plan : {"INTUNE", "PREMIUM", "D_PREM", "INTUNE_A2", "NON_AAD_PREMIUM"})
    list.add(ApplicabilityCheck::License, Failing, {require_licenses({plan})});
  list.add(ApplicabilityCheck::License, Passing,
           {require_licenses({"INTUNE_A"}), require_licenses({"EXCHANGE_DLP", "AAD_PREMIUM"}),
            require_licenses({"INTUNE_A", "EXCHANGE_DLP"})});
  list.add(ApplicabilityCheck::License, Unspecified, {require_licenses({"AAD_PREMIUM&INTUNE_A"})});
  list.add(ApplicabilityCheck::License, Toggle,
           {set_enforcement(&Enforcement::license, false), set_member(&ContextSpec::licenses, std::nullopt)});

  list.add(ApplicabilityCheck::Parameters, Failing,
           {set_parameter("MaxDays", 366), set_parameter("MaxDays", 0), set_parameter("MaxDays", "soon"),
            set_parameter("Colour", "red")});
  list.add(ApplicabilityCheck::Parameters, Passing,
           {set_parameter("MaxDays", 1), set_parameter("MaxDays", 365), set_parameter("Group", "Zürich")});
}

void match_attribute_selectors(Scenario& scenario, TestSpec& test) {
  for (const auto& [name, member] : {std::pair(Product, &TestSpec::product),
                                     {Feature, &TestSpec::feature},
                                     {Area, &TestSpec::area},
                                     {Severity, &TestSpec::severity},
                                     {Suite, &TestSpec::suite}}) {
    const Strings& patterns = scenario.config.selectors(name);
    const auto literal =
        std::ranges::find_if(patterns, [](const std::string& pattern) { return !pattern.ends_with('*'); });
    if (literal != patterns.end()) test.*member = *literal;
  }
  remove_repeated_product(test);
  if (const Strings& steps = scenario.config.selectors(Step); !steps.empty() && !steps[0].contains('*'))
    test.steps = {steps[0]};
}

}  // namespace

const std::vector<Mutation>& get_all_mutations() {
  static const std::vector<Mutation> mutations = [] {
    MutationList list;
    for (const auto add_mutations :
         {add_file_mutations, add_id_mutations, add_excluded_product_mutations, add_attribute_mutations,
          add_tag_mutations, add_context_mutations, add_requirement_mutations})
      add_mutations(list);
    return list.mutations;
  }();
  return mutations;
}

std::vector<const Mutation*> get_failing_mutations(ApplicabilityCheck check) {
  std::vector<const Mutation*> mutations;
  for (const Mutation& mutation : get_all_mutations()) {
    if (mutation.check == check && mutation.kind == Failing) mutations.push_back(&mutation);
  }
  return mutations;
}

Scenario make_base_scenario() {
  return {
      .context = {.connected_services = {"Graph", "ExchangeOnline"}, .licenses = Strings{"AAD_PREMIUM", "INTUNE_A"}}};
}

std::vector<CheckResults> evaluate_checks(const Scenario& scenario) {
  const DryRunPlanner planner(scenario);
  std::vector<CheckResults> results;
  results.reserve(scenario.tests.size());
  for (const TestSpec& test : scenario.tests) results.push_back(planner.decide_test(test).check_results);
  return results;
}

void remove_repeated_product(TestSpec& test) {
  std::erase_if(test.related_products, [&](const std::string& key) { return equals_ignore_case(key, test.product); });
}

void remove_tests(Scenario& scenario, const std::function<bool(const TestSpec&)>& predicate) {
  std::erase_if(scenario.tests, predicate);
  std::erase_if(scenario.packs,
                [&](const PackSpec& pack) { return !std::ranges::contains(scenario.tests, pack.id, &TestSpec::pack); });
}

void repair_check(ApplicabilityCheck check, Scenario& scenario, TestSpec& test) {
  SelectorMap<Strings>& selectors = scenario.config.selectors;
  switch (check) {
    case ApplicabilityCheck::Pack:
      test.pack.clear();
      break;
    case ApplicabilityCheck::File:
      test.file_error.reset();
      break;
    case ApplicabilityCheck::Disabled:
    case ApplicabilityCheck::Unlisted:
      set_enabled("$", true)(scenario, test);
      break;
    case ApplicabilityCheck::ExcludedId:
      selectors(ExcludeTestId).clear();
      break;
    case ApplicabilityCheck::ExcludedProduct:
      selectors(ExcludeProduct).clear();
      break;
    case ApplicabilityCheck::TestId:
      add_selectors(TestId, {"*$"})(scenario, test);
      break;
    case ApplicabilityCheck::Attributes:
      match_attribute_selectors(scenario, test);
      break;
    case ApplicabilityCheck::IncludeTag:
      (add_selectors(Tag, {"Chosen"}) + add_tags({"Chosen"}))(scenario, test);
      break;
    case ApplicabilityCheck::Preview:
      test.lifecycle = Lifecycle::Stable;
      break;
    case ApplicabilityCheck::LongRunning:
      test.long_running = false;
      break;
    case ApplicabilityCheck::ExcludedTag:
      selectors(ExcludeTag).clear();
      break;
    case ApplicabilityCheck::Platform:
      test.platforms.push_back(scenario.context.platform);
      break;
    case ApplicabilityCheck::TenantType:
      test.tenant_types.push_back(scenario.context.tenant_type);
      break;
    case ApplicabilityCheck::Cloud:
      test.clouds.push_back(scenario.context.cloud);
      break;
    case ApplicabilityCheck::OptIn:
    case ApplicabilityCheck::UnregisteredService:
    case ApplicabilityCheck::Service:
      test.services.clear();
      break;
    case ApplicabilityCheck::License:
      test.licenses.clear();
      break;
    case ApplicabilityCheck::Parameters:
      find_or_add_setting(scenario, test.id).parameters.clear();
      break;
    case ApplicabilityCheck::DryRun:
      break;
  }
}

}  // namespace conform
