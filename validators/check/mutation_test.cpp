#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/check/validate_file.hpp"
#include "validators/json/json_scanner.hpp"
#include "validators/reference/merged_result.hpp"
#include "validators/reference/sample_scenario.hpp"
#include "validators/reference/simulated_result.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/support/parallel.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

// Mutates each value that the schema describes, one at a time. Every mutation that produces no error or warning must be
// listed in fixtures/free-changes.json.
namespace conform::testing {
namespace {

/// The location of one value in a result.
struct MutationSite {
  const std::string* text;
  /// The JSON pointer, with * for each array index and each key that the schema does not name.
  std::string path_pattern;
  IndexRange value_range;
  /// The range to delete: the value, its key and one comma.
  IndexRange removal_range;
};

void collect_sites(const std::string& text, JsonScanner& scanner, const SchemaNode& schema,
                   const std::string& path_pattern, std::vector<MutationSite>& sites) {
  std::size_t previous_end = scanner.get_offset() + 1;
  const auto visit_child = [&](const SchemaNode* child_schema, std::string_view token) {
    const std::size_t begin = scanner.get_offset();
    const std::string child_pattern = path_pattern + '/' + std::string(token);
    if (child_schema == nullptr) {
      scanner.skip_value();
    } else {
      collect_sites(text, scanner, *child_schema, child_pattern, sites);
    }
    const std::size_t end = scanner.get_offset();
    const bool includes_next_comma = text[previous_end] != ',' && text[end] == ',';
    if (child_schema != nullptr)
      sites.push_back({&text, child_pattern, {begin, end}, {previous_end, end + (includes_next_comma ? 1 : 0)}});
    previous_end = end;
  };
  if (scanner.peek() == '{') {
    scanner.for_each_member([&](std::string_view key) {
      visit_child(schema.find_member_schema(key), contains(schema.member_names.get_keys(), key) ? key : "*");
    });
  } else if (scanner.peek() == '[') {
    scanner.for_each_item([&] { visit_child(schema.items, "*"); });
  } else {
    scanner.skip_value();
  }
}

bool is_valid_result(std::string text) {
  const ValidatedFile file = validate_source(Source::from_bytes("result.json", std::move(text)), {});
  EXPECT_FALSE(file.findings.has_finding(*find_rule("json-malformed")));
  const std::vector<Finding>& findings = file.findings.get_items();
  return std::ranges::all_of(findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
}

std::vector<std::string> make_sample_results() {
  const Scenario small_scenario = generate_sample_scenario(8, 2);
  const InMemoryParts parts({serialize_result(make_part_scenario(small_scenario, 0, 2)),
                             serialize_result(make_part_scenario(small_scenario, 1, 2))});
  std::vector<std::string> texts{serialize_result(generate_sample_scenario(20, 1)),
                                 to_json_line([&](JsonWriter& writer) { write_merged_result(writer, parts.parts); }),
                                 // Covers what the generator does not produce: packs, a previous run and Pester rows.
                                 read_example("run.json")};
  for (std::string& text : texts) text = nlohmann::ordered_json::parse(text).dump();
  return texts;
}

/// Returns other values of the type of `value`: a new one and, for a string, one from `observed_values`, such as
/// another enum value.
std::vector<std::string> make_alternative_values(std::string_view value,
                                                 const std::set<std::string_view>& observed_values) {
  if (value == "true" || value == "false") return {value == "true" ? "false" : "true"};
  if (std::isdigit(value.back()) != 0) return {std::to_string(std::stoll(std::string(value)) + 1)};
  if (!value.starts_with('"')) return {};
  std::vector<std::string> values{std::string(value).insert(value.size() - 1, "x")};
  const auto alternative = std::ranges::find_if(observed_values, [&](std::string_view candidate) {
    return candidate != value && candidate.starts_with('"') && candidate.size() > 2;
  });
  if (alternative != observed_values.end()) values.emplace_back(*alternative);
  return values;
}

struct ValueMutation {
  std::string name;
  const MutationSite* site;
  IndexRange range;
  std::string replacement;
  bool is_accepted = false;
};

std::vector<ValueMutation> make_mutations(const std::vector<MutationSite>& sites) {
  std::map<std::string_view, std::set<std::string_view>> values_by_pattern;
  for (const MutationSite& site : sites)
    values_by_pattern[site.path_pattern].insert(site.value_range.slice(*site.text));
  std::vector<ValueMutation> mutations;
  for (const MutationSite& site : sites) {
    const std::string_view value = site.value_range.slice(*site.text);
    mutations.push_back({"delete", &site, site.removal_range, ""});
    mutations.push_back({"retype", &site, site.value_range, std::isdigit(value.back()) != 0 ? "\"7\"" : "7"});
    if (value != "null") mutations.push_back({"null", &site, site.value_range, "null"});
    for (std::string& alternative : make_alternative_values(value, values_by_pattern[site.path_pattern]))
      mutations.push_back({"alter", &site, site.value_range, std::move(alternative)});
  }
  return mutations;
}

/// Returns "<path pattern> <mutation name>" for each accepted mutation, followed by "?" if it is accepted at only some
/// sites.
std::set<std::string> get_accepted_mutations(const std::vector<ValueMutation>& mutations) {
  std::map<std::string, std::set<bool>> verdicts;
  for (const ValueMutation& mutation : mutations)
    verdicts[mutation.site->path_pattern + ' ' + mutation.name].insert(mutation.is_accepted);
  std::set<std::string> names;
  for (const auto& [name, outcomes] : verdicts) {
    if (outcomes.contains(true)) names.insert(outcomes.contains(false) ? name + '?' : name);
  }
  return names;
}

std::set<std::string> read_allowed_mutations() {
  std::set<std::string> names;
  const auto document = nlohmann::json::parse(read_file(get_source_directory() / "fixtures/free-changes.json"));
  for (const auto& group : document.at("free")) {
    EXPECT_FALSE(group.at("reason").get<std::string>().empty());
    for (const auto& [path_pattern, mutation_names] : group.at("changes").items()) {
      std::istringstream stream(mutation_names.get<std::string>());
      for (std::string mutation; stream >> mutation;) names.insert((path_pattern + ' ').append(mutation));
    }
  }
  return names;
}

/// Returns true if `name`, which starts with a path pattern, is in a member that schema 2.2 adds.
bool is_in_2_2_member(std::string_view name) {
  constexpr auto prefixes =
      std::to_array<std::string_view>({"/Steps", "/Goals", "/Tests/*/Step", "/Previous/LastKnown",
                                       "/TenantContext/HybridIdentity", "/MaesterConfig/Measures"});
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Mutates the members of `texts` that `version` adds to the previous version or, for 2.1, all of them.
void expect_only_allowed_mutations_pass(const std::vector<std::string>& texts, SchemaVersion version) {
  const auto is_out_of_scope = [&](std::string_view name) {
    return is_in_2_2_member(name) != (version == SchemaVersion::V2_2);
  };
  std::vector<MutationSite> sites;
  for (const std::string& text : texts) {
    ASSERT_TRUE(is_valid_result(text));
    JsonScanner scanner(text);
    collect_sites(text, scanner, get_result_schema(version), "", sites);
  }
  std::erase_if(sites, [&](const MutationSite& site) { return is_out_of_scope(site.path_pattern); });
  std::vector<ValueMutation> mutations = make_mutations(sites);
  parallel_for(mutations.size(), [&](std::size_t i) {
    ValueMutation& mutation = mutations[i];
    mutation.is_accepted = is_valid_result(
        std::string(*mutation.site->text)
            .replace(mutation.range.begin, mutation.range.end - mutation.range.begin, mutation.replacement));
  });
  const std::set<std::string> accepted = get_accepted_mutations(mutations);
  std::set<std::string> allowed = read_allowed_mutations();
  std::erase_if(allowed, is_out_of_scope);
  for (const std::string& name : accepted) EXPECT_TRUE(allowed.contains(name)) << "passes, and is not listed: " << name;
  for (const std::string& name : allowed)
    EXPECT_TRUE(accepted.contains(name)) << "is listed, but does not pass: " << name;
}

TEST(MutationSweep, EachMutationIsReportedOrAllowlisted) {
  expect_only_allowed_mutations_pass(make_sample_results(), SchemaVersion::V2_1);
}

TEST(MutationSweep, EachMutationOfASchema22MemberIsReportedOrAllowlisted) {
  expect_only_allowed_mutations_pass({nlohmann::ordered_json::parse(read_example("steps.json")).dump()},
                                     SchemaVersion::V2_2);
}

}  // namespace

}  // namespace conform::testing
