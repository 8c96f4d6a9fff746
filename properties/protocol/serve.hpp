#pragma once

#include <string>
#include <string_view>

#include "properties/protocol/request.hpp"

// Serves the reference model over the adapter protocol. It computes replies from the rows and does not validate its
// input.
namespace conform {

/// Writes every member of the reply to `request` except `id`. Throws InputError if a result cannot be parsed.
void write_reply_members(JsonWriter& out, const Request& request);

/// Returns the reply to the request `line`, without a newline. An invalid request gets an `error` reply.
std::string handle_request_line(std::string_view line);

}  // namespace conform
