#include "properties/certify/certify.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "properties/protocol/serve.hpp"
#include "properties/testing/producers.hpp"
#include "properties/testing/variants.hpp"
#include "validators/schema/schema_validator.hpp"
#include "validators/support/embedded_files.hpp"

namespace conform::testing {
namespace {

/// Returns the seeds 1 to CONFORM_SEEDS. The default is 2; the full measurement uses 20.
auto get_seeds() {
  const char* seed_count = std::getenv("CONFORM_SEEDS");
  return std::views::iota(1ULL, std::stoull(seed_count == nullptr ? "2" : seed_count) + 1);
}

std::size_t count_request_rows(const Json& request) {
  if (request.contains("tests")) return request["tests"].size();
  if (request.contains("result")) return request["result"]["Tests"].size();
  std::size_t row_count = 0;
  for (const Json& part : request["parts"]) row_count += part["Tests"].size();
  return row_count;
}

std::vector<ProducerVariant> concatenate(std::initializer_list<std::vector<ProducerVariant>> lists) {
  return lists | std::views::join | std::ranges::to<std::vector>();
}

const std::vector<ProducerVariant>& get_nonconforming_variants() {
  static const std::vector<ProducerVariant> variants =
      concatenate({make_nonconforming_mergers(), make_nonconforming_xml_writers(), make_nonconforming_planners()});
  return variants;
}

const std::vector<ProducerVariant>& get_conforming_variants() {
  static const std::vector<ProducerVariant> variants =
      concatenate({make_conforming_mergers(), make_conforming_planners()});
  return variants;
}

TEST(Certify, ReferenceSatisfiesEveryLawWithFullCoverage) {
  ReferenceProducer producer;
  const Report report = certify_producer(producer, "", {.seed = 7});
  EXPECT_EQ(report.compute_verdict(), Verdict::Pass) << format_messages(report);
  const Certification& certification = *report.certification;
  EXPECT_EQ(certification.laws.size(), std::ranges::count(get_all_rules(), RuleKind::Law, &Rule::kind));
  for (const LawStatistics& law : certification.laws) EXPECT_GT(law.checked_count, 0) << law.law->id;
  for (const OperationStatistics& operation : certification.operations)
    EXPECT_THAT(operation.missed_codes, ::testing::IsEmpty()) << operation.name;
  EXPECT_EQ(certification.operations[0].reached_codes.size(), 37);
  EXPECT_EQ(certification.order_coverage->pairs.size(), 210);
  for (const OrderCoverage::CheckPair& pair : certification.order_coverage->pairs)
    EXPECT_EQ(pair.test_count > 0, pair.is_possible) << pair.first << ' ' << pair.second;
  for (const OrderCoverage::SwitchCounts& enforce_switch : certification.order_coverage->switches)
    EXPECT_TRUE(enforce_switch.on_count > 0 && enforce_switch.off_count > 0) << enforce_switch.name;
}

TEST(Certify, DefaultRunStaysWithinTheRequestLimits) {
  for (const std::uint64_t seed : get_seeds()) {
    std::map<std::string, std::size_t> request_counts;
    ProxyProducer producer([&](const Json& request) {
      ++request_counts[request["op"]];
      return std::nullopt;
    });
    const Report report = certify_producer(producer, "", {.seed = seed});
    EXPECT_THAT(format_messages(report), ::testing::Not(::testing::HasSubstr("law-"))) << "seed " << seed;
    const std::size_t total = std::ranges::fold_left(request_counts | std::views::values, 0UZ, std::plus());
    EXPECT_LE(total, 600) << "seed " << seed;
    EXPECT_LE(request_counts["plan"], 150) << "seed " << seed;
    EXPECT_EQ(report.certification->request_count, total);
    EXPECT_EQ(report.certification->operations[2].request_count, request_counts["plan"]);
  }
}

class NonconformingVariant : public ::testing::TestWithParam<std::size_t> {};

TEST_P(NonconformingVariant, IsDetectedShrunkAndReplayed) {
  const ProducerVariant& variant = get_nonconforming_variants()[GetParam()];
  for (const std::uint64_t seed : get_seeds()) {
    VariantProducer producer(variant);
    std::vector<std::string> saved_cases;
    const auto save_case = [&](const std::string& name, const std::string& text) {
      saved_cases.push_back(text);
      return name;
    };
    const Report report = certify_producer(
        producer, "",
        {.seed = seed, .operations = {variant.operation}, .stops_at_first_failure = true, .save_case = save_case});
    ASSERT_EQ(report.compute_verdict(), Verdict::Fail) << "seed " << seed << '\n' << format_messages(report);
    ASSERT_FALSE(saved_cases.empty());
    // A cycle of simplifications would use all 1,000 attempts.
    EXPECT_LT(report.certification->request_count, 900) << "seed " << seed;
    for (const std::string& text : saved_cases) {
      EXPECT_LE(count_request_rows(Json::parse(text)["request"]), variant.max_row_count) << "seed " << seed << '\n'
                                                                                         << format_messages(report);
      EXPECT_THAT(format_messages(certify_producer(producer, "", {.replay_cases = {read_case(text)}})),
                  ::testing::HasSubstr(Json::parse(text)["law"].get<std::string>()));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Producer, NonconformingVariant,
                         ::testing::Range<std::size_t>(0, get_nonconforming_variants().size()),
                         [](const auto& param_info) { return get_nonconforming_variants()[param_info.param].name; });

class ConformingVariant : public ::testing::TestWithParam<std::size_t> {};

TEST_P(ConformingVariant, PassesDespiteUnspecifiedDifferences) {
  VariantProducer producer(get_conforming_variants()[GetParam()]);
  const Report report = certify_producer(
      producer, "", {.policy = {.strict = true}, .operations = {get_conforming_variants()[GetParam()].operation}});
  EXPECT_EQ(report.compute_verdict(), Verdict::Pass) << format_messages(report);
}

INSTANTIATE_TEST_SUITE_P(Producer, ConformingVariant,
                         ::testing::Range<std::size_t>(0, get_conforming_variants().size()),
                         [](const auto& param_info) { return get_conforming_variants()[param_info.param].name; });

TEST(Certify, KnownDeviationsFailWhenPedantic) {
  ReferenceProducer producer;
  const Report report = certify_producer(
      producer, "", {.policy = {.pedantic = true}, .random_case_count = 0, .operations = {Operation::Plan}});
  EXPECT_THAT(format_messages(report), ::testing::AllOf(::testing::HasSubstr("departure-pack-codes"),
                                                        ::testing::HasSubstr("departure-license-pair")));
  EXPECT_EQ(report.compute_verdict(), Verdict::Fail);
}

TEST(Certify, DetectsViolationsInFollowUpRequests) {
  const auto certify_with_edit = [](Operation operation, const std::function<void(Json&)>& edit_request) {
    VariantProducer producer(make_request_variant("", operation, [&](Json& request) {
      if (request["id"].get<int>() % 5 == 0 || request.value("parts", Json()).size() == 1) edit_request(request);
    }));
    return format_messages(certify_producer(producer, "", {.random_case_count = 40, .operations = {operation}}));
  };
  const std::string merge_messages = certify_with_edit(Operation::Merge, [](Json& request) {
    for (Json& part : request["parts"]) part["Tests"].clear();
  });
  for (const char* law : {"repeat", "order", "grouping", "one-part", "split"})
    EXPECT_THAT(merge_messages, ::testing::HasSubstr(std::string("law-merge-") + law + ':'));
  const std::string plan_messages = certify_with_edit(Operation::Plan, [](Json& request) {
    for (Json& test : request["tests"]) test["Problem"] = "LoadFailed";
  });
  for (const char* law : {"later", "repair", "neighbours"})
    EXPECT_THAT(plan_messages, ::testing::HasSubstr(std::string("law-order-") + law + ':'));
}

TEST(Certify, ReferenceMatchesFixedCaseExpectations) {
  std::size_t fixture_count = 0;
  for (const EmbeddedFile& file : get_embedded_files()) {
    if (!file.path.starts_with("fixtures/certify/")) continue;
    ++fixture_count;
    const Json fixture = Json::parse(file.text);
    const Json reply = call_reference(fixture["request"]);
    if (fixture["expect"].is_string()) {
      EXPECT_TRUE(reply.contains("refused")) << file.path;
    } else if (reply.contains("xml")) {
      for (const Json& fragment : fixture["expect"])
        EXPECT_THAT(reply["xml"].get<std::string>(), ::testing::HasSubstr(fragment.get<std::string>()));
    } else {
      Json actual = Json::object();
      for (const Json& row : reply.contains("rows") ? reply["rows"] : reply["result"]["Tests"])
        actual[row["Id"].get<std::string>()] = row[reply.contains("rows") ? "ReasonCode" : "Result"];
      EXPECT_EQ(actual, fixture["expect"]) << file.path;
    }
  }
  EXPECT_EQ(fixture_count, load_fixed_cases().size());
  EXPECT_GT(fixture_count, 3);
}

TEST(Certify, MessagesMatchTheProtocolSchema) {
  struct ValidatingProducer final : Producer {
    std::string exchange_line(const std::string& request) override {
      const std::string reply = handle_request_line(request);
      for (const std::string& line : {request, reply})
        EXPECT_TRUE(++line_count % 7 > 2 || schema.accepts(nlohmann::json::parse(line))) << line.substr(0, 900);
      return reply;
    }
    SchemaValidator schema{nlohmann::json::parse(get_embedded_text("schemas/adapter.schema.json"))};
    int line_count = 0;
  } producer;
  certify_producer(producer, "", {.random_case_count = 5});
  EXPECT_FALSE(producer.schema.accepts(nlohmann::json{{"id", 1}, {"op", "merge"}}));
}

}  // namespace
}  // namespace conform::testing
