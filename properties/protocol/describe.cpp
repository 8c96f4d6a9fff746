#include "properties/protocol/describe.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "properties/protocol/difference.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/parsers/read_result.hpp"
#include "validators/parsers/xml/xml_file.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

std::string join_truncated(const Strings& items, std::string_view separator) {
  constexpr std::size_t max_items = 12;
  if (items.empty()) return "no rows";
  // "and 1 more" would take the space of the item that it replaces.
  return format_truncated_list(items, items.size() == max_items + 1 ? items.size() : max_items, separator);
}

/// Truncates `line` to 500 characters. The saved case has the rest.
std::string truncate_line(const std::string& line) {
  std::size_t offset = 0;
  for (int i = 0; i < 500 && offset < line.size(); ++i) decode_code_point(line, offset);
  return offset == line.size() ? line : line.substr(0, offset) + "...";
}

std::string summarize_result(const std::string& text) try {
  const LoadedResult loaded = load_result(Source::from_bytes("", text));
  const Result& result = loaded.result;
  Strings rows;
  for (const Row& row : result.rows)
    rows.push_back(std::format("{} {}", format_row_label(row, rows.size()), format_outcome(row)));
  std::string metadata = std::format("Result {}", result.result.is_set() ? get_name(*result.result) : "unreadable");
  metadata += std::format(", CatalogVersion {}", show_or_redact("/CatalogVersion", *result.catalog_version));
  if (result.run_id.is_non_empty())
    metadata += std::format(", RunId {}", show_or_redact("/RunMetadata/RunId", *result.run_id));
  if (result.previous.is_set()) metadata += ", with Previous";
  return std::format("{} ({})", join_truncated(rows, "; "), metadata);
} catch (const InputError& error) {
  return error.what();
}

std::string summarize_xml(const std::string& text, bool is_generated) try {
  Findings ignored_findings;
  const XmlFile xml = validate_xml(Source::from_bytes("", text), ignored_findings);
  Strings cases;
  for (const XmlCase& xml_case : xml.cases) {
    cases.push_back(std::format(
        "{} {}{}", quote_or_redact(case_name_pointer, xml_case.name),
        xml_case.outcome ? get_name(*xml_case.outcome) : "unreadable",
        xml_case.message.empty() || !is_generated ? "" : std::format(": {}", truncate_text(xml_case.message))));
  }
  for (std::string& description : cases) std::ranges::replace(description, '\n', ' ');
  return cases.empty() ? "no test cases" : join_truncated(cases, "\n");
} catch (const InputError&) {
  return is_generated ? truncate_text(text) : "malformed XML";
}

Strings format_request_lines(const MergeRequest& request) {
  Strings lines;
  for (const std::string& part : request.parts)
    lines.push_back(std::format("part {}: {}", lines.size() + 1, summarize_result(part)));
  return lines;
}

Strings format_request_lines(const XmlRequest& request) {
  Strings lines{summarize_result(request.result),
                std::format("{}, errorsAsFailures {}", get_name(request.dialect), request.errors_as_failures)};
  for (const auto& [id, value] : request.return_values)
    lines.back() += std::format(", {} returned {}", format_test_id(id), value);
  lines.back() = truncate_line(lines.back());
  return lines;
}

Strings format_request_lines(const Scenario& scenario) {
  Strings lines;
  // An edited case can have any title or setting.
  if (!can_show(Sensitivity::Private)) {
    for (const TestSpec& test : scenario.tests) lines.push_back("test " + format_test_id(test.id));
    return lines;
  }
  for (const TestSpec& test : scenario.tests)
    lines.push_back("test " + truncate_line(to_json_line(
                                  [&](JsonWriter& out) { write_planned_test(out, test, scenario.version, true); })));
  Scenario sparse_scenario = scenario;
  sparse_scenario.config.omits_defaults = true;
  lines.push_back("config " +
                  truncate_line(to_json_line([&](JsonWriter& out) { write_planned_config(out, sparse_scenario); })));
  const ContextSpec& context = scenario.context;
  lines.push_back(truncate_line(
      std::format("context: platform {}, tenant type {}, cloud {}, connected services [{}], licenses {}",
                  context.platform, context.tenant_type, context.cloud, join_strings(context.connected_services, ", "),
                  context.licenses ? std::format("[{}]", join_strings(*context.licenses, ", ")) : "unknown")));
  for (const PackSpec& pack : scenario.packs)
    lines.push_back(std::format("pack {} is {}", pack.id, get_name(pack.status)));
  return lines;
}

std::string describe_reply(Operation operation, const Reply& reply, bool is_generated) {
  if (reply.kind != ReplyKind::Success)
    return (reply.kind == ReplyKind::Refused ? "rejected: " : "error: ") + truncate_text(reply.text);
  if (operation == Operation::Merge) return summarize_result(reply.text);
  if (operation == Operation::Xml) return summarize_xml(reply.text, is_generated);
  Strings rows;
  for (const PlanRow& row : reply.rows)
    rows.push_back(std::format("{} {} with {}", format_test_id(row.id), truncate_text(row.result),
                               truncate_text(row.reason_code)));
  return join_truncated(rows, "; ");
}

}  // namespace

std::string describe_request(const Request& request) {
  return join_truncated(std::visit([](const auto& alternative) { return format_request_lines(alternative); }, request),
                        "\n");
}

std::vector<FindingDetail> describe_replies(const LawViolation& violation, bool is_generated) {
  const Operation operation = get_operation(violation.request);
  const Reply expected_reply = compute_reference_reply(violation.request);
  const std::string received = describe_reply(operation, violation.reply, is_generated);
  const std::string expected = describe_reply(operation, expected_reply, is_generated);
  const std::optional<ReplyDifference> difference = find_reply_difference(violation, expected_reply, is_generated);
  if (!difference) return {{"received", received}, {"expected", expected}};
  const auto as_next_line = [&](const std::string& summary) { return received == expected ? "" : '\n' + summary; };
  return {{"received", difference->received + as_next_line(received)},
          {"expected", difference->expected + as_next_line(expected)}};
}

}  // namespace conform
