#include "validators/reference/sample_steps.hpp"

#include <array>
#include <cstddef>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/reference/sample_catalog.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// The steps of the first tests. The first step has every other example step as a prerequisite or a conflict.
constexpr auto single_test_steps =
    std::to_array<std::string_view>({"entra.example-enforcement", "entra.example-registration", "entra.example-review",
                                     "entra.example-guests", "entra.example-alerts"});

constexpr std::size_t numbered_step_count = 48;

std::vector<StepSpec> make_example_steps() {
  std::vector<StepSpec> steps{
      {.id = "intune.example-enrollment", .measure = MeasureSpec{"example-enrolled", 95, 19, 20}},
      {.id = "intune.example-compliance",
       .required = {"intune.example-enrollment"},
       .measure = MeasureSpec{"example-compliant", 80, 899, 1000}},
      {.id = "intune.example-kiosks", .measure = MeasureSpec{"example-kiosks", 100, 0, 0}},
      {.id = "intune.example-policies", .only_when = {"license:AAD_PREMIUM&INTUNE_A"}},
      {.id = "entra.example-sync", .only_when = {"hybrid-identity"}},
      {.id = "entra.example-training", .required = {"entra.example-sync"}, .only_when = {"license:AAD_PREMIUM"}}};
  for (const MeasureCode code : {MeasureCode::ServiceNotConnected, MeasureCode::LicenseNotFound,
                                 MeasureCode::PermissionNotGranted, MeasureCode::MeasureError}) {
    const std::string key = "example-" + fold_case(get_name(code));
    steps.push_back({.id = "intune." + key, .measure = MeasureSpec{.key = key, .error = code}});
  }
  for (const std::string_view id : std::span(single_test_steps).subspan(2)) steps.push_back({.id = std::string(id)});
  steps.push_back({.id = std::string(single_test_steps[1]), .measure = MeasureSpec{"example-registered", 100, 8, 8}});

  StepSpec first{.id = std::string(single_test_steps[0]),
                 .required = {std::string(single_test_steps[1])},
                 .required_one_of = {{"intune.example-policies", "intune.example-compliance"}},
                 .conflicts = {"entra.example-defaults"}};
  for (const StepSpec& step : steps) {
    if (!contains(first.required, step.id) && !contains(first.required_one_of[0], step.id))
      first.recommended_first.push_back(step.id);
  }
  // A step that is only a conflict does not bring its prerequisite into scope.
  steps.push_back({.id = "entra.example-legacy"});
  steps.push_back({.id = "entra.example-defaults", .required = {"entra.example-legacy"}});
  steps.push_back(std::move(first));
  return steps;
}

std::string format_numbered_step_id(std::size_t index) {
  return std::format("{}.example-{}", sample::products[index % sample::products.size()].key, index + 1);
}

}  // namespace

void add_sample_steps(Scenario& scenario) {
  scenario.version = SchemaVersion::V2_2;
  scenario.steps = make_example_steps();
  scenario.goals = {{"example-access", "entra.example-enforcement"},
                    {"example-devices", "intune.example-enrollment"},
                    {"example-policies", "intune.example-policies"},
                    {"example-training", "entra.example-training"}};
  // The numbered steps form one chain for each product, which ends in a goal.
  for (std::size_t index = 0; index < numbered_step_count; ++index) {
    StepSpec& step = scenario.steps.emplace_back(format_numbered_step_id(index));
    if (index >= sample::products.size()) step.required = {format_numbered_step_id(index - sample::products.size())};
    if (index + sample::products.size() >= numbered_step_count)
      scenario.goals.push_back({std::format("example-{}", index + 1), step.id});
  }

  std::size_t index = 0;
  for (TestSpec& test : scenario.tests) {
    if (test.format != RowFormat::Native) continue;
    if (index < single_test_steps.size()) {
      test.steps = {std::string(single_test_steps[index])};
    } else if (index % 2 == 0) {
      test.steps = {format_numbered_step_id(index / 2 % numbered_step_count)};
      if (index % 10 == 0) test.steps.push_back(format_numbered_step_id((index / 2 + 1) % numbered_step_count));
    }
    ++index;
  }
}

}  // namespace conform
