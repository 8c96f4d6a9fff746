#include <gmock/gmock.h>

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "generated/input_rules.hpp"
#include "validators/check/validate_file.hpp"
#include "validators/schema/versioned_file.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(UnexpectedException, BecomesAFindingWithItsTypeButNotItsText) {
  ValidatedFile file{"r.json"};
  report_exceptions(file, [] { throw std::out_of_range("auditor@tenant.example"); });
  report_exceptions(file, [] { throw RowSplitError(); });
  report_exceptions(file, [] { throw std::bad_alloc(); });
  Report report;
  append_to_report(std::move(file), report);
  ASSERT_EQ(report.findings.size(), 3);
  EXPECT_THAT(report.findings[0].message, AllOf(HasSubstr("std::out_of_range"), Not(HasSubstr("auditor"))));
  EXPECT_EQ(report.findings[0].rule, &rule::internal_error);
  EXPECT_EQ(report.findings[1].rule, &rule::internal_error);
  EXPECT_EQ(report.findings[2].rule, &rule::limit);
  EXPECT_EQ(report.compute_verdict(), Verdict::Incomplete);
}

TEST(UnexpectedException, WhileLocatingKeepsTheOtherFindings) {
  ValidatedFile file = validate_source(Source::from_bytes("r.xml", read_example("run.junit.xml")), {});
  file.findings.get_items() = {Finding(rule::schema_value, "/case/not-an-index", "invalid")};
  Report report;
  append_to_report(std::move(file), report);
  ASSERT_EQ(report.findings.size(), 2);
  EXPECT_EQ(report.findings[0].rule, &rule::schema_value);
  EXPECT_EQ(report.findings[1].rule, &rule::internal_error);
  EXPECT_EQ(report.findings[1].file, "r.xml");
}

TEST(UnexpectedException, InAVersionedFileWithholdsItsText) {
  const auto read_case = [] {
    read_versioned_file(get_source_directory() / "fixtures/certify/plan-pack.json",
                        {.version_member = "format", .version = 1, .required_member = "request"},
                        [](const auto& /*document*/) { throw std::out_of_range("auditor@tenant.example"); });
  };
  EXPECT_THAT(read_case, ::testing::ThrowsMessage<std::runtime_error>(
                             AllOf(HasSubstr("plan-pack.json: an unexpected"), Not(HasSubstr("auditor")))));
}

}  // namespace
}  // namespace conform::testing
