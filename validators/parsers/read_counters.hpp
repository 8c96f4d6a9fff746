#pragma once

#include <span>
#include <string_view>

#include "validators/json/field_reader.hpp"
#include "validators/model/counters.hpp"

namespace conform {

/// Reads the counter of each of `outcomes`, and the total. A key is `prefix`, the outcome or "Total", and `suffix`.
Counters read_counters(const FieldReader& reader, std::span<const Outcome> outcomes, std::string_view prefix = "",
                       std::string_view suffix = "Count");

}  // namespace conform
