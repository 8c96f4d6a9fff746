#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "validators/readers/profile.hpp"
#include "validators/schema/schema_reporter.hpp"

namespace conform::readers {

using Profiles = std::span<const Profile* const>;

/// Finds the errors that prevent readers from reading a result: violations of their required schemas and of their
/// parser limits. The discriminator of each finding is the reader's name. Use one instance per thread.
class ReadErrorFinder {
 public:
  ReadErrorFinder(Profiles profiles, Findings& findings, Serialization serialization)
      : profiles_(profiles), findings_(findings), schema_reporter_(violations_, false, serialization) {}

  /// `load_full_result` returns the result with its rows. It is called for schemas that cannot be applied row by row.
  void check_result(JsonValue envelope, const std::function<JsonValue()>& load_full_result);
  void check_row(JsonValue row, std::size_t row_index);
  /// Checks `value` for the keys, strings and nesting that a parser rejects. `depth` is the number of
  /// objects and arrays that enclose `value`, and `get_base_pointer` returns its JSON pointer.
  void check_structure(JsonValue value, std::size_t depth, const std::function<std::string()>& get_base_pointer);

  /// True if any of `profiles` has a limit that `check_structure` checks.
  static bool has_structure_limits(Profiles profiles);

 private:
  struct Violation {
    std::string pointer, message;
  };

  /// The pointers are relative to the scanned value.
  struct ScanResult {
    /// The first violation of each limit.
    std::map<ParserLimit, Violation> violations;
    std::size_t max_depth = 0;
    std::string deepest_pointer;
  };

  void scan_value(JsonValue value, std::size_t depth);
  void scan_keys(JsonValue object);
  void scan_text(std::string_view text);
  void add_violation(ParserLimit limit, std::string message);
  std::string format_current_pointer() const;
  void flush_violations(const Profile& profile);

  Profiles profiles_;
  Findings& findings_;
  Findings violations_;
  SchemaReporter schema_reporter_;
  SchemaWalker walker_;
  ScanResult scan_result_;
  /// The path to the current value: a key for an object member, an index for an array item.
  std::vector<std::variant<std::string_view, std::size_t>> path_;
  std::vector<std::pair<std::size_t, std::string_view>> hashed_keys_;
  std::size_t depth_limit_ = SIZE_MAX;
  bool scans_text_ = false;
};

}  // namespace conform::readers
