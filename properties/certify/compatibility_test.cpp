#include <gmock/gmock.h>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <string>

#include "properties/certify/certify.hpp"
#include "properties/testing/producers.hpp"
#include "validators/testing/directories.hpp"

namespace conform::testing {
namespace {

using ::testing::HasSubstr;

/// Returns a correct producer that replies to hello with `members` added to those of the first release.
ProxyProducer make_declaring_producer(const Json& members) {
  return ProxyProducer([=](const Json& request) -> std::optional<Json> {
    if (request["op"] != "hello") return std::nullopt;
    Json reply{{"name", "example"}, {"version", "1"}, {"ops", {"merge", "xml", "plan"}}};
    reply.update(members);
    return reply;
  });
}

TEST(AdapterCompatibility, AdapterWithoutSchemaVersionReceivesNothingOfSchema22) {
  ProxyProducer producer([](const Json& request) -> std::optional<Json> {
    if (request == Json{{"id", 1}, {"op", "hello"}, {"protocol", 1}})
      return Json{{"name", "example"}, {"version", "1"}, {"ops", {"merge", "xml", "plan"}}};
    const std::string line = request.dump();
    for (const char* text : {R"("2.2")", R"("Step)", "stepCatalog", "IncludePrerequisites", "HybridIdentity"}) {
      if (line.contains(text)) return Json{{"error", text}};
    }
    return std::nullopt;
  });
  const Report report = certify_producer(producer, "", {.policy = {.strict = true}});
  EXPECT_EQ(report.compute_verdict(), Verdict::Pass) << format_messages(report);
  EXPECT_EQ(report.certification->schema_version, "2.1");
  for (const LawStatistics& law : report.certification->laws) EXPECT_GT(law.checked_count, 0) << law.law->id;
}

TEST(AdapterCompatibility, DeclaredVersionSelectsTheSchema) {
  for (const auto& [declared, tested] :
       std::map<std::string, std::string>{{"2.1", "2.1"}, {"2.2", "2.2"}, {"2.10", "2.2"}}) {
    ProxyProducer producer = make_declaring_producer({{"schemaVersion", declared}});
    EXPECT_EQ(certify_producer(producer, "", {.operations = {}}).certification->schema_version, tested);
  }
  for (const Json& declared : {Json(2.2), Json("2.x"), Json("2.0"), Json("3.1")}) {
    ProxyProducer producer = make_declaring_producer({{"schemaVersion", declared}});
    EXPECT_THAT(format_messages(certify_producer(producer, "", {})),
                HasSubstr("\"schemaVersion\" in the reply must be"));
  }
}

TEST(AdapterCompatibility, RequiredSchemaMustBeDeclared) {
  ProxyProducer producer = make_declaring_producer(Json::object());
  EXPECT_THAT(format_messages(certify_producer(producer, "", {.schema_version = SchemaVersion::V2_2})),
              HasSubstr("adapter-operation: --schema-version requires schema 2.2"));
  EXPECT_THAT(
      format_messages(certify_producer(producer, "", {.replay_cases = {{Scenario{.version = SchemaVersion::V2_2}}}})),
      HasSubstr("adapter-operation: a --replay case requires schema 2.2"));
}

TEST(SavedCaseCompatibility, ReleasedCasesReplay) {
  std::size_t case_count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(get_source_directory() / "fixtures/released-cases")) {
    ++case_count;
    const std::string text = (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
    const Json saved = Json::parse(text);
    const CertifyOptions options{.replay_cases = {read_case(text)}};
    ProxyProducer correct_producer = make_declaring_producer(Json::object());
    EXPECT_EQ(certify_producer(correct_producer, "", options).compute_verdict(), Verdict::Pass) << entry.path();

    ProxyProducer faulty_producer([&](Json request) {
      request.erase("id");
      return request == saved["request"] ? std::optional(saved["received"]) : std::nullopt;
    });
    EXPECT_THAT(format_messages(certify_producer(faulty_producer, "", options)),
                HasSubstr(saved["law"].get<std::string>() + ':'));
  }
  EXPECT_EQ(case_count, 3);
}

}  // namespace
}  // namespace conform::testing
