#include "validators/schema_diff/string_search.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "validators/schema/pattern.hpp"
#include "validators/schema_diff/scalar_search.hpp"
#include "validators/text/strings.hpp"

namespace conform::schema_diff {
namespace {

using Op = Term::Op;
using NodeIndexes = std::vector<std::size_t>;

/// The class of the character on one side of a position in the string; Edge is the start or the end.
enum class AdjacentCharacter : std::uint8_t { Edge, Word, LineFeed, Other };

/// Regular expression engines agree on PrintableAscii text, and nearly all agree on Portable text that does not end in
/// a line feed.
enum class Alphabet : std::uint8_t { PrintableAscii, Portable, Unicode };

bool contains_code_point(const CharacterSet& set, char32_t code_point) {
  return std::ranges::any_of(
      set, [&](const auto& range) { return range.first <= code_point && code_point <= range.second; });
}

AdjacentCharacter classify_character(char32_t code_point) {
  return code_point == '\n'                                       ? AdjacentCharacter::LineFeed
         : contains_code_point(get_word_characters(), code_point) ? AdjacentCharacter::Word
                                                                  : AdjacentCharacter::Other;
}

Alphabet get_smallest_alphabet(char32_t code_point) {
  if (code_point >= ' ' && code_point <= '~') return Alphabet::PrintableAscii;
  return std::u32string_view(U"\r\u2028\u2029\uFEFF").contains(code_point) ? Alphabet::Unicode : Alphabet::Portable;
}

class StringSearch {
 public:
  StringSearch(Solver& solver, const Literals& conditions)
      : solver_(solver), size_bounds_(solver.get_terms(), conditions) {
    NodeIndexes starts;
    for (const Literal literal : conditions) {
      const Term& term = solver.get_terms()[literal];
      if (term.op == Op::MinSize) continue;
      const std::size_t match = add_node({RegexNodeKind::CharacterClass, all_characters_});
      nodes_[match].next = {match};
      matches_.emplace_back(match, !literal.is_negated());
      if (term.op == Op::Pattern) {
        const std::size_t start = add_node({RegexNodeKind::Alternation});
        const NodeIndexes successors{add_node({RegexNodeKind::CharacterClass, all_characters_, {start}}),
                                     compile_regex(Pattern::get_cached(term.text).get_syntax_tree(), match)};
        nodes_[start].next = successors;
        starts.push_back(start);
      }
      for (const nlohmann::json& value : term.values) {
        if (value.is_string()) starts.push_back(compile_string_constant(value, match));
      }
    }
    select_representatives();
    get_or_create_state(starts, AdjacentCharacter::Edge);
  }

  SolverResult run() {
    const bool is_too_long = size_bounds_.min_size > Solver::max_value_bytes;
    if (is_too_long) size_bounds_.min_size = 0;
    std::optional<std::u32string> text = find_shortest_string(Alphabet::Unicode);
    if (!text) return {};
    if (is_too_long) return solver_.make_size_limit_result();
    if (std::ranges::any_of(
            *text, [](char32_t code_point) { return get_smallest_alphabet(code_point) != Alphabet::PrintableAscii; })) {
      auto portable_text = find_shortest_string(Alphabet::PrintableAscii);
      if (!portable_text) portable_text = find_shortest_string(Alphabet::Portable);
      if (portable_text) text = portable_text;
    }
    icu::UnicodeString utf16_text;
    for (const char32_t code_point : *text) utf16_text.append(static_cast<UChar32>(code_point));
    std::string utf8_text;
    utf16_text.toUTF8String(utf8_text);
    return solver_.make_solution(utf8_text, utf8_text.size() + 2);
  }

 private:
  /// An NFA node. A CharacterClass node consumes a character; Alternation and assertion nodes are epsilon transitions.
  struct NfaNode {
    RegexNodeKind kind;
    CharacterSet set;
    NodeIndexes next;
  };
  struct DfaState {
    NodeIndexes nodes;
    AdjacentCharacter before;
    bool is_accepting;
    /// Computed on first use. A character that leads to a match of a forbidden pattern has no transition.
    std::optional<std::vector<std::pair<char32_t, std::size_t>>> transitions;
  };

  std::size_t add_node(NfaNode node) {
    solver_.count_steps(30);
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
  }

