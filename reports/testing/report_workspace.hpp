#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <format>
#include <ostream>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "reports/report_format.hpp"
#include "validators/support/write_to_string.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {

/// Debian's system Python, which has the third-party parsers.
inline constexpr std::string_view python = "/usr/bin/python3";

class ReportWorkspace : public Workspace {
 public:
  ReportWorkspace() {
    run_shell("$PROGRAM export fixtures . && $PROGRAM export schemas . && cp examples/* .");
    write_text("bad.json", replace_first(read_example("run.json"), "\"FailedCount\": 1", "\"FailedCount\": 2"));
    write_text("old.json", R"({"enum": [1]})");
    write_text("new.json", R"({"enum": [1, "</script>{0}"]})");
    write_text(
        "b.json",
        R"({"format": 1, "entries": [{"rule": "counter", "field": "/FailedCount", "reason": "Known"}, {"rule": "shim"}]})");
  }

  /// Invocations of every command that writes a report, with the expected exit codes. FORMAT is the placeholder for the
  /// report options.
  static constexpr auto invocations = std::to_array<std::pair<const char*, int>>({
      {"check FORMAT run.json --xml run.nunit.xml", 0},
      {"check FORMAT bad.json absent.json merged.json", 2},
      {"check FORMAT bad.json --baseline b.json --strict", 1},
      {R"(certify FORMAT --only xml,plan --cases 2 -- sh -c 'sed -u "s/\"errorsAsFailures\":true/\"x\":0/" | $PROGRAM reference serve')",
       1},
      {"readers FORMAT run.json --before maester-2.2.json --key Block,Name", 1},
      {"schema-diff FORMAT old.json new.json", 1},
      {"shape-diff FORMAT run.json maester-2.2.json", 1},
  });

  /// Writes the report of each invocation to out/N. Returns the paths, each preceded by a space.
  std::string write_all_reports(const std::string& format) const {
    std::string names;
    for (const auto& [index, invocation] : std::views::enumerate(invocations)) {
      const auto& [command, expected_exit_code] = invocation;
      const std::string name = "out/" + std::to_string(index);
      EXPECT_EQ(run_shell("$PROGRAM " + replace_first(command, "FORMAT", std::format("--report {}={}", format, name)))
                    .exit_code,
                expected_exit_code)
          << command;
      names += ' ' + name;
    }
    return names;
  }
};

/// Runs in an empty directory, because a format may make paths relative to the enclosing repository.
inline std::string format_report(const Report& report, ReportFormat format) {
  const TemporaryDirectory directory;
  const std::filesystem::path working_directory = std::filesystem::current_path();
  std::filesystem::current_path(directory.get_path());
  std::string text = write_to_string([&](std::ostream& out) { write_report(out, report, format); });
  std::filesystem::current_path(working_directory);
  return text;
}

/// Appends `count` findings of the rule `rule_id` in `file`, on the lines from 1.
inline void add_findings(Report& report, std::string_view rule_id, Severity severity, std::size_t count,
                         const std::string& file = "a.json", const std::string& message = "message") {
  for (std::size_t i = 0; i < count; ++i) {
    Finding& finding = report.findings.emplace_back(*find_rule(rule_id), "", message, file);
    finding.severity = severity;
    finding.position = {i + 1, 1};
  }
}

inline std::size_t count_occurrences(std::string_view text, std::string_view part) {
  return static_cast<std::size_t>(std::ranges::distance(text | std::views::split(part))) - (text.empty() ? 0 : 1);
}

}  // namespace conform::testing
