#pragma once

#include <tsl/robin_map.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace conform {

/// Implements PowerShell's -like: `*`, `?`, `[a-z]` and the backtick escape. Matches all of `text`, ignoring case.
bool matches_wildcard(std::string_view text, std::string_view pattern);

/// A set of patterns, indexed so that a lookup does not test every pattern.
class PatternSet {
 public:
  enum class PatternSyntax : std::uint8_t {
    Like,  ///< Every pattern is a wildcard.
    Id,    ///< A pattern is a wildcard only if it contains `*`.
  };

  PatternSet() = default;
  explicit PatternSet(PatternSyntax syntax) : syntax_(syntax) {}

  void add(std::string_view pattern);
  bool empty() const { return literals_.empty() && wildcards_.empty(); }
  bool matches(std::string_view text) const;
  /// Returns the patterns that are not wildcards, case-folded.
  const std::set<std::string, std::less<>>& get_literals() const { return literals_; }
  bool has_literal(std::string_view text) const;
  bool has_literal_with_prefix(std::string_view prefix) const;
  bool has_wildcard_with_prefix(std::string_view prefix) const;

 private:
  struct Wildcard {
    std::string prefix;  ///< The text before the first special character.
    std::string pattern;
    auto operator<=>(const Wildcard&) const = default;
  };

  void add_to_index(const std::string& wildcard);
  bool matches_any_wildcard(std::string_view folded) const;

  PatternSyntax syntax_ = PatternSyntax::Like;
  std::set<std::string, std::less<>> literals_;
  std::set<Wildcard> wildcards_;
  /// Each wildcard is keyed by the hash of one of its literal substrings, which every match must contain.
  tsl::robin_map<std::size_t, std::vector<std::string>> wildcards_by_fragment_;
  std::set<std::size_t> fragment_lengths_;
};

}  // namespace conform
