#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <format>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/version.hpp"
#include "reports/fingerprints.hpp"
#include "reports/ranking.hpp"
#include "reports/report_format.hpp"
#include "reports/repository_paths.hpp"
#include "reports/summary.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/json/visible_finding.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// GitHub keeps this many results of a run, and rejects a run with more than 25,000.
constexpr std::size_t max_sarif_result_count = 5000;
/// GitHub rejects a file that is larger than 10 MB after gzip. This bounds the text that may be incompressible.
constexpr std::size_t max_sarif_text_size = 5'000'000;
constexpr std::size_t max_sarif_message_size = 16'000;

std::string to_uri(std::string_view path) {
  std::string uri;
  for (const unsigned char byte : path) {
    const bool is_unreserved =
        byte < 0x80 && (std::isalnum(byte) != 0 || std::string_view("/-._~").contains(static_cast<char>(byte)));
    uri += is_unreserved ? std::string(1, static_cast<char>(byte)) : std::format("%{:02X}", byte);
  }
  return uri;
}

/// Escapes `text`, because SARIF interprets braces as placeholders and [text](target) as a link.
void write_text_member(JsonWriter& json, std::string_view key, std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '{' || byte == '}') escaped += byte;
    if (byte == '(' && escaped.ends_with(']')) escaped += ' ';
    escaped += byte;
  }
  json.write_key(key).write_object([&] { json.write_member("text", escaped); });
}

void write_rule(JsonWriter& json, const Rule& rule) {
  json.write_member("id", rule.id);
  write_text_member(json, "shortDescription", get_first_sentence(rule.explanation));
  write_text_member(json, "fullDescription", rule.explanation);
  write_text_member(json, "help", std::format("{} Source: {}.", rule.explanation, rule.source));
  json.write_key("defaultConfiguration").write_object([&] { json.write_member("level", get_name(rule.severity)); });
  json.write_key("properties").write_object([&] { json.write_key("tags").write_values(std::array{rule.group}); });
}

/// The content of one SARIF result.
struct SarifResult {
  const Finding* finding;
  std::string uri, message, pointer, test_id;
};

SarifResult build_result(const Finding& finding, RepositoryPaths& paths) {
  std::string message = finding.message;
  for (const std::string& line : DisplayedFinding{&finding, ""}.format_details()) message += '\n' + line;
  return {&finding, to_uri(paths.resolve(finding.file).path), truncate_to_size(message, max_sarif_message_size),
          get_visible_pointer(finding), finding.test_id.empty() ? "" : get_visible_test_id(finding)};
}

/// Returns as many of the first `ranked` findings as GitHub keeps, in report order.
std::vector<SarifResult> select_results(const Report& report, const std::vector<const Finding*>& ranked) {
  RepositoryPaths paths(report);
  std::vector<SarifResult> results;
  std::size_t text_size = 0;
  for (const Finding* finding : ranked) {
    SarifResult result = build_result(*finding, paths);
    const std::size_t size = result.uri.size() + result.message.size() + result.pointer.size() + result.test_id.size();
    if (text_size + size > max_sarif_text_size) continue;
    text_size += size;
    results.push_back(std::move(result));
    if (results.size() == max_sarif_result_count) break;
  }
  std::ranges::sort(results, {}, &SarifResult::finding);
  return results;
}

void write_location(JsonWriter& json, const SarifResult& result) {
  json.write_key("physicalLocation").write_object([&] {
    json.write_key("artifactLocation").write_object([&] { json.write_member("uri", result.uri); });
    // GitHub requires a region, also for a finding about the whole file.
    const Position position = std::max(result.finding->position, Position{1, 1});
    json.write_key("region").write_object([&] {
      json.write_member("startLine", position.line);
      json.write_member("startColumn", position.column);
    });
  });
}

void write_results(JsonWriter& json, const Report& report, const std::vector<SarifResult>& results) {
  std::map<const Rule*, std::size_t> rule_indexes;
  for (const Rule* rule : get_all_rules()) rule_indexes.emplace(rule, rule_indexes.size());
  FingerprintGenerator fingerprints;
  json.write_objects(results, [&](const SarifResult& result) {
    const Finding& finding = *result.finding;
    json.write_member("ruleId", finding.rule->id);
    json.write_member("ruleIndex", rule_indexes[finding.rule]);
    json.write_member("level", get_name(get_reported_severity(report, finding)));
    write_text_member(json, "message", result.message);
    json.write_key("locations").write_array([&] { json.write_object([&] { write_location(json, result); }); });
    // GitHub reads only primaryLocationLineHash, which its upload action computes and warns about if it is present.
    json.write_key("partialFingerprints").write_object([&] {
      json.write_member("maesterConform/v1", fingerprints.generate_fingerprint(finding, result.uri));
    });
    json.write_key("properties").write_object([&] {
      json.write_member("pointer", result.pointer);
      if (!result.test_id.empty()) json.write_member("testId", result.test_id);
    });
  });
}

void write_invocation(JsonWriter& json, const Report& report, std::size_t omitted_count) {
  const Verdict verdict = report.compute_verdict();
  json.write_member("executionSuccessful", verdict != Verdict::Incomplete);
  json.write_member("exitCode", get_index(verdict));
  json.write_member("exitCodeDescription", format_summary(report));
  if (omitted_count == 0) return;
  json.write_key("toolExecutionNotifications").write_objects(std::array{omitted_count}, [&](std::size_t count) {
    json.write_member("level", "warning");
    write_text_member(json, "message",
                      std::format("{} omitted to stay within GitHub's limits; --format json lists all findings",
                                  format_count(count, "finding")));
  });
}

void write_run(JsonWriter& json, const Report& report) {
  json.write_key("tool").write_object([&] {
    json.write_key("driver").write_object([&] {
      json.write_member("name", "maester-conform");
      json.write_member("semanticVersion", program_version);
      json.write_key("rules").write_objects(get_all_rules(), [&](const Rule* rule) { write_rule(json, *rule); });
    });
  });
  // GitHub's category is the part before the last slash. An upload replaces the alerts of its category.
  json.write_key("automationDetails").write_object([&] {
    json.write_member("id", std::format("maester-conform/{}/", report.command));
  });
  // Every result opens an alert, so notes and accepted findings are only counted.
  const std::vector<const Finding*> ranked = rank_findings(report);
  const std::vector<SarifResult> results = select_results(report, ranked);
  const std::size_t omitted_count = ranked.size() - results.size();
  json.write_key("invocations").write_array([&] {
    json.write_object([&] { write_invocation(json, report, omitted_count); });
  });
  json.write_key("properties").write_object([&] {
    json.write_member("omittedResults", omitted_count);
    json.write_member("notes", report.findings.size() - ranked.size());
    json.write_member("acceptedFindings", report.accepted_findings.size());
  });
  json.write_member("columnKind", "unicodeCodePoints");
  write_results(json.write_key("results"), report, results);
}

}  // namespace

void write_sarif(std::ostream& out, const Report& report) {
  JsonWriter json(out, JsonWriter::Layout::LogSafe);
  json.write_object([&] {
    json.write_member("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.write_member("version", "2.1.0");
    json.write_key("runs").write_array([&] { json.write_object([&] { write_run(json, report); }); });
  });
}

}  // namespace conform
