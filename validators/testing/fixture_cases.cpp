#include "validators/testing/fixture_cases.hpp"

#include <simdjson.h>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "validators/testing/directories.hpp"

namespace conform::testing {

// Every start of the test executable calls this to register the cases, so it uses simdjson, the faster parser.
std::vector<FixtureCase> load_fixture_cases() {
  const std::set<std::filesystem::path> paths(
      std::filesystem::directory_iterator(get_source_directory() / "fixtures/cases"), {});
  std::vector<FixtureCase> cases;
  simdjson::dom::parser parser;
  for (const std::filesystem::path& path : paths) {
    const simdjson::dom::array file_cases = parser.load(path.string());
    for (const simdjson::dom::element fixture : file_cases)
      cases.push_back({path.stem(), std::string(fixture["name"].get_string().value()), simdjson::minify(fixture)});
  }
  return cases;
}

}  // namespace conform::testing