  std::size_t compile_regex(const RegexNode& regex, std::size_t next) {
    if (regex.kind == RegexNodeKind::Sequence) {
      for (const RegexNode& child : regex.children | std::views::reverse) next = compile_regex(child, next);
      return next;
    }
    if (regex.kind == RegexNodeKind::Alternation) {
      NodeIndexes successors;
      for (const RegexNode& child : regex.children) successors.push_back(compile_regex(child, next));
      return add_node({RegexNodeKind::Alternation, {}, successors});
    }
    if (regex.kind != RegexNodeKind::Repeat) return add_node({regex.kind, regex.characters, {next}});
    std::size_t start = next;
    if (regex.max_count == RegexNode::unbounded) {
      start = add_node({RegexNodeKind::Alternation});
      const NodeIndexes successors{compile_regex(regex.children[0], start), next};
      nodes_[start].next = successors;
    }
    for (int i = regex.min_count; i < regex.max_count; ++i) {
      start = add_node({RegexNodeKind::Alternation, {}, {compile_regex(regex.children[0], start), next}});
    }
    for (int i = 0; i < regex.min_count; ++i) start = compile_regex(regex.children[0], start);
    return start;
  }

  std::size_t compile_string_constant(const std::string& text, std::size_t match) {
    const std::size_t start = nodes_.size();
    for (std::size_t offset = 0; offset < text.size();) {
      const char32_t code_point = decode_code_point(text, offset);
      add_node({RegexNodeKind::CharacterClass, {{code_point, code_point}}, {nodes_.size() + 1}});
    }
    add_node({RegexNodeKind::End, {}, {match}});
    return start;
  }

  /// Selects one representative for each range of characters that no node distinguishes, the most readable first.
  void select_representatives() {
    std::set<char32_t> range_starts{0, '\n', '\n' + 1, '\r', '\r' + 1, ' ', '!', '-', 0x7F, 0xD800, 0xE000};
    const auto add_boundaries = [&](const CharacterSet& set) {
      for (const auto& [first, last] : set) range_starts.insert({first, last + 1});
    };
    add_boundaries(get_word_characters());
    for (const NfaNode& node : nodes_) add_boundaries(node.set);
    std::ranges::copy_if(range_starts, std::back_inserter(representatives_), [](char32_t code_point) {
      return code_point < 0xD800 || (code_point >= 0xE000 && code_point <= max_code_point);
    });
    const auto compute_rank = [](char32_t code_point) {
      return std::tuple(get_smallest_alphabet(code_point), code_point < 'a' || code_point > 'z',
                        classify_character(code_point) != AdjacentCharacter::Word, code_point != '-', code_point == 0,
                        code_point);
    };
    std::ranges::sort(representatives_, {}, compute_rank);
  }

  /// Returns the sorted CharacterClass nodes in the epsilon closure of `pending`.
  NodeIndexes compute_closure(NodeIndexes pending, AdjacentCharacter before, AdjacentCharacter after) {
    const bool is_boundary = (before == AdjacentCharacter::Word) != (after == AdjacentCharacter::Word);
    std::set<std::size_t> visited;
    while (!pending.empty()) {
      const std::size_t index = pending.back();
      pending.pop_back();
      const NfaNode& node = nodes_[index];
      const bool has_epsilon_transition =
          node.kind == RegexNodeKind::Alternation ||
          (node.kind == RegexNodeKind::Start && before == AdjacentCharacter::Edge) ||
          (node.kind == RegexNodeKind::End && after == AdjacentCharacter::Edge) ||
          node.kind == (is_boundary ? RegexNodeKind::WordBoundary : RegexNodeKind::NonWordBoundary);
      if (visited.insert(index).second && has_epsilon_transition) pending.append_range(node.next);
    }
    solver_.count_steps(4 * visited.size());
    std::ranges::copy_if(visited, std::back_inserter(pending),
                         [&](std::size_t i) { return nodes_[i].kind == RegexNodeKind::CharacterClass; });
    return pending;
  }

