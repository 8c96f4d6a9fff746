#pragma once

#include "validators/model/schema_version.hpp"
#include "validators/rules/common/finding_reporter.hpp"

// Rules that need only one row. They mark the fields that they report as invalid, so that later rules skip them.
namespace conform {

/// Checks what depends on the row's Format (Native or Pester): its members, Name, Id and file.
void check_row_format(Row& row, const FindingReporter& reporter);
/// Checks the attributes of a native row.
void check_attributes(Row& row, const FindingReporter& reporter);
/// Checks the member Step.
void check_row_steps(Row& row, const FindingReporter& reporter);
/// Checks ParentId, InstanceId and Fields.
void check_family_members(Row& row, const FindingReporter& reporter);
/// Checks that `version` has the row's ReasonCode. A schema given with --schema may accept a later code.
void check_reason_version(Row& row, SchemaVersion version, const FindingReporter& reporter);
/// Checks Result, ReasonCode and the members that depend on them.
void check_outcome(Row& row, const FindingReporter& reporter);

// The following rules apply to Pester-format rows of every schema version.

/// Checks that Id and Title are the parts of Name.
void check_split_name(Row& row, const FindingReporter& reporter);
void check_severity(Row& row, const FindingReporter& reporter);
/// Checks that Result and ResultDetail.TestInvestigate agree.
void check_investigation(Row& row, const FindingReporter& reporter);

}  // namespace conform
