#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/readers/evaluate_readers.hpp"

namespace conform::readers {

/// The result of running the user's own reader command.
struct CommandEvaluation {
  /// std::nullopt if the command could not be evaluated.
  std::optional<EvaluatedReader> reader;
  /// A finding with an empty `file` refers to the new result.
  std::vector<Finding> findings;
  std::vector<std::string> remarks;
};

struct ReadersOptions {
  FailurePolicy policy;
  /// This and `before_path` can each be a file, a directory or a pattern.
  std::string result_path;
  std::optional<std::string> before_path, xml_path, before_xml_path;
  std::vector<Profile> profiles;
  ProfileSelection profile_selection = ProfileSelection::AllBuiltIn;
  /// Empty if no reader command was given.
  std::function<CommandEvaluation(const Comparison&)> evaluate_command;
  std::optional<std::string> legacy_tables_directory;
};

/// Reads the files named in `options` and returns the report of the `readers` command.
Report check_readers(const ReadersOptions& options);

}  // namespace conform::readers
