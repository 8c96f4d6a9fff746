#include "properties/generators/shrink.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "properties/generators/mutation.hpp"

namespace conform {
namespace {

using Simplification = std::function<void(Scenario&)>;
using TestSimplification = std::function<void(TestSpec&)>;
/// Tries to remove the elements from index `begin` up to `end`, and returns true if the case still fails.
using RangeRemoval = std::function<bool(std::size_t begin, std::size_t end)>;

/// A list that is longer than this is shrunk in chunks of several elements, except at its end.
constexpr std::size_t max_chunk_count = 16;

CaseSpec simplify_all_parts(CaseSpec spec, const Simplification& simplify) {
  for (Scenario& scenario : spec.scenarios) simplify(scenario);
  if (spec.unsplit_scenario) simplify(*spec.unsplit_scenario);
  return spec;
}

/// Ignores the part of the range that is beyond the end of `items`.
void erase_range(auto& items, std::size_t begin, std::size_t end) {
  const auto get_iterator = [&](std::size_t index) {
    return items.begin() + static_cast<std::ptrdiff_t>(std::min(index, items.size()));
  };
  items.erase(get_iterator(begin), get_iterator(end));
}

/// Removes ever smaller chunks of a sequence of `size` elements, from its end to its start. If there are more than
/// `chunk_limit` chunks, it stops at the first that must stay, which is a binary search for the shortest failing
/// prefix.
void remove_chunks(std::size_t size, std::size_t chunk_limit, const RangeRemoval& try_remove) {
  for (std::size_t chunk_size = size; chunk_size > 0; chunk_size = std::min(chunk_size, size) / 2) {
    for (std::size_t end = size; end > 0;) {
      const std::size_t begin = end - std::min(chunk_size, end);
      if (try_remove(begin, end)) {
        size -= end - begin;
      } else if (size > chunk_limit * chunk_size) {
        break;
      }
      end = begin;
    }
  }
}

class Shrinker {
 public:
  Shrinker(CaseSpec spec, const std::function<bool(const CaseSpec&)>& still_fails)
      : spec_(std::move(spec)), still_fails_(still_fails) {}

  void run() {
    // Long texts make every request slow, so they go first unless the failure needs them.
    try_in_all_parts([](Scenario& scenario) {
      for (TestSpec& test : scenario.tests) {
        test.title = "A check";
        test.reason_suffix.clear();
        test.sentence_count = 1;
      }
    });
    do {
      has_changed_ = false;
      remove_parts();
      remove_tests_by_id();
      simplify_scenarios();
      const Strings ids = collect_test_ids(spec_);
      if (ids.size() > max_chunk_count) {
        reset_attributes([](const TestSpec&) { return true; });
        continue;
      }
      for (const std::string& id : ids) simplify_test(id);
    } while (has_changed_);
  }

 private:
  using TestFilter = std::function<bool(const TestSpec&)>;

  bool try_candidate(CaseSpec candidate) {
    if (remaining_attempt_count_ == 0 || candidate.scenarios == spec_.scenarios) return false;
    --remaining_attempt_count_;
    if (!still_fails_(candidate)) return false;
    spec_ = std::move(candidate);
    has_changed_ = true;
    return true;
  }

  bool try_in_all_parts(const Simplification& simplify) { return try_candidate(simplify_all_parts(spec_, simplify)); }

  bool try_in_part(std::size_t part_index, const Simplification& simplify) {
    CaseSpec candidate = spec_;
    simplify(candidate.scenarios[part_index]);
    return try_candidate(std::move(candidate));
  }

  static Simplification apply_to_tests(const TestFilter& filter, const TestSimplification& simplify) {
    return [=](Scenario& scenario) {
      for (TestSpec& test : scenario.tests) {
        if (filter(test)) simplify(test);
      }
    };
  }

  void remove_parts() {
    remove_chunks(spec_.scenarios.size(), max_chunk_count, [&](std::size_t begin, std::size_t end) {
      CaseSpec candidate = spec_;
      erase_range(candidate.scenarios, begin, end);
      return !candidate.scenarios.empty() && try_candidate(std::move(candidate));
    });
  }