  /// For each pattern that has matched, removes its other nodes, whose indexes follow that of its match node. Returns
  /// false if a forbidden pattern has matched.
  bool prune_matched_patterns(NodeIndexes& nodes) const {
    for (std::size_t i = 0; i < matches_.size(); ++i) {
      const auto match = std::ranges::lower_bound(nodes, matches_[i].first);
      if (match == nodes.end() || *match != matches_[i].first) continue;
      if (!matches_[i].second) return false;
      nodes.erase(match + 1, std::ranges::lower_bound(match, nodes.end(),
                                                      i + 1 < matches_.size() ? matches_[i + 1].first : SIZE_MAX));
    }
    return true;
  }

  std::size_t get_or_create_state(NodeIndexes nodes, AdjacentCharacter before) {
    solver_.count_steps(10 + nodes.size());
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    const auto [entry, is_new] = state_indexes_.try_emplace({nodes, before}, states_.size());
    if (!is_new) return entry->second;
    const NodeIndexes final_nodes = compute_closure(nodes, before, AdjacentCharacter::Edge);
    const auto is_satisfied = [&](const auto& match) {
      return std::ranges::contains(final_nodes, match.first) == match.second;
    };
    states_.push_back({std::move(nodes), before, std::ranges::all_of(matches_, is_satisfied)});
    return entry->second;
  }

  const auto& get_transitions(DfaState& state) {
    if (state.transitions) return *state.transitions;
    auto& transitions = state.transitions.emplace();
    std::map<AdjacentCharacter, std::optional<NodeIndexes>> closures;
    for (const AdjacentCharacter after : {AdjacentCharacter::Word, AdjacentCharacter::Other}) {
      if (NodeIndexes nodes = compute_closure(state.nodes, state.before, after); prune_matched_patterns(nodes)) {
        closures[after] = std::move(nodes);
      }
    }
    std::set<std::size_t> reached_states;
    for (const char32_t character : representatives_) {
      const std::optional<NodeIndexes>& consuming_nodes =
          closures[classify_character(character) == AdjacentCharacter::Word ? AdjacentCharacter::Word
                                                                            : AdjacentCharacter::Other];
      if (!consuming_nodes) continue;
      solver_.count_steps(consuming_nodes->size());
      NodeIndexes next;
      for (const std::size_t index : *consuming_nodes) {
        if (contains_code_point(nodes_[index].set, character)) next.push_back(nodes_[index].next[0]);
      }
      const std::size_t target = get_or_create_state(std::move(next), classify_character(character));
      if (reached_states.insert(target).second) transitions.emplace_back(character, target);
    }
    return transitions;
  }

  std::optional<std::u32string> find_shortest_string(Alphabet alphabet) {
    struct SearchStep {
      std::size_t state, length, previous;
      char32_t character;
    };
    std::vector<SearchStep> steps{{}};
    // For each state, 1 + the length at which it was last visited, with the length capped at the minimum size.
    std::vector<std::size_t> visit_marks;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const SearchStep step = steps[i];
      DfaState& state = states_[step.state];
      if (state.is_accepting && step.length >= size_bounds_.min_size &&
          (alphabet == Alphabet::Unicode || state.before != AdjacentCharacter::LineFeed)) {
        std::u32string text;
        for (std::size_t step_index = i; step_index != 0; step_index = steps[step_index].previous) {
          text += steps[step_index].character;
        }
        std::ranges::reverse(text);
        return text;
      }
      if (step.length == size_bounds_.max_size) continue;
      const std::size_t mark = 1 + std::min(step.length + 1, size_bounds_.min_size);
      for (const auto& [character, target] : get_transitions(state)) {
        solver_.count_steps(5);
        visit_marks.resize(states_.size());
        if (get_smallest_alphabet(character) <= alphabet && std::exchange(visit_marks[target], mark) != mark) {
          steps.push_back({target, step.length + 1, i, character});
        }
      }
    }
    return std::nullopt;
  }

  const CharacterSet all_characters_{{0, max_code_point}};
  Solver& solver_;
  SizeBounds size_bounds_;
  std::vector<NfaNode> nodes_;
  /// For each condition, the node that it stays in after a match, and whether the match is required or forbidden.
  std::vector<std::pair<std::size_t, bool>> matches_;
  std::vector<char32_t> representatives_;
  std::deque<DfaState> states_;
  std::map<std::pair<NodeIndexes, AdjacentCharacter>, std::size_t> state_indexes_;
};

}  // namespace

SolverResult find_string(Solver& solver, const Literals& conditions) { return StringSearch(solver, conditions).run(); }

}  // namespace conform::schema_diff
