#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/outcome_counts.hpp"
#include "validators/model/counters.hpp"
#include "validators/support/arena.hpp"
#include "validators/support/field.hpp"
#include "validators/text/time.hpp"

// Pester's result object, to the extent that a JSON export preserves it.
namespace conform {

inline constexpr std::array pester_outcomes{Outcome::Passed, Outcome::Failed, Outcome::Skipped, Outcome::Inconclusive,
                                            Outcome::NotRun};

template <class Node>
struct PesterList {
  std::vector<Node> items;
  /// False if the export omitted the list or joined its items into one string.
  bool is_complete = false;
};

/// A test, or the members that a PesterGroup shares with one. An export has three copies of each test.
struct PesterNode {
  enum class Kind : std::uint8_t { Run, Container, Block, Test };

  Kind kind = Kind::Run;
  /// True if the export reduced the node to a string with its result and name, such as "[-] name".
  bool is_stringified = false;
  Field<Outcome> result;
  Field<bool> passed, skipped, inconclusive, executed, has_errors;
  std::string_view pointer;
  StringField name, path;
  Field<Ticks> duration;
  /// Set if the export has Duration as a string.
  StringField duration_text;
  /// The sum of the discovery, user and framework durations.
  Field<Ticks> phase_duration_sum;
};

/// The run, a container or a block.
struct PesterGroup : PesterNode {
  /// The counters without and with the prefix "Own". The latter exclude nested blocks.
  Counters counts, own_counts;
  /// The containers of the run, or the blocks of a container or block.
  PesterList<PesterGroup> children;
  /// All tests of a run, or the direct child tests of a block.
  PesterList<PesterNode> tests;
};

struct PesterRun {
  PesterGroup root;
  /// The discovery, user and framework durations of the run.
  std::array<Field<Ticks>, 3> phase_durations;
  /// The flat test lists, indexed by outcome.
  std::array<PesterList<PesterNode>, enum_names<Outcome>.size()> by_outcome;
  PesterList<PesterGroup> failed_blocks, failed_containers;
  Field<std::int64_t> failed_blocks_count, failed_containers_count;
  /// Descriptions of the members that the export converted to strings or omitted.
  std::vector<std::string> stringified_members, omitted_members;
  std::unique_ptr<Arena> arena = std::make_unique<Arena>();

  /// Returns the tests in the container tree, or std::nullopt if the tree is incomplete.
  std::optional<std::vector<const PesterNode*>> collect_tree_tests() const;
  /// Returns all tests from the flat list, or from the tree if that list is incomplete. Returns std::nullopt if both
  /// are incomplete or a test has no name.
  std::optional<std::vector<const PesterNode*>> collect_named_tests() const;
};

}  // namespace conform
