#include "properties/testing/variants.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "properties/protocol/serve.hpp"

namespace conform::testing {
namespace {

/// Returns a variant that replaces every match of `pattern` in the reference XML.
ProducerVariant replace_in_xml(std::string name, const std::string& pattern, const std::string& replacement) {
  return {std::move(name), Operation::Xml, [=](const Json& request) {
            Json reply = call_reference(request);
            RE2::GlobalReplace(&reply["xml"].get_ref<std::string&>(), RE2(pattern), replacement);
            return reply;
          }};
}

/// Returns a variant that applies `patch` to each input row whose `member` equals `value`.
ProducerVariant patch_rows(std::string name, const char* member, const Json& value, const Json& patch) {
  return make_request_variant(std::move(name), Operation::Xml, [=](Json& request) {
    for (Json& row : request["result"]["Tests"]) {
      if (row[member] == value) row.update(patch);
    }
  });
}

ProducerVariant truncate_in_rows(std::string name, const char* member, std::size_t max_size) {
  return make_request_variant(std::move(name), Operation::Xml, [=](Json& request) {
    for (Json& row : request["result"]["Tests"]) truncate_value(row[member], max_size);
  });
}

}  // namespace

ProducerVariant require_rows(std::size_t row_count, ProducerVariant variant) {
  variant.max_row_count = row_count;
  return variant;
}

void truncate_value(Json& value, std::size_t max_size) {
  if (value.is_string()) value = value.get_ref<std::string&>().substr(0, max_size);
  if (value.is_array()) value.get_ref<Json::array_t&>().resize(std::min(value.size(), max_size));
}

Json call_reference(const Json& request) { return Json::parse(handle_request_line(request.dump())); }

ProducerVariant make_request_variant(std::string name, Operation operation,
                                     const std::function<void(Json&)>& edit_request) {
  return {std::move(name), operation, [=](Json request) {
            edit_request(request);
            return call_reference(request);
          }};
}

std::string VariantProducer::exchange_line(const std::string& request) {
  const Json parsed = Json::parse(request);
  if (parsed["op"].get<std::string>() != get_name(variant_.operation)) return handle_request_line(request);
  Json reply = variant_.handle_request(parsed);
  reply["id"] = parsed["id"];
  return reply.dump();
}

std::vector<ProducerVariant> make_nonconforming_xml_writers() {
  constexpr Operation xml = Operation::Xml;
  return {
      make_request_variant("IgnoresErrorsAsFailures", xml, [](Json& request) { request["errorsAsFailures"] = false; }),
      make_request_variant("AlwaysFailsErrors", xml, [](Json& request) { request["errorsAsFailures"] = true; }),
      make_request_variant("IgnoresErrorsAsFailuresInJUnit", xml,
                           [](Json& request) {
                             request["errorsAsFailures"] =
                                 request["errorsAsFailures"] == true && request["format"] == "NUnitXml";
                           }),
      make_request_variant("IgnoresReturnValues", xml, [](Json& request) { request["returned"].clear(); }),
      make_request_variant("AlwaysWritesNUnit", xml, [](Json& request) { request["format"] = "NUnitXml"; }),
      patch_rows("ListsNotRun", "Result", "NotRun", {{"Result", "Skipped"}}),
      patch_rows("OmitsSkipped", "Result", "Skipped", {{"Result", "NotRun"}}),
      patch_rows("TreatsEngineErrorAsTestError", "ReasonCode", "ForeignModuleLoaded", {{"ReasonCode", "TestError"}}),
      patch_rows("FailsTimeouts", "ReasonCode", "Timeout", {{"ReasonCode", "LoadFailed"}}),
      patch_rows("ChangesLicenseSkipMessage", "ReasonCode", "LicenseNotFound", {{"ReasonDetail", "Skipped."}}),
      patch_rows("RenamesPesterCases", "Format", "Pester", {{"Block", "Pester"}}),
      replace_in_xml("DoesNotEscape", "&amp;", "&"),
      replace_in_xml("EscapesTwice", "&lt;", "&amp;lt;"),
      replace_in_xml("WritesADecimalComma", R"(time="(\d+)\.)", R"(time="\1,)"),
      replace_in_xml("CountsNoFailures", R"(failures="\d+")", R"(failures="0")"),
      replace_in_xml("WritesAscii", R"([^\x00-\x7F])", "?"),
      replace_in_xml("WritesNoCaseTime", R"((<test-?case [^>]*) time="[^"]*")", R"(\1)"),
      replace_in_xml("RoundsCaseTimesDown", R"((<test-?case [^>]* time="\d+)\.\d+)", R"(\1.000)"),
      make_request_variant("IgnoresTheHoursOfADuration", xml,
                           [](Json& request) {
                             for (Json& row : request["result"]["Tests"])
                               row["Duration"].get_ref<std::string&>().replace(0, 2, "00");
                           }),
      truncate_in_rows("TruncatesNames", "Name", 255),
      truncate_in_rows("TruncatesMessages", "ReasonDetail", 65'535),
      require_rows(101, make_request_variant("DropsCasesAfterThe100th", xml,
                                             [](Json& request) { truncate_value(request["result"]["Tests"], 100); })),
  };
}

}  // namespace conform::testing
