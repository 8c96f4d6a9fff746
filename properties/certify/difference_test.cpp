#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "properties/certify/certify.hpp"
#include "properties/testing/producers.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::StartsWith;

struct FirstLines {
  std::string received, expected;
};

/// Returns the first lines of the details `received` and `expected` of the first error of `report`.
FirstLines get_first_lines(const Report& report) {
  const auto finding = std::ranges::find(report.findings, Severity::Error, &Finding::severity);
  if (finding == report.findings.end()) return {};
  const auto get_line = [&](std::string_view label) {
    const std::string& text = std::ranges::find(finding->details, label, &FindingDetail::label)->text;
    return text.substr(0, text.find('\n'));
  };
  return {get_line("received"), get_line("expected")};
}

FirstLines certify_variant(const std::vector<ProducerVariant>& variants, std::string_view name) {
  const ProducerVariant& variant = *std::ranges::find(variants, name, &ProducerVariant::name);
  VariantProducer producer(variant);
  return get_first_lines(certify_producer(
      producer, "", {.random_case_count = 0, .operations = {variant.operation}, .stops_at_first_failure = true}));
}

TEST(FailureDifference, ShowsAChangedMemberOfARow) {
  const FirstLines lines = certify_variant(make_nonconforming_mergers(), "DropsUnknownMembers");
  EXPECT_EQ(lines.received, "/Tests/0/Ticket is absent");
  EXPECT_EQ(lines.expected, R"(/Tests/0/Ticket is "SEC-1")");
}

TEST(FailureDifference, ShowsTheEndOfATruncatedTextAtItsSmallestSize) {
  const FirstLines lines = certify_variant(make_nonconforming_mergers(), "TruncatesTestResults");
  EXPECT_THAT(lines.received, AllOf(StartsWith(R"(/Tests/0/ResultDetail/TestResult is "...)"),
                                    EndsWith("(1000 characters; the first difference is at character 1001)")));
  EXPECT_THAT(lines.expected, EndsWith("(1001 characters; the first difference is at character 1001)"));
}

TEST(FailureDifference, ShowsAnAttributeOfAnXmlCase) {
  const FirstLines lines = certify_variant(make_nonconforming_xml_writers(), "IgnoresTheHoursOfADuration");
  EXPECT_EQ(lines.received, R"(/case/0/time is "123.456")");
  EXPECT_EQ(lines.expected, R"(/case/0/time is "3723.456")");
}

TEST(FailureDifference, ComparesPlanRowsByIdInAnyOrder) {
  ProxyProducer producer([](const Json& request) {
    Json reply = call_reference(request);
    if (reply.contains("rows")) {
      reply["rows"][0]["ReasonCode"] = "Preview";
      std::ranges::reverse(reply["rows"].get_ref<Json::array_t&>());
    }
    return reply;
  });
  const Case plan{Scenario{.tests = {{"ORG.1"}, {"ORG.2"}}}};
  const FirstLines lines = get_first_lines(certify_producer(producer, "", {.replay_cases = {plan}}));
  EXPECT_EQ(lines.received, R"(/rows/1/ReasonCode is "Preview")");
  EXPECT_EQ(lines.expected, R"(/rows/1/ReasonCode is "DryRun")");
}

TEST(FailureDifference, WithholdsTheTextOfAReplayedCase) {
  std::vector<Case> cases = load_fixed_cases();
  std::erase_if(cases, [](const Case& test_case) { return get_operation(test_case.request) != Operation::Merge; });
  ProxyProducer producer([](const Json& request) {
    Json reply = call_reference(request);
    if (reply.contains("result")) {
      // This difference is allowed, and precedes the one that is not.
      reply["result"]["LatestVersion"] = "9.9.9";
      reply["result"]["Tests"][0]["ResultDetail"]["TestResult"] = "zq7marker";
    }
    return reply;
  });
  const FirstLines lines = get_first_lines(certify_producer(producer, "", {.replay_cases = cases}));
  EXPECT_EQ(lines.received, "/Tests/0/ResultDetail/TestResult is a string that differs at character 1 (withheld)");
}

}  // namespace
}  // namespace conform::testing
