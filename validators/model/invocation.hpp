#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/model/result.hpp"

namespace conform {

/// The command-line options of a run. A result records them only as a string, in InvokeCommand.
struct Invocation {
  SelectorMap<std::vector<std::string>> selectors;
  bool include_preview = false;
  bool include_long_running = false;
  bool skip_built_in = false;
  bool dry_run = false;
  bool has_pester_configuration = false;
  bool include_prerequisites = false;

  bool operator==(const Invocation&) const = default;
};

/// Returns std::nullopt unless `command` has exactly the format that Maester writes. Maester does not escape quotation
/// marks, so a value that contains one can make the rest of `command` ambiguous.
std::optional<Invocation> parse_invocation(std::string_view command);
std::string format_invocation(const Invocation& invocation);

}  // namespace conform
