#pragma once

#include <optional>

#include "runner/commands.hpp"
#include "validators/findings/report.hpp"

// Only the HTML report shows the provenance of a run. Without one, these functions do nothing, and no input is hashed.
namespace conform {

/// Call before any input is read. Throws CommandError if SOURCE_DATE_EPOCH is invalid.
void prepare_provenance(const ReportArguments& arguments);

std::optional<Provenance> collect_provenance(const Report& report, const ReportArguments& arguments);

}  // namespace conform
