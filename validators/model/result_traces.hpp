#pragma once

#include "validators/json/json_value.hpp"

// Distinguishes what is left of a result from an unrelated document, which a directory search may skip.
namespace conform {

/// True if `root`, which `detect_document_kind` classifies as a result, lacks most of the members of one.
bool is_partial_result(JsonValue root);

/// Throws InputError with `rule::partial_result`, naming the members that `root` lacks.
[[noreturn]] void reject_partial_result(JsonValue root);

/// For a document of DocumentKind::Other, with its rows: throws InputError if it is a part of a result, or holds a
/// result in an array, an object or a string.
void reject_result_traces(JsonValue root);

}  // namespace conform
