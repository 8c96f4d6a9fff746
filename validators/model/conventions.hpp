#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/model/result.hpp"

// Maester's naming and ordering conventions, shared by the rules and the reference model.
namespace conform {

/// Passed and Failed rows sort before all other rows.
constexpr bool sorts_first(Outcome outcome) { return outcome == Outcome::Passed || outcome == Outcome::Failed; }
bool row_sorts_before(Outcome left_outcome, std::string_view left_name, Outcome right_outcome,
                      std::string_view right_name);

/// Returns the JSON key of the counter for `outcome`, such as "FailedCount" for Failed.
std::string get_counter_key(Outcome outcome);

/// Returns the Block of a native test, or std::nullopt if all arguments are empty and Block defaults to the suite name.
/// `product_name` is empty for a product that is not in the taxonomy.
std::optional<std::string_view> compute_block_name(std::string_view product_name, std::string_view product,
                                                   std::string_view feature);

/// Returns the Result of a block that the engine or a merge created.
constexpr Outcome compute_block_result(std::int64_t failed_row_count) {
  return failed_row_count > 0 ? Outcome::Failed : Outcome::Passed;
}

/// Returns the source that Maester reports for `value` of `key` ("TenantType" or "Cloud"), which is Config for a value
/// that Maester cannot detect.
FactSource get_expected_source(std::string_view key, std::string_view value);

struct NameParts {
  std::string_view id;
  std::string_view title;
};
/// Splits the name of a Pester test into its Id and Title.
NameParts split_test_name(std::string_view name);

/// The maximum number of dots examined in an id or a case name. Each dot costs a pass over the string, and no real name
/// has more.
inline constexpr std::size_t max_dot_count = 64;

/// Returns `id` and every prefix of `id` that is followed by a dot, longest first.
std::vector<std::string_view> get_family_candidates(std::string_view id);

/// Returns true if Maester may replace `id` in TestId and ExcludeTestId with its successor, from a table in the module.
bool may_be_retired_id(std::string_view id);

/// Maester reads only the files that match this pattern as earlier results.
inline constexpr std::string_view previous_result_pattern = "TestResults-*.json";

inline constexpr std::string_view active_directory = "ActiveDirectory";
std::vector<std::string_view> get_registry_services();
/// Returns true if `service` is in Maester's service registry, which excludes the connectors of packs.
bool is_registry_service(std::string_view service);
/// Returns the 2.x skip code for a registry service that is not connected.
std::string get_not_connected_code(std::string_view service);

}  // namespace conform
