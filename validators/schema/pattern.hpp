#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace re2 {
class RE2;
}

namespace conform {

inline constexpr char32_t max_code_point = 0x10FFFF;

/// Closed ranges of code points, sorted and disjoint.
using CharacterSet = std::vector<std::pair<char32_t, char32_t>>;

/// Returns the characters that `\w` matches.
const CharacterSet& get_word_characters();

/// Returns the length of the UTF-8 `text` as JSON Schema defines it.
std::size_t count_code_points(std::string_view text);

enum class RegexNodeKind : std::uint8_t {
  CharacterClass,
  Sequence,
  Alternation,
  Repeat,
  Start,
  End,
  WordBoundary,
  NonWordBoundary
};

/// A node in the syntax tree of a regular expression.
struct RegexNode {
  static constexpr int unbounded = -1;

  RegexNodeKind kind = RegexNodeKind::Sequence;
  CharacterSet characters;
  std::vector<RegexNode> children;
  int min_count = 0;
  int max_count = 0;
};

/// An ECMAScript regular expression over code points. RE2 matches it in linear time, from a translation that expands
/// every character class, because the two dialects differ on `.`, `\s` and escapes.
class Pattern {
 public:
  /// A pattern that must match or, if `is_negated`, must not match.
  struct Conjunct {
    std::string text;
    bool is_negated = false;
  };

  /// Compiles `text` on first use. Throws std::invalid_argument, which names the construct, if RE2 does not support it.
  static const Pattern& get_cached(const std::string& text);
  explicit Pattern(std::string_view text);

  bool is_found_in(std::string_view text) const;
  /// For a pattern that starts with `^` and lookaheads, returns the equivalent patterns without lookaheads, and
  /// otherwise nothing.
  const std::vector<Conjunct>& get_conjuncts() const { return conjuncts_; }
  /// Requires a pattern without conjuncts.
  const RegexNode& get_syntax_tree() const { return syntax_tree_; }

 private:
  std::vector<Conjunct> conjuncts_;
  std::vector<Pattern> conjunct_patterns_;
  RegexNode syntax_tree_;
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace conform
