#pragma once

#include <string_view>

#include "validators/support/index_range.hpp"

namespace conform {

struct EmbeddedResult {
  IndexRange range;
  /// If true, `range` holds Base64 of gzip instead of JSON.
  bool is_compressed = false;
};

/// Finds the result in the HTML text `page`, in linear time: the content of the compressed data element, or an object
/// that a script assigns to a variable. If the end of the result cannot be found, the range extends to the end of
/// `page`, so that parsing it finds the error. Throws InputError, with `rule::unsupported_form`, if `page` has no
/// result or several.
EmbeddedResult find_embedded_result(std::string_view page);

/// True if `page` is a report that Maester wrote, even a truncated or damaged one.
bool is_maester_report(std::string_view page);

}  // namespace conform
