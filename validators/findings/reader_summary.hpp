#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/outcome_counts.hpp"
#include "validators/support/enum.hpp"

// The part of a report that is specific to `readers`. All ids and values in it are already redacted.
namespace conform {

enum class ReaderVerdict : std::uint8_t { Fine, Drifts, Breaks, AlreadyBroken };
constexpr auto get_enum_names(ReaderVerdict) {
  return std::to_array<std::string_view>({"fine", "drifts", "breaks", "already broken"});
}

/// A test whose history restarts because the key under which a reader stores it has changed.
struct ChangedKey {
  std::string test_id;
  /// The names of the key's fields, comma-separated.
  std::string key;
  /// One value per field.
  std::vector<std::string> before, after;
  /// The 2.x id of the test, if Maester's table of legacy ids renames it to `test_id`.
  std::optional<std::string> renamed_from;

  auto operator<=>(const ChangedKey&) const = default;
};

struct EvaluatedReader {
  std::string name;
  std::string title;
  ReaderVerdict verdict = ReaderVerdict::Fine;
  std::vector<ChangedKey> changed_keys;
  /// The aspects of the input that were checked for this reader, such as "parsing" and "history keys".
  std::vector<std::string> tested_aspects;
};

struct RenamedId {
  std::string before, after;

  auto operator<=>(const RenamedId&) const = default;
};

struct IdChanges {
  std::size_t shared_count = 0;
  std::vector<std::string> removed, added;
  std::vector<RenamedId> renamed;
};

/// The tests whose Result changed in the same way.
struct ResultTransition {
  Outcome before = Outcome::Passed;
  /// std::nullopt if the tests are missing from the new result.
  std::optional<Outcome> after;
  /// The ReasonCode of the new rows. Empty if they have none.
  std::string reason_code;
  /// True if the tests had a verdict (Passed, Failed or Investigate) and now have none, which is drift.
  bool is_verdict_lost = false;
  /// The number of rows, summed over all tenants.
  std::size_t row_count = 0;
  /// Each id once.
  std::vector<std::string> test_ids;
};

/// What became of one 2.x value of Tag or Block.
struct ValueMapping {
  /// "Tag" or "Block".
  std::string field;
  std::string before;
  /// The new value. Empty for a removed tag, and in a forecast.
  std::string after;
  /// A filter for the new result, such as "Product=entra". Empty if there is none.
  std::string replacement;
  /// False if `replacement` is known to select other tests than the old value did.
  bool is_exact = true;
  /// The number of rows, summed over all tenants.
  std::size_t row_count = 0;
};

/// `Drifts` and `Breaks` are the worst verdict of a reader on the tenant. `Missing` and `Added` tenants have only a 2.x
/// or only a new result. `Unchecked` means that a file could not be read or compared.
enum class TenantStatus : std::uint8_t { Fine, Drifts, Breaks, Missing, Added, Unchecked };
constexpr auto get_enum_names(TenantStatus) {
  return std::to_array<std::string_view>({"fine", "drifts", "breaks", "missing", "added", "unchecked"});
}

/// A tenant is identified by its files, because its name and TenantId are never shown.
struct EvaluatedTenant {
  /// Empty if the status is `Missing`.
  std::string file;
  /// The JSON Pointer of the result within a multi-tenant file: `file`, or `before_file` if `file` is empty.
  std::string pointer;
  /// Empty if the tenant has no earlier result.
  std::string before_file;
  TenantStatus status = TenantStatus::Fine;
  std::size_t shared_test_count = 0;
  std::size_t lost_verdict_count = 0;
  /// The rules of the errors and warnings on this tenant, each once.
  std::vector<std::string_view> rule_ids;
};

/// A value that a CI build can be gated on.
enum class BuildSignal : std::uint8_t { Result, FailedCount, Xml };
constexpr auto get_enum_names(BuildSignal) { return std::to_array<std::string_view>({"Result", "FailedCount", "XML"}); }

enum class BuildStatus : std::uint8_t { Green, Red };
constexpr auto get_enum_names(BuildStatus) { return std::to_array<std::string_view>({"green", "red"}); }

/// The status of a build that is gated on `signal`, before and after the upgrade.
struct BuildStatusChange {
  BuildSignal signal = BuildSignal::Result;
  /// The JSON Pointer of the result within a multi-tenant file.
  std::string pointer;
  /// std::nullopt if the earlier file was not given.
  std::optional<BuildStatus> before;
  BuildStatus after = BuildStatus::Green;
  /// True if the upgrade contributes to the status change, rather than changed test verdicts alone.
  bool is_drift = false;
  /// The new result.
  std::string file;
};

struct ReaderSummary {
  std::vector<EvaluatedReader> readers;
  /// std::nullopt if no earlier result was given.
  std::optional<IdChanges> id_changes;
  std::vector<BuildStatusChange> builds;
  /// Transitions that lose a verdict come first.
  std::vector<ResultTransition> transitions;
  /// Complete, and ordered by field and then by descending `row_count`.
  std::vector<ValueMapping> mappings;
  /// One entry per tenant, also if there is only one.
  std::vector<EvaluatedTenant> tenants;
  /// True if the verdicts are predicted from 2.x results and Maester's legacy tables.
  bool is_forecast = false;

  /// True if a reader drifts or breaks, in which case a report leads with that even if the run passes.
  bool has_drift() const {
    return std::ranges::any_of(readers, [](const EvaluatedReader& reader) {
      return reader.verdict == ReaderVerdict::Drifts || reader.verdict == ReaderVerdict::Breaks;
    });
  }
};

}  // namespace conform
