#include "properties/protocol/case.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/support/embedded_files.hpp"
#include "validators/support/platform/file_buffer.hpp"

namespace conform {

std::string format_case_file(const Case& failed_case, const LawViolation& violation) {
  const FileBuffer line = FileBuffer::from_string(to_json_line([&](JsonWriter& out) {
    const auto write_request = [&](const Request& request) {
      out.write_object([&] { write_request_members(out, request); });
    };
    out.write_object([&] {
      out.write_member(case_file_format.version_member, case_file_format.version);
      out.write_member("law", violation.rule->id);
      out.write_member("message", violation.message);
      out.write_key("request");
      write_request(failed_case.request);
      if (!failed_case.unsplit_result.empty()) out.write_key("whole").write_raw(failed_case.unsplit_result);
      if (violation.request != failed_case.request) {
        out.write_key("followUp");
        write_request(violation.request);
      }
      if (!violation.reply.json.empty()) out.write_key("received").write_raw(violation.reply.json);
      out.write_key("expected").write_raw(compute_reference_reply(violation.request).json);
    });
  }));
  simdjson::dom::parser parser;
  const JsonValue value = parser.parse(line.text.data(), line.text.size(), false).value();
  return to_json_string([&](JsonWriter& out) { write_json_value(out, value); });
}

Case read_case(JsonValue file) {
  const std::optional<JsonValue> unsplit = find_member(file, "whole");
  return {read_request(*find_member(file, "request")), unsplit ? to_json_line(*unsplit) : ""};
}

Case read_case(std::string_view text) {
  return read_case(parse_versioned_file(Source::from_bytes("case", std::string(text)), case_file_format)->get_root());
}

std::vector<Case> load_fixed_cases() {
  std::vector<Case> cases;
  for (const EmbeddedFile& file : get_embedded_files()) {
    if (file.path.starts_with("fixtures/certify/")) cases.push_back(read_case(file.text));
  }
  return cases;
}

}  // namespace conform
