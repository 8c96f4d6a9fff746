#pragma once

#include <string_view>

#include "validators/json/json_value.hpp"

// A failed download saves the server's error response instead of the result. Such a document is well-formed.
namespace conform {

/// Returns true if `root` has only the members of an HTTP API error, as Microsoft Graph, Azure and GitHub return it.
bool is_json_error_response(JsonValue root);
/// Returns true if the root element of the well-formed `text` is an error, as Azure Storage and S3 return it.
bool is_xml_error_response(std::string_view text);

}  // namespace conform
