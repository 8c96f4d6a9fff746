#pragma once

#include <string>
#include <vector>

#include "validators/findings/certification.hpp"
#include "validators/json/json_writer.hpp"

namespace conform {

/// Returns the start of the summary line: the producer, the case count, and how many laws passed and failed.
std::string format_certification(const Certification& certification);
/// Describes the coverage of the cases, one sentence per element. If `lists_laws` is true, each law has one.
std::vector<std::string> format_coverage(const Certification& certification, bool lists_laws = true);
void write_certification(JsonWriter& json, const Certification& certification);

}  // namespace conform
