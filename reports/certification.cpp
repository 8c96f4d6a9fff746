#include "reports/certification.hpp"

#include <algorithm>
#include <format>
#include <optional>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

std::string format_law(const LawStatistics& law) {
  const std::string cases = format_count(law.checked_count, "case");
  if (law.violation_count > 0) return std::format("{}: violated in {} of {}", law.law->id, law.violation_count, cases);
  return law.checked_count == 0 ? std::format("{}: not tested (0 cases)", law.law->id)
                                : std::format("{}: held in {}", law.law->id, cases);
}

std::string format_order_coverage(const OrderCoverage& order) {
  const auto count_pairs = [&](auto predicate) { return std::ranges::count_if(order.pairs, predicate); };
  const auto fully_covered_count =
      std::ranges::count_if(order.switches, [](const OrderCoverage::SwitchCounts& enforce_switch) {
        return enforce_switch.on_count > 0 && enforce_switch.off_count > 0;
      });
  return std::format(
      "plan: precedence was tested for {} of {} pairs of applicability checks (a test fails both, and the earlier "
      "check must set ReasonCode); {} of {} Enforce settings were tested both on and off",
      count_pairs([](const OrderCoverage::CheckPair& pair) { return pair.test_count > 0; }),
      count_pairs([](const OrderCoverage::CheckPair& pair) { return pair.is_possible; }), fully_covered_count,
      order.switches.size());
}

void write_order_coverage(JsonWriter& json, const OrderCoverage& order) {
  json.write_key("checks").write_values(order.checks);
  json.write_key("pairs").write_objects(order.pairs, [&](const OrderCoverage::CheckPair& pair) {
    json.write_member("first", pair.first);
    json.write_member("second", pair.second);
    json.write_member("tests", pair.test_count);
    json.write_member("possible", pair.is_possible);
  });
  json.write_key("enforce").write_objects(order.switches, [&](const OrderCoverage::SwitchCounts& enforce_switch) {
    json.write_member("name", enforce_switch.name);
    json.write_member("on", enforce_switch.on_count);
    json.write_member("off", enforce_switch.off_count);
  });
}

}  // namespace

std::string format_certification(const Certification& certification) {
  std::size_t case_count = 0;
  for (const OperationStatistics& operation : certification.operations) case_count += operation.case_count;
  const auto count_laws = [&](auto predicate) { return std::ranges::count_if(certification.laws, predicate); };
  const auto unexercised_count = count_laws([](const LawStatistics& law) { return law.checked_count == 0; });
  return std::format(
      "checked {} on {} {}; properties: {} held, {} violated{}",
      trim(certification.producer + ' ' + certification.producer_version), format_count(case_count, "case"),
      certification.is_replay ? "from --replay" : std::format("with seed {}", certification.seed),
      count_laws([](const LawStatistics& law) { return law.checked_count > 0 && law.violation_count == 0; }),
      count_laws([](const LawStatistics& law) { return law.violation_count > 0; }),
      unexercised_count == 0 ? "" : std::format(", {} not tested", unexercised_count));
}

std::vector<std::string> format_coverage(const Certification& certification, bool lists_laws) {
  std::vector<std::string> lines;
  for (const LawStatistics& law : certification.laws) {
    // A replayed case is not meant to test every law.
    if (lists_laws && (law.checked_count > 0 || !certification.is_replay)) lines.push_back(format_law(law));
  }
  for (const OperationStatistics& operation : certification.operations) {
    std::string& line =
        lines.emplace_back(std::format("{}: {} in {}", operation.name, format_count(operation.case_count, "case"),
                                       format_count(operation.request_count, "request")));
    if (operation.skipped_count > 0)
      line += std::format(", and {} skipped by the adapter (first reason: {})", operation.skipped_count,
                          operation.first_skip_reason);
    if (certification.is_replay) continue;
    line += std::format("; {} of {} reason codes covered", operation.reached_codes.size(),
                        operation.reached_codes.size() + operation.missed_codes.size());
    if (!operation.missed_codes.empty() && !operation.reached_codes.empty())
      line += std::format(" (not covered: {})", join_strings(operation.missed_codes, ", "));
    if (operation.name == "plan")
      lines.push_back(std::format("plan: not counted, because a dry run of native tests never reports them: {}",
                                  join_strings(operation.unreachable_codes, ", ")));
  }
  if (certification.is_replay || certification.operations.empty()) return lines;
  if (certification.order_coverage) lines.push_back(format_order_coverage(*certification.order_coverage));
  lines.push_back(std::format("the cases use result schemas up to {}; {} in all", certification.schema_version,
                              format_count(certification.request_count, "request")));
  return lines;
}

void write_certification(JsonWriter& json, const Certification& certification) {
  json.write_member("producer", certification.producer);
  json.write_member("producerVersion", certification.producer_version);
  json.write_member("schemaVersion", certification.schema_version);
  json.write_member("requests", certification.request_count);
  json.write_member("seed", certification.is_replay ? std::nullopt : std::optional(certification.seed));
  json.write_key("laws").write_objects(certification.laws, [&](const LawStatistics& law) {
    json.write_member("law", law.law->id);
    json.write_member("tried", law.checked_count);
    json.write_member("broken", law.violation_count);
  });
  json.write_key("operations").write_objects(certification.operations, [&](const OperationStatistics& operation) {
    json.write_member("op", operation.name);
    json.write_member("cases", operation.case_count);
    json.write_member("skipped", operation.skipped_count);
    json.write_member("requests", operation.request_count);
    json.write_key("reachedCodes").write_values(operation.reached_codes);
    json.write_key("missedCodes").write_values(operation.missed_codes);
    json.write_key("unreachableCodes").write_values(operation.unreachable_codes);
  });
  if (certification.order_coverage)
    json.write_key("order").write_object([&] { write_order_coverage(json, *certification.order_coverage); });
}

}  // namespace conform
