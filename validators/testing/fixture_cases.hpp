#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

// Reads the cases of fixtures/cases, whose format fixtures/README.md describes.
namespace conform::testing {

struct FixtureCase {
  /// The name of the case's file, without the extension.
  std::string file_stem;
  std::string name;
  std::string json;

  nlohmann::ordered_json parse() const { return nlohmann::ordered_json::parse(json); }
};

/// Without this, GoogleTest formats each parameter as a hex dump when it registers the tests.
inline std::ostream& operator<<(std::ostream& out, const FixtureCase& fixture) { return out << fixture.name; }

/// Returns the cases of all files, in order of file name.
std::vector<FixtureCase> load_fixture_cases();

}  // namespace conform::testing
