#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "generated/reason_codes.hpp"
#include "validators/findings/outcome_counts.hpp"
#include "validators/findings/rule.hpp"
#include "validators/model/schema_version.hpp"

namespace conform {

/// The stage that produces a reason code: an applicability check, a family's instance source, a test that ran, or the
/// Pester provider.
enum class Stage : std::uint8_t { Plan, Family, Test, Pester };

enum class PackStatus : std::uint8_t { Ready, Failed, Blocked, NotAllowed, Unavailable };
constexpr auto get_enum_names(PackStatus) {
  return std::to_array<std::string_view>({"Ready", "Failed", "Blocked", "NotAllowed", "Unavailable"});
}

/// One entry of schemas/reason-codes.json, which documents the members.
struct ReasonInfo {
  Outcome result;
  Stage stage;
  int check = -1;
  bool fails_run = false;
  bool pester = false;
  std::string_view skip_code;
  std::optional<PackStatus> pack_status;
  const Rule* deviation = nullptr;
  SchemaVersion since = SchemaVersion::V2_1;
};

const ReasonInfo& get_reason_info(ReasonCode code);

/// Returns true for Passed, Failed and Investigate, the outcomes that have no reason code.
constexpr bool is_verdict(Outcome outcome) {
  return outcome == Outcome::Passed || outcome == Outcome::Failed || outcome == Outcome::Investigate;
}

/// Returns true if a row with `outcome` and `code` makes the run's Result Failed.
bool fails_run(Outcome outcome, std::optional<ReasonCode> code, bool errors_as_failures);

}  // namespace conform
