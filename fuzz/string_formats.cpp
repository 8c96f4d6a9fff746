// Fuzz targets for the string formats inside a result: wildcards, times and command lines.
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/fuzz_target.hpp"
#include "validators/model/invocation.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/time.hpp"
#include "validators/text/wildcard.hpp"

namespace conform {
namespace {

/// `input` has the text to match on its first line, and one pattern on each other line.
void fuzz_wildcards(std::string_view input) {
  const std::vector<std::string_view> lines = split(input.substr(0, 400), '\n');
  PatternSet pattern_set;
  bool any_match = false;
  for (const std::string_view pattern : std::span(lines).subspan(1)) {
    pattern_set.add(pattern);
    any_match = any_match || matches_wildcard(lines[0], pattern);
    const bool is_equal_folded = fold_case(lines[0]) == fold_case(pattern);
    require(!is_equal_folded || hash_ignore_case(lines[0]) == hash_ignore_case(pattern));
    require(!is_equal_folded || equals_ignore_case(lines[0], pattern));
  }
  require(pattern_set.matches(lines[0]) == any_match);
}

void fuzz_times(std::string_view input) {
  if (const auto duration = parse_duration(input)) {
    const auto reparsed = parse_duration(format_duration(*duration));
    require(duration->ticks >= 0 && reparsed && reparsed->ticks == duration->ticks);
  }
  if (const auto instant = parse_instant(input)) require(parse_instant(format_instant(*instant)) == instant);
}

void fuzz_commands(std::string_view input) {
  const auto invocation = parse_invocation(input);
  if (!invocation) return;
  const auto reparsed = parse_invocation(format_invocation(*invocation));
  require(reparsed && reparsed->selectors == invocation->selectors && reparsed->dry_run == invocation->dry_run);
}

using SeedList = std::vector<std::string>;
std::vector<std::string> get_wildcard_seeds() { return {"MT.1é\nMT.*x\n[a-m]T.?\n*`*\n*É2\na*\nb*\n*c\n*d*\ne?"}; }

std::vector<std::string> get_time_seeds() {
  return {"1.02:03:04.1234567", "00:00:01", "2024-02-29T09:00:00.123+11:00", "0001-01-01T00:00:00Z"};
}

std::vector<std::string> get_command_seeds() { return {"Invoke-Maester -Tag @('a', 'b') -DryRun -Path 'x' -Depth 3"}; }

const FuzzTarget wildcard_target("wildcards", fuzz_wildcards, get_wildcard_seeds);
const FuzzTarget time_target("times", fuzz_times, get_time_seeds);
const FuzzTarget command_target("commands", fuzz_commands, get_command_seeds);

}  // namespace

}  // namespace conform
