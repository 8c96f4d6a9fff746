// The fuzz target for Maester's legacy tables, which `readers --legacy-tables` reads.
#include <algorithm>
#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/fuzz_target.hpp"
#include "validators/readers/check_readers.hpp"
#include "validators/readers/legacy_tables.hpp"
#include "validators/support/platform/temporary_directory.hpp"

namespace conform::readers {
namespace {

/// `input` has the table of tags on its first line, followed by the table of ids.
void fuzz_legacy_tables(std::string_view input) {
  static const TemporaryDirectory directory;
  const std::size_t end = std::min(input.find('\n'), input.size());
  std::ofstream(directory.get_path() + "/Maester.LegacyTags.json") << input.substr(0, end);
  std::ofstream(directory.get_path() + "/Maester.LegacyIds.json") << input.substr(end);
  const bool are_tables_valid = LegacyTables::read(directory.get_path()).has_value();

  const std::string old_path = get_example_path("maester-2.2.json");
  const ReadersOptions forecast{.result_path = old_path, .legacy_tables_directory = directory.get_path()};
  ReadersOptions comparison = forecast;
  comparison.result_path = get_example_path("run.json");
  comparison.before_path = old_path;
  for (const ReadersOptions& options : {forecast, comparison})
    require((check_readers(options).compute_verdict() == Verdict::Incomplete) != are_tables_valid);
}

std::vector<std::string> make_table_seeds() {
  return {R"({"Tags":[{"Tag":"Entra","Replacement":"-Product entra","Tests":["MT.1001","MT.1002"]},)"
          R"({"Tag":"Maester","Replacement":"-TestId MT.* -Suite Maester","Tests":["MT.1003"]}]})"
          "\n"
          R"({"Entries":[{"LegacyId":"MT.1001","CurrentId":"MT.1002"},{"LegacyId":"MT.1003","CurrentId":"retired"}],)"
          R"("FamilyPrefixes":["MT.1020."]})"};
}

const FuzzTarget legacy_table_target("legacy-tables", fuzz_legacy_tables, make_table_seeds);

}  // namespace
}  // namespace conform::readers
