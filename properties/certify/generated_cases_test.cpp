#include <gmock/gmock.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "properties/certify/certify.hpp"
#include "properties/testing/producers.hpp"

namespace conform::testing {
namespace {

/// Returns the first attribute of `test` for which Maester would report InvalidMetadata, or an empty string.
std::string find_invalid_attribute(const Json& test) {
  static const std::initializer_list<std::pair<const char*, RE2>> grammars = {
      {"Id", "[A-Za-z][A-Za-z0-9]*([.-][A-Za-z0-9_]+)+"},
      {"Id", ".{1,64}"},
      {"Title", "[^\r\n]+"},
      {"Product", "[^\r\n]{1,40}"},
      {"RelatedProduct", "[^\r\n]{1,40}"},
      {"Feature", "[^\r\n]{1,60}"},
      {"Area", "[^\r\n]{1,60}"},
      {"Severity", "Critical|High|Medium|Low|Info"},
      {"Tag", "[^,]+"},
      {"License", R"([\w-]+(&[\w-]+)*)"},
      {"TenantType", "Workforce|External"},
      {"Cloud", "Commercial|GCC|GCCHigh|DoD|China"},
      {"Platform", "Windows|Linux|MacOS"},
      {"Step", R"([a-z0-9-]+\.[a-z0-9-]+)"}};
  for (const auto& [name, pattern] : grammars) {
    // Iterating over a string visits the string itself, and iterating over null visits nothing.
    for (const Json& value : test.value(name, Json())) {
      if (!RE2::FullMatch(value.get<std::string>(), pattern)) return name;
    }
  }
  if (test["Title"].is_null()) return "Title";
  if (test.value("Step", Json()).size() > 3) return "Step";
  return std::ranges::contains(test["RelatedProduct"], test["Product"]) ? "RelatedProduct" : "";
}

TEST(GeneratedCases, PlansHaveOnlyValidTests) {
  std::set<std::string> invalid_attributes;
  std::size_t related_count = 0;
  ProxyProducer producer([&](const Json& request) {
    for (const Json& test : request.value("tests", Json())) {
      invalid_attributes.insert(find_invalid_attribute(test));
      related_count += test["RelatedProduct"].size();
    }
    return std::nullopt;
  });
  certify_producer(producer, "", {.seed = 6, .random_case_count = 600, .operations = {Operation::Plan}});
  EXPECT_THAT(invalid_attributes, ::testing::ElementsAre(""));
  EXPECT_GT(related_count, 10);
}

TEST(GeneratedCases, RowsNameOnlyRequirementsOfMaestersCatalog) {
  std::set<std::string> controls;
  ProxyProducer producer([&](const Json& request) {
    for (const Json& part : request.value("parts", Json())) {
      for (const Json& row : part["Tests"]) controls.insert(row["Control"].begin(), row["Control"].end());
    }
    return std::nullopt;
  });
  certify_producer(producer, "", {.operations = {Operation::Merge}});
  EXPECT_THAT(controls, ::testing::ElementsAre("cis-m365:1.1.1", "nist-800-53-r5:IA-2"));
}

TEST(GeneratedCases, ExceedTheSizesOfPublishedResults) {
  for (const Operation operation : {Operation::Merge, Operation::Xml}) {
    std::size_t row_count = 0;
    std::size_t name_size = 0;
    std::size_t text_size = 0;
    ProxyProducer producer([&](const Json& request) {
      if (request["op"] == "hello") return std::nullopt;
      const Json& rows = (request.contains("parts") ? request["parts"][0] : request["result"])["Tests"];
      row_count = std::max(row_count, rows.size());
      for (const Json& row : rows) {
        name_size = std::max(name_size, row["Name"].dump().size());
        text_size = std::max(text_size, row["ReasonDetail"].dump().size());
      }
      return std::nullopt;
    });
    certify_producer(producer, "", {.random_case_count = 0, .operations = {operation}});
    EXPECT_GT(row_count, 1'000);
    EXPECT_GT(name_size, 1'000);
    EXPECT_GT(text_size, 100 * 1024);
  }
}

}  // namespace
}  // namespace conform::testing
