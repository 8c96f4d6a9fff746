#pragma once

#include <cstddef>
#include <span>

#include "validators/findings/finding.hpp"
#include "validators/json/json_document.hpp"

namespace conform {

/// Moves to the front of `findings`, and returns, every error and warning that may be among the first `count` of its
/// rule and severity in the file. They keep their order. This needs no positions, because rows are in file order.
/// `document` is nullptr for a file that is not JSON.
std::span<Finding> select_leading_findings(std::span<Finding> findings, const JsonDocument* document,
                                           std::size_t count);

}  // namespace conform
