#pragma once

#include <simdjson.h>

#include <string_view>

#include "validators/findings/finding.hpp"
#include "validators/json/row_split.hpp"

namespace conform {

/// Returns the position and cause of the syntax error in `text`. simdjson, which returned `error`, reports neither.
InputError diagnose_syntax_error(std::string_view text, const RowSplit& row_split, simdjson::error_code error);

}  // namespace conform