  void remove_tests_by_id() {
    Strings ids = collect_test_ids(spec_);
    remove_chunks(ids.size(), max_chunk_count, [&](std::size_t begin, std::size_t end) {
      const std::set<std::string> removed_ids(std::from_range, std::span(ids).subspan(begin, end - begin));
      const bool is_removed = try_in_all_parts([&](Scenario& scenario) {
        remove_tests(scenario, [&](const TestSpec& test) { return removed_ids.contains(test.id); });
      });
      if (is_removed) erase_range(ids, begin, end);
      return is_removed;
    });
  }

  /// Shrinks the list that `get_list` returns, in each part.
  void shrink_list_of_parts(auto get_list) {
    for (std::size_t i = 0; i < spec_.scenarios.size(); ++i) {
      remove_chunks(get_list(spec_.scenarios[i]).size(), max_chunk_count, [&](std::size_t begin, std::size_t end) {
        return try_in_part(i, [&](Scenario& scenario) { erase_range(get_list(scenario), begin, end); });
      });
    }
  }

  void simplify_scenarios() {
    const Scenario defaults = make_base_scenario();
    try_in_all_parts([](Scenario& scenario) {
      scenario.config = {.run_id = scenario.config.run_id, .omits_defaults = scenario.config.omits_defaults};
    });
    try_in_all_parts([&](Scenario& scenario) { scenario.context = defaults.context; });
    try_in_all_parts([](Scenario& scenario) { scenario.config.run_id.clear(); });
    try_in_all_parts([](Scenario& scenario) { scenario.has_previous = false; });
    try_in_all_parts([](Scenario& scenario) { remove_tests(scenario, [](const TestSpec&) { return false; }); });
    try_in_all_parts([](Scenario& scenario) {
      scenario.version = SchemaVersion::V2_1;
      scenario.steps.clear();
      scenario.goals.clear();
      scenario.config.selectors(SelectorName::Step).clear();
      scenario.config.include_prerequisites = false;
      for (TestSpec& test : scenario.tests) test.steps.clear();
    });
    for (const SelectorName name : get_enum_values<SelectorName>()) {
      shrink_list_of_parts([=](Scenario& scenario) -> Strings& { return scenario.config.selectors(name); });
      shrink_list_of_parts([=](Scenario& scenario) -> Strings& { return scenario.command.selectors(name); });
    }
    shrink_list_of_parts([](Scenario& scenario) -> auto& { return scenario.config.settings; });
    if (spec_.operation != Operation::Plan) return;
    // Shrinking the default list would alternate with resetting the context.
    if (spec_.scenarios[0].context.licenses.value_or(Strings()).size() > defaults.context.licenses->size())
      shrink_list_of_parts([](Scenario& scenario) -> Strings& { return *scenario.context.licenses; });
    for (const auto flag : {&ConfigSpec::skips_unlisted, &ConfigSpec::include_preview,
                            &ConfigSpec::include_long_running, &ConfigSpec::include_prerequisites})
      try_in_all_parts([&](Scenario& scenario) { scenario.config.*flag = false; });
    for (const auto& enforce_switch : enforcement_switches) {
      try_in_all_parts([&](Scenario& scenario) {
        scenario.config.enforce.*enforce_switch.second = defaults.config.enforce.*enforce_switch.second;
      });
    }
  }

  void reset_attributes(const TestFilter& filter) {
    const TestSpec defaults{"", "A check"};
    try_in_all_parts(apply_to_tests(filter, [&](TestSpec& test) {
      test = {.id = test.id,
              .title = defaults.title,
              .format = test.format,
              .behavior = test.behavior,
              .is_family = test.is_family,
              .source_behavior = test.source_behavior,
              .instances = test.instances};
    }));
    const auto reset_members = [&](auto... members) {
      (try_in_all_parts(apply_to_tests(filter, [&](TestSpec& test) { test.*members = defaults.*members; })), ...);
    };
    using T = TestSpec;
    reset_members(&T::is_family, &T::file_error, &T::pack, &T::behavior, &T::title, &T::reason_suffix,
                  &T::sentence_count, &T::suite, &T::product, &T::feature, &T::area, &T::severity, &T::related_products,
                  &T::services, &T::platforms, &T::tenant_types, &T::clouds, &T::lifecycle, &T::long_running,
                  &T::parameters);
  }

