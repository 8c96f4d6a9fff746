#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>

#include "properties/certify/certify.hpp"
#include "properties/testing/producers.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// Certifies a correct producer that skips each request of `operation` for which `should_skip` is true.
Report certify_skipping(Operation operation, const std::function<bool(const Json&)>& should_skip) {
  ProxyProducer producer([&](const Json& request) {
    return request["op"] != "hello" && should_skip(request) ? std::optional(Json{{"skipped", "unsupported"}})
                                                            : std::nullopt;
  });
  return certify_producer(producer, "", {.random_case_count = 0, .operations = {operation}});
}

Report certify_skipping_tests(const std::function<bool(const Json&)>& should_skip) {
  return certify_skipping(Operation::Plan,
                          [&](const Json& request) { return std::ranges::any_of(request["tests"], should_skip); });
}

void expect_gap(const Report& report, const std::string& gap) {
  EXPECT_EQ(report.compute_verdict(), Verdict::Incomplete);
  EXPECT_THAT(format_messages(report),
              ::testing::ContainsRegex(" case tested [^;]*" + gap + "[^;]*; the adapter skipped"));
}

TEST(CertifyCoverage, SystematicCasesLeaveNoGap) {
  ReferenceProducer producer;
  const Report report = certify_producer(producer, "", {.policy = {.strict = true}, .random_case_count = 0});
  EXPECT_EQ(report.compute_verdict(), Verdict::Pass) << format_messages(report);
}

TEST(CertifyCoverage, NamesSkippedDialect) {
  expect_gap(certify_skipping(Operation::Xml, [](const Json& request) { return request["format"] == "JUnitXml"; }),
             "the format JUnitXml");
}

TEST(CertifyCoverage, NamesSkippedSwitch) {
  expect_gap(certify_skipping(Operation::Xml, [](const Json& request) { return request["errorsAsFailures"] == true; }),
             "ErrorsAsFailures on");
  const Json::json_pointer pointer("/config/Environment/Enforce/License");
  expect_gap(certify_skipping(Operation::Plan, [&](const Json& request) { return !request.value(pointer, true); }),
             "Enforce.License off");
}

TEST(CertifyCoverage, NamesOnlyTheSkippedCheck) {
  // The follow-up request of law-order-later makes the platform check fail too.
  EXPECT_THAT(
      format_messages(certify_skipping_tests([](const Json& test) { return !test["Platform"].empty(); })),
      HasSubstr("law-untried: no plan case tested law-order-later and the platform check; the adapter skipped"));
}

TEST(CertifyCoverage, SkippedTestsDoNotHideTheirNeighbors) {
  const Report report = certify_skipping_tests([](const Json& test) { return test["Family"] == true; });
  EXPECT_EQ(report.compute_verdict(), Verdict::Pass) << format_messages(report);
}

TEST(CertifyCoverage, NamesSkippedLaw) {
  expect_gap(certify_skipping(Operation::Merge, [](const Json& request) { return request.contains("stepCatalog"); }),
             "law-merge-steps");
}

TEST(CertifyCoverage, NamesGapDespiteViolation) {
  ProxyProducer producer([](Json request) {
    request["errorsAsFailures"] = false;
    return request.value("format", "") == "JUnitXml" ? Json{{"skipped", "unsupported"}} : call_reference(request);
  });
  const Report report = certify_producer(producer, "", {.random_case_count = 0, .operations = {Operation::Xml}});
  expect_gap(report, "the format JUnitXml");
  EXPECT_THAT(format_messages(report), HasSubstr("law-xml-outcome"));
}

TEST(CertifyCoverage, SkippedPacksWarnAndCostNoOtherPair) {
  const Report report = certify_skipping_tests([](const Json& test) { return !test["Pack"].is_null(); });
  EXPECT_EQ(report.compute_verdict(), Verdict::Pass);
  EXPECT_THAT(format_messages(report), AllOf(HasSubstr("pack-check-untried"), Not(HasSubstr("law-untried"))));
  EXPECT_LE(report.certification->operations[0].request_count, 150);
  for (const OrderCoverage::CheckPair& pair : report.certification->order_coverage->pairs)
    EXPECT_EQ(pair.test_count > 0, pair.is_possible && pair.first != "pack") << pair.first << ' ' << pair.second;
}

}  // namespace
}  // namespace conform::testing
