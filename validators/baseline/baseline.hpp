#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/json/finding_key.hpp"

namespace conform {

class JsonDocument;

/// Findings that a team has accepted.
class Baseline {
 public:
  /// Throws std::runtime_error, whose message gives `path` and the location of the error.
  static Baseline read_from_file(const std::string& path);
  /// Returns `existing` with the entries of `report.command` replaced by the findings of `report`. An entry keeps its
  /// reason from `existing`, or else takes it from `reason_sources`. No entry is removed if a file was not read or a
  /// case was not answered.
  static Baseline from_report(const Report& report, const Baseline& existing,
                              const std::vector<Baseline>& reason_sources);

  /// Compares keys, commands, counts and reasons; the order and layout of the file are ignored.
  bool has_same_entries(const Baseline& other) const;
  /// Returns the content of the baseline file.
  std::string to_json_text() const;
  /// Moves matching findings from `report.findings` to `report.accepted`, and adds a finding for each entry of
  /// `report.command` that matched none.
  void apply(Report& report) const;

 private:
  struct Entry {
    /// The maximum number of findings per file that the entry accepts.
    std::size_t count = 1;
    std::string reason;
    /// The index in the file's `entries` array.
    std::size_t index = 0;
  };

  struct EntryKey {
    FindingKey finding;
    /// The only command to which the entry applies. If empty, it applies to every command that can report the rule.
    std::string command;

    auto operator<=>(const EntryKey&) const = default;
  };

  /// Returns the entry that applies to `finding` in a run of `command`, or nullptr.
  const Entry* find_entry(const Finding& finding, const std::string& command) const;

  std::map<EntryKey, Entry> entries_;
  /// Null unless the baseline was read from a file.
  std::shared_ptr<const JsonDocument> document_;
};

}  // namespace conform