  void simplify_test(const std::string& id) {
    const TestFilter has_id = [&](const TestSpec& test) { return test.id == id; };
    // Removes one occurrence from one part.
    for (std::size_t i = 0; i < spec_.scenarios.size(); ++i) {
      try_in_part(i, [&](Scenario& scenario) {
        const auto match = std::ranges::find_if(scenario.tests, has_id);
        if (match != scenario.tests.end()) scenario.tests.erase(match);
      });
    }
    reset_attributes(has_id);
    const auto shrink_lists = [&](auto... members) { (shrink_list_of_test(has_id, members), ...); };
    using T = TestSpec;
    shrink_lists(&T::instances, &T::tags, &T::licenses, &T::diagnostics, &T::steps);
    for (const auto member : {&T::title, &T::reason_suffix}) truncate_text_of_test(has_id, member);
    remove_chunks(find_maximum(has_id, [](const TestSpec& test) { return test.sentence_count - 1; }), 0,
                  [&](std::size_t begin, std::size_t) {
                    return try_in_all_parts(apply_to_tests(
                        has_id, [&](TestSpec& test) { test.sentence_count = static_cast<int>(begin) + 1; }));
                  });
  }

  std::size_t find_maximum(const TestFilter& filter, auto get_size) const {
    std::size_t maximum = 0;
    for (const Scenario& scenario : spec_.scenarios) {
      for (const TestSpec& test : scenario.tests) {
        if (filter(test)) maximum = std::max(maximum, static_cast<std::size_t>(get_size(test)));
      }
    }
    return maximum;
  }

  void shrink_list_of_test(const TestFilter& filter, auto member) {
    const auto get_size = [&](const TestSpec& test) { return (test.*member).size(); };
    const auto erase_elements = [&](std::size_t begin, std::size_t end) {
      return apply_to_tests(filter, [=](TestSpec& test) { erase_range(test.*member, begin, end); });
    };
    remove_chunks(find_maximum(filter, get_size), max_chunk_count,
                  [&](std::size_t begin, std::size_t end) { return try_in_all_parts(erase_elements(begin, end)); });
    if (spec_.scenarios.size() == 1 || find_maximum(filter, get_size) > max_chunk_count) return;
    for (std::size_t i = 0; i < spec_.scenarios.size(); ++i) {
      remove_chunks(find_maximum(filter, get_size), max_chunk_count,
                    [&](std::size_t begin, std::size_t end) { return try_in_part(i, erase_elements(begin, end)); });
    }
  }

  /// Finds the shortest prefix of a long text that still fails. Long texts are ASCII, so any prefix is valid UTF-8.
  void truncate_text_of_test(const TestFilter& filter, std::string TestSpec::* member) {
    constexpr std::size_t min_size = 50;
    const std::size_t size = find_maximum(filter, [&](const TestSpec& test) { return (test.*member).size(); });
    remove_chunks(std::max(size, min_size) - min_size, 0, [&](std::size_t begin, std::size_t) {
      return try_in_all_parts(
          apply_to_tests(filter, [&](TestSpec& test) { test.*member = (test.*member).substr(0, min_size + begin); }));
    });
  }

  CaseSpec spec_;
  const std::function<bool(const CaseSpec&)>& still_fails_;
  int remaining_attempt_count_ = 1000;
  bool has_changed_ = false;
};

}  // namespace

void shrink_spec(const CaseSpec& failing_spec, const std::function<bool(const CaseSpec&)>& still_fails) {
  Shrinker(failing_spec, still_fails).run();
}

Strings collect_test_ids(const CaseSpec& spec) {
  Strings ids;
  std::set<std::string> seen_ids;
  for (const Scenario& scenario : spec.scenarios) {
    for (const TestSpec& test : scenario.tests) {
      if (seen_ids.insert(test.id).second) ids.push_back(test.id);
    }
  }
  return ids;
}

CaseSpec keep_tests(const CaseSpec& spec, const Strings& ids) {
  return simplify_all_parts(spec, [&](Scenario& scenario) {
    remove_tests(scenario, [&](const TestSpec& test) { return !std::ranges::contains(ids, test.id); });
  });
}

}  // namespace conform
