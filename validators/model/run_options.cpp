#include "validators/model/run_options.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

bool is_exclusion(SelectorName name) { return get_name(name).starts_with("Exclude"); }

bool is_pack_test_pattern(std::string_view pattern) {
  const std::optional<std::string_view> rest = strip_prefix_ignore_case(pattern, "MP.");
  return rest && rest->contains('.');
}

}  // namespace

std::vector<std::string_view> get_effective_values(SelectorName name, const Config& config, const Invocation& command) {
  std::vector<std::string_view> values;
  if (is_exclusion(name) || command.selectors(name).empty()) {
    std::ranges::copy_if(config.selectors(name), std::back_inserter(values),
                         [](std::string_view value) { return !value.empty(); });
  }
  values.append_range(command.selectors(name));
  return values;
}

RunFacts compute_run_facts(const Config& config, const std::optional<Invocation>& command,
                           const TenantContext& context) {
  const Invocation invocation = command.value_or(Invocation{});
  const auto get_switch_state = [&](bool is_present) { return command ? to_tribool(is_present) : Tribool::Unknown; };
  RunFacts run;
  for (const SelectorName name : get_enum_values<SelectorName>()) {
    TestSelector& selector = run.selectors(name);
    const bool is_replaced = !is_exclusion(name) && !invocation.selectors(name).empty();
    selector.complete = command && (is_replaced || !config.selectors(name).is_invalid());
    if (!command && !is_exclusion(name)) continue;
    for (const std::string_view value : get_effective_values(name, config, invocation)) selector.patterns.add(value);
  }
  run.skips_unlisted = config.default_action.is_invalid()
                           ? Tribool::Unknown
                           : to_tribool(equals_ignore_case(*config.default_action, "Skip"));
  run.include_preview = config.include_preview | get_switch_state(invocation.include_preview);
  run.include_long_running = config.include_long_running | get_switch_state(invocation.include_long_running);
  run.include_prerequisites = config.include_prerequisites | get_switch_state(invocation.include_prerequisites);
  run.test_id_selects_pack =
      get_switch_state(std::ranges::any_of(invocation.selectors(SelectorName::TestId), is_pack_test_pattern));
  run.dry_run = get_switch_state(invocation.dry_run);
  run.has_pester_filter = get_switch_state(invocation.has_pester_configuration);
  run.enforce = config.enforce;
  run.context = context;
  return run;
}

std::array<DefaultExclusion, 3> get_default_exclusions(const RunFacts& run) {
  return {{{"Preview", run.excludes_preview()},
           {"LongRunning", run.excludes_long_running()},
           {"AD", ~run.is_connected(active_directory)}}};
}

}  // namespace conform
