#include <optional>
#include <string_view>

#include "generated/version.hpp"
#include "reports/certification.hpp"
#include "reports/reader_summary.hpp"
#include "reports/report_format.hpp"
#include "reports/summary.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/json/visible_finding.hpp"

namespace conform {
namespace {

template <class T>
std::optional<T> make_nullable(bool is_null, const T& value) {
  return is_null ? std::nullopt : std::optional(value);
}

void write_json_finding(JsonWriter& json, const Finding& finding, bool fails) {
  json.write_member("rule", finding.rule->id);
  json.write_member("severity", get_name(finding.severity));
  json.write_member("message", finding.message);
  json.write_member("file", finding.file);
  json.write_member("pointer", get_visible_pointer(finding));
  json.write_member("line", make_nullable(finding.position.line == 0, finding.position.line));
  json.write_member("column", make_nullable(finding.position.line == 0, finding.position.column));
  json.write_member("testId", make_nullable(finding.test_id.empty(), get_visible_test_id(finding)));
  json.write_member("count", finding.count);
  json.write_member("fails", fails);
  if (!finding.witness.empty()) json.write_key("witness").write_raw(escape_for_log(finding.witness.get()));
  if (finding.details.empty()) return;
  json.write_key("details").write_object([&] {
    for (const FindingDetail& detail : finding.details) json.write_member(detail.label, detail.text);
  });
}

void write_input(JsonWriter& json, const ValidatedInput& input) {
  json.write_member("file", input.file);
  json.write_member("pointer", input.pointer);
  json.write_member("form", input.form);
  json.write_member("producerVersion", make_nullable(input.producer_version.empty(), input.producer_version));
  json.write_member("schemaVersion", make_nullable(input.schema_version.empty(), input.schema_version));
  json.write_member("rows", input.row_count);
  json.write_key("outcomes").write_object([&] {
    for (const Outcome outcome : get_enum_values<Outcome>())
      json.write_member(get_name(outcome), input.outcomes[outcome]);
  });
  json.write_member("dryRun", input.is_dry_run);
  json.write_key("groups").write_values(input.rule_groups);
}

}  // namespace

void write_json(std::ostream& out, const Report& report) {
  JsonWriter json(out, JsonWriter::Layout::LogSafe);
  json.write_object([&] {
    json.write_member("verdict", get_name(report.compute_verdict()));
    json.write_member("summary", format_summary(report));
    json.write_member("command", report.command);
    json.write_member("version", program_version);
    json.write_key("findings").write_objects(report.findings, [&](const Finding& finding) {
      write_json_finding(json, finding, report.policy.is_failure(finding));
    });
    json.write_key("accepted").write_objects(report.accepted_findings, [&](const AcceptedFinding& accepted) {
      write_json_finding(json, accepted.finding, false);
      json.write_member("reason", accepted.reason);
    });
    json.write_key("judged").write_objects(report.inputs,
                                           [&](const ValidatedInput& input) { write_input(json, input); });
    json.write_key("pairs").write_objects(report.xml_pairings, [&](const XmlPairing& pair) {
      json.write_member("result", pair.result_path);
      json.write_member("xml", pair.xml_path);
    });
    json.write_member("skippedFiles", report.skipped_files.size());
    json.write_key("skipped").write_objects(report.skipped_files, [&](const SkippedFile& file) {
      json.write_member("file", file.path);
      json.write_member("reason", get_name(file.reason));
    });
    json.write_key("notRun").write_values(report.skipped_checks);
    json.write_key("remarks").write_values(collect_remarks(report));
    if (report.reader_summary) write_reader_summary_members(json, *report.reader_summary);
    if (report.certification)
      json.write_key("certification").write_object([&] { write_certification(json, *report.certification); });
  });
}

}  // namespace conform
