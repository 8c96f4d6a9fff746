#pragma once

#include <string_view>

#include "reports/report_format.hpp"

namespace conform {

/// Whether `content` is exactly one report in `format` from this or an earlier release, with nothing before or after
/// it.
bool is_report(std::string_view content, ReportFormat format);

}  // namespace conform
