#include "properties/reader_command/edge_cases.hpp"

#include <format>
#include <map>
#include <set>
#include <utility>

#include "properties/generators/scenarios.hpp"
#include "validators/reference/member_rewrites.hpp"
#include "validators/reference/merged_result.hpp"
#include "validators/reference/sample_scenario.hpp"
#include "validators/reference/simulated_result.hpp"

namespace conform::readers {
namespace {

std::string describe_row(const Row& row) {
  return std::format("a {} {} that is {}{}{}", row.is_pester() ? "Pester-format" : "native",
                     row.is_unexpanded_family() ? "family"
                     : row.is_instance()        ? "family's instance"
                     : row.package.is_set()     ? "pack's test"
                                                : "test",
                     get_name(*row.result), row.reason.is_set() ? " with " : "",
                     row.reason.is_set() ? get_name(*row.reason) : "");
}

/// Maps the name of a row member to its JSON text.
using MemberOverrides = std::map<std::string_view, std::string_view>;

/// Returns `loaded` with `members` replaced in every row, for values that Maester writes and the reference model does
/// not.
std::string override_row_members(const LoadedResult& loaded, const MemberOverrides& members) {
  return to_json_string([&](JsonWriter& out) {
    MemberRewrites rewrites;
    for (const auto& [key, json] : members) rewrites[key] = [&out, json] { out.write_raw(json); };
    const auto write_rows = [&] {
      FragmentParser parser;
      out.write_array([&] {
        for (std::size_t i = 0; i < loaded.result.rows.size(); ++i)
          write_rewritten_value(out, loaded.parse_row(parser, i), rewrites);
      });
    };
    write_rewritten_value(out, loaded.envelope, {{"Tests", write_rows}});
  });
}

}  // namespace

std::vector<EdgeCase> generate_edge_cases() {
  constexpr std::size_t sample_row_count = 60;
  const Scenario sample = generate_sample_scenario(sample_row_count, 1);
  Scenario dry_run = sample;
  dry_run.command.dry_run = true;
  const InMemoryParts parts(
      {serialize_result(make_part_scenario(sample, 0, 2)), serialize_result(make_part_scenario(sample, 1, 2))});
  std::vector<EdgeCase> cases{
      {"a typical run", serialize_result(sample)},
      {"a dry run", serialize_result(dry_run)},
      {"a merged run", to_json_string([&](JsonWriter& out) { write_merged_result(out, parts.parts); })}};
  // A reader may take seconds to start, so a run that adds no new kind of row is skipped.
  std::set<std::string> seen_descriptions;
  for (const Scenario& scenario : make_systematic_runs(false)) {
    std::string text = serialize_result(scenario);
    const InMemoryParts loaded({text});
    std::string description;
    for (const Row& row : loaded.results[0].result.rows) {
      if (!seen_descriptions.insert(describe_row(row)).second) continue;
      description = describe_row(row);
      if (row.reason.equals(ReasonCode::LoadFailed))
        cases.push_back({"a test whose file could not be read",
                         override_row_members(loaded.results[0], {{"Title", "null"}, {"HelpUrl", "null"}})});
      if (row.reason.equals(ReasonCode::ExcludedByTag))
        cases.push_back({"a test whose product is excluded",
                         override_row_members(loaded.results[0], {{"ReasonCode", R"("ExcludedByProduct")"}})});
    }
    if (!description.empty()) cases.push_back({description, std::move(text)});
  }
  return cases;
}

}  // namespace conform::readers
