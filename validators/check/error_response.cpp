#include "validators/check/error_response.hpp"

#include <array>

#include "validators/support/xml_document.hpp"
#include "validators/text/strings.hpp"

namespace conform {

bool is_json_error_response(JsonValue root) {
  constexpr auto error_keys =
      std::to_array<std::string_view>({"error", "odata.error", "message", "detail", "status", "statusCode"});
  constexpr auto auxiliary_keys = std::to_array<std::string_view>({"code",
                                                                   "errors",
                                                                   "type",
                                                                   "title",
                                                                   "instance",
                                                                   "path",
                                                                   "timestamp",
                                                                   "traceId",
                                                                   "requestId",
                                                                   "activityId",
                                                                   "documentation_url",
                                                                   "error_description",
                                                                   "error_codes",
                                                                   "error_uri",
                                                                   "trace_id",
                                                                   "correlation_id",
                                                                   "$id",
                                                                   "innerException",
                                                                   "typeName",
                                                                   "typeKey",
                                                                   "errorCode",
                                                                   "eventId"});
  if (!root.is_object()) return false;
  bool has_error_member = false;
  for (const auto member : as_object(root)) {
    const bool is_error_key = contains_ignore_case(error_keys, member.key);
    if (!is_error_key && !contains_ignore_case(auxiliary_keys, member.key)) return false;
    // A status file such as {"status": "ok"} has a string status only.
    const bool is_status = starts_with_ignore_case(member.key, "status");
    has_error_member |= is_error_key && !member.value.is_null() && (!is_status || member.value.is_number());
  }
  return has_error_member;
}

bool is_xml_error_response(std::string_view text) {
  const auto document = make_xml_document();
  document->load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);
  const std::string_view name = document->document_element().name();
  const std::string_view local_name = name.substr(name.find(':') + 1);
  return equals_ignore_case(local_name, "Error") || equals_ignore_case(local_name, "ErrorResponse");
}

}  // namespace conform
