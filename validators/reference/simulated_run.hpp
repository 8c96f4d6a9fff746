#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/reference/planner.hpp"

namespace conform {

struct SimulatedRow {
  const TestSpec* test;
  std::string id;
  std::string name;
  Outcome result = Outcome::NotRun;
  std::optional<ReasonCode> reason;
  /// The test's behavior, or std::nullopt if it did not run.
  std::optional<TestBehavior> behavior;
  /// The missing service, if `reason` is ServiceNotConnected.
  std::string_view service;

  bool is_instance() const { return id != test->id; }
};

/// The simulated execution of a scenario. The scenario must outlive this object.
class SimulatedRun {
 public:
  explicit SimulatedRun(const Scenario& scenario);

  const Scenario& get_scenario() const { return scenario_; }
  const Planner& get_planner() const { return planner_; }
  const TenantContext& get_context() const { return planner_.get_context(); }
  const Config& get_config() const { return planner_.get_config(); }
  /// Returns the rows in the order of the Tests array.
  const std::vector<SimulatedRow>& get_rows() const { return rows_; }
  Outcome compute_outcome() const;
  bool has_pester_run() const;
  /// Returns the ids in the selectors and in TestSettings that match no test.
  Strings find_unknown_ids() const;

 private:
  void simulate_test(const TestSpec& test);
  void simulate_family(const TestSpec& test);
  SimulatedRow& add_row(const TestSpec& test, std::string id, std::optional<ReasonCode> reason);
  void run_test(const TestSpec& test, std::string id, TestBehavior behavior);

  const Scenario& scenario_;
  Planner planner_;
  std::vector<SimulatedRow> rows_;
};

}  // namespace conform
