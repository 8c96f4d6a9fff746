#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/support/embedded_files.hpp"
#include "validators/testing/corpus.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using OrderedJson = nlohmann::ordered_json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

OrderedJson load_released_schema() { return OrderedJson::parse(get_embedded_text("schemas/result-2.1.schema.json")); }

TEST(SchemaDiffCommand, ReportsBothLocationsAndWitnessInAnyEncoding) {
  const Workspace workspace;
  workspace.write_text("old.json", R"({"properties": {"a": {"maximum": 1}}})");
  const std::string draft = "{\r\n  \"properties\": {\"a\": {\"maximum\": 2}}\r\n}";
  std::string utf16 = "\xFF\xFE";
  for (const char character : draft) utf16 += {character, '\0'};
  for (const std::string& bytes : {draft, "\xEF\xBB\xBF" + draft, utf16}) {
    workspace.write_text("new.json", bytes);
    const ProgramRun run = workspace.run({"schema-diff", "old.json", "new.json"});
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_THAT(run.out,
                AllOf(HasSubstr("new.json:2:35: error: in a, maximum changes from 1 to 2, so 2 is now allowed"),
                      HasSubstr("old.json:1:34 #/properties/a/maximum"), HasSubstr(R"({"a":2})"),
                      HasSubstr("is breaking (1 change) for readers")));
  }
}

TEST(SchemaDiffCommand, RejectsFilesThatAreNotSchemas) {
  const Workspace workspace;
  workspace.write_text("good.json", "{}");
  workspace.write_text("cut.json", R"({"type": )");
  workspace.write_text("empty.json", "");
  workspace.write_text("list.json", "[]");
  workspace.write_text("run.json", read_example("run.json"));
  workspace.write_text("settings.json", R"({"title": "Settings", "retries": 3})");
  for (const char* name : {"settings.json", "cut.json", "empty.json", "list.json", "run.json", "absent.json"}) {
    for (const auto& arguments :
         {std::vector<std::string>{"schema-diff", name, "good.json"}, {"check", "run.json", "--schema", name}}) {
      const ProgramRun run = workspace.run(arguments);
      EXPECT_EQ(run.exit_code, 2) << name;
      EXPECT_THAT(run.out, ::testing::StartsWith(name));
    }
  }
  EXPECT_THAT(workspace.run({"schema-diff", "good.json", "good.json", "--direction", "reader"}).err,
              HasSubstr("readers"));
}

TEST(SchemaDiffCommand, ValidatesCorpusIgnoringSchemaVersion) {
  const Workspace workspace;
  workspace.write_text("old.json", load_released_schema().dump());
  workspace.write_text("stored/run.json", read_example("run.json"));
  workspace.write_text("stored/tenants.json",
                       OrderedJson{{"Tenants", OrderedJson::array({OrderedJson::parse(read_example("run.json"))})},
                                   {"EndOfJson", "EndOfJson"}}
                           .dump());
  workspace.write_text("stored/report.html", "<html>");
  workspace.write_text("other/report.html", "<html>");
  const auto diff_with_corpus = [&](const OrderedJson& draft, const char* directory) {
    workspace.write_text("new.json", draft.dump());
    return workspace.run({"schema-diff", "old.json", "new.json", "--corpus", directory});
  };
  OrderedJson draft = load_released_schema();
  draft["properties"]["SchemaVersion"] = {{"const", "2.2"}};
  const ProgramRun unchanged = diff_with_corpus(draft, "stored");
  EXPECT_EQ(unchanged.exit_code, 0);
  EXPECT_THAT(unchanged.out,
              HasSubstr("validated 2 stored results (0 valid against only one schema, 0 against neither)"));
  EXPECT_EQ(diff_with_corpus(draft, "other").exit_code, 2);
  workspace.write_text("settings.json", R"({"retries": 3})");
  EXPECT_EQ(diff_with_corpus(draft, "settings.json").exit_code, 2);
  OrderedJson row_draft = draft;
  row_draft["definitions"]["row"]["properties"]["Index"]["maximum"] = 10;
  EXPECT_THAT(diff_with_corpus(row_draft, "stored/run.json").out,
              AllOf(HasSubstr("[stored-now-fails]"), HasSubstr("(and 1 more error)")));
  draft["properties"]["Account"]["maxLength"] = 3;
  const ProgramRun changed = diff_with_corpus(draft, "stored");
  EXPECT_EQ(changed.exit_code, 1);
  EXPECT_THAT(changed.out, AllOf(HasSubstr("but not against the new one: Account is a string"),
                                 HasSubstr("Tenants[0].Account"), Not(HasSubstr("auditor@"))));
}

TEST(CheckWithSchema, UsesDraftEnumsAndStillRunsRules) {
  const Workspace workspace;
  OrderedJson result = OrderedJson::parse(read_example("run.json"));
  result["SchemaVersion"] = "2.2";
  result["Tests"][0]["UserImpact"] = "Severe";
  OrderedJson draft = load_released_schema();
  const auto run_check_with_draft = [&] {
    workspace.write_text("run.json", result.dump(2));
    workspace.write_text("draft.json", draft.dump());
    return workspace.run({"check", "run.json", "--schema", "draft.json", "--strict"});
  };
  EXPECT_THAT(run_check_with_draft().out, AllOf(HasSubstr("error: UserImpact"), HasSubstr("1 error, 0 warnings")));
  draft["definitions"]["row"]["properties"]["UserImpact"]["enum"].push_back("Severe");
  EXPECT_EQ(run_check_with_draft().exit_code, 0);
  result["TotalCount"] = 999;
  EXPECT_THAT(run_check_with_draft().out, AllOf(HasSubstr("TotalCount is 999"), HasSubstr("1 error, 0 warnings")));
}

TEST(CheckWithSchema, AcceptsDraftForNewMajorVersion) {
  const Workspace workspace;
  OrderedJson result = OrderedJson::parse(read_example("run.json"));
  OrderedJson draft = load_released_schema();
  result["SchemaVersion"] = "3.0";
  draft["properties"]["SchemaVersion"] = {{"const", "3.0"}};
  const auto run_check_with_draft = [&] {
    workspace.write_text("run.json", result.dump(2));
    workspace.write_text("draft.json", draft.dump());
    return workspace.run({"check", "run.json", "--schema", "draft.json"});
  };
  EXPECT_THAT(run_check_with_draft().out, HasSubstr("0 errors, 0 warnings"));
  for (OrderedJson& row : result["Tests"]) row["Duration"] = 1.5;
  EXPECT_EQ(run_check_with_draft().exit_code, 1);
  draft["definitions"]["row"]["properties"]["Duration"] = {{"type", "number"}};
  EXPECT_THAT(run_check_with_draft().out,
              AllOf(HasSubstr("the rules that need the value cannot run"), HasSubstr("0 errors, 1 warning")));
}

TEST_F(Corpus, WrappedBuiltInSchemaGivesSameExitCodeOnRealResults) {
  const Workspace workspace;
  OrderedJson schema = load_released_schema();
  const OrderedJson definitions = schema["definitions"];
  schema.erase("definitions");
  workspace.write_text("draft.json",
                       OrderedJson{{"allOf", OrderedJson::array({schema})}, {"definitions", definitions}}.dump());
  const ProgramRun plain = workspace.run({"check", get_path("v2.1")});
  const ProgramRun wrapped = workspace.run({"check", get_path("v2.1"), "--schema", "draft.json"});
  EXPECT_THAT(plain.out, HasSubstr("schema 2.1 results"));
  EXPECT_EQ(wrapped.exit_code, plain.exit_code) << wrapped.out;
}

}  // namespace

}  // namespace conform::testing
