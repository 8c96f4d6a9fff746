#pragma once

#include "validators/findings/finding.hpp"
#include "validators/json/json_document.hpp"
#include "validators/parsers/pester/pester_run.hpp"

#include <array>
#include <string_view>

namespace conform {

/// The top-level lists besides Tests. Splitting them keeps no tree of the whole export in memory.
inline constexpr auto pester_list_keys = std::to_array<std::string_view>(
    {"Containers", "Passed", "Failed", "Skipped", "Inconclusive", "NotRun", "FailedBlocks", "FailedContainers"});

/// Validates an export of Pester's result object against its schema, and parses it, with every item of the top-level
/// lists that `document` has split. Throws InputError or RowSplitError.
PesterRun read_pester_run(const JsonDocument& document, Findings& findings);

/// Throws an InputError that names the format if `root` is a Pester 4 result, or Pester tests without their run object.
void reject_unsupported_pester_formats(JsonValue root);

/// Throws InputError if the export has neither tests nor enough counters for any rule.
void reject_partial_pester_export(const JsonDocument& document);

}  // namespace conform
