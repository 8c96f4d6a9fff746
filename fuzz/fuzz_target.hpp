#pragma once

#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "validators/input/source.hpp"

namespace conform {

/// Defining an instance at namespace scope registers a fuzz target.
struct FuzzTarget {
  using RunFunction = void (*)(std::string_view input);
  using SeedFunction = std::vector<std::string> (*)();

  FuzzTarget(std::string_view name, RunFunction run, SeedFunction get_seeds) noexcept;
};

/// Aborts if `condition` is false, which libFuzzer records as a crash.
void require(bool condition, std::source_location location = std::source_location::current());

/// Returns std::nullopt if `bytes` are rejected before any parser gets them, as an archive is.
std::optional<Source> try_make_source(std::string_view bytes, const std::string& name = "file");

/// Returns the content of fixtures/examples/`name`.
std::string get_example_text(std::string_view name);
/// Returns the path of fixtures/examples/`name` in the source tree.
std::string get_example_path(std::string_view name);

}  // namespace conform
