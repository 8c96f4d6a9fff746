#pragma once

#include <string>

#include "validators/json/json_writer.hpp"
#include "validators/reference/scenario.hpp"

namespace conform {

/// Writes the result that Maester 3 would write for `scenario`.
void write_result(JsonWriter& out, const Scenario& scenario);
std::string serialize_result(const Scenario& scenario);

}  // namespace conform
