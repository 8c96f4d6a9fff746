#include "validators/shape_diff/find_renames.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "validators/text/strings.hpp"

namespace conform::shape_diff {
namespace {

/// Comparing all pairs is quadratic, and that many additions are not renames.
constexpr std::size_t max_rename_candidates = 200;

/// Splits PascalCase, camelCase, snake_case and kebab-case into lower-case words.
std::vector<std::string> split_words(std::string_view name) {
  const auto is_upper_case = [](char character) { return character >= 'A' && character <= 'Z'; };
  std::string separated;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && is_upper_case(name[i]) && !is_upper_case(name[i - 1])) separated += '_';
    separated += name[i] == '-' ? '_' : name[i];
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(separated, '_')) {
    if (!word.empty()) words.push_back(fold_case(word));
  }
  return words;
}

enum class Similarity : std::uint8_t { None, SharedWord, Typo, SameWords };

Similarity compare_names(std::string_view first, std::string_view second) {
  const std::vector<std::string> first_words = split_words(first);
  const std::vector<std::string> second_words = split_words(second);
  if (join_strings(first_words, "") == join_strings(second_words, "")) return Similarity::SameWords;
  if (find_closest_match(first, std::span(&second, 1))) return Similarity::Typo;
  const bool shares_word = std::ranges::find_first_of(first_words, second_words) != first_words.end();
  return shares_word ? Similarity::SharedWord : Similarity::None;
}

}  // namespace

bool may_be_same_member(const ShapeNode& first, const ShapeNode& second) {
  if (first.traits->is_declared && second.traits->is_declared) return false;
  return !first.kinds.intersects(typed_kinds) || !second.kinds.intersects(typed_kinds) ||
         expand_to_types(first.kinds).intersects(second.kinds);
}

std::optional<UnmatchedMember> take_renamed_member(const UnmatchedMember& removed,
                                                   std::vector<UnmatchedMember>& added) {
  if (added.empty() || added.size() > max_rename_candidates) return std::nullopt;
  std::vector<Similarity> similarities;
  similarities.reserve(added.size());
  for (const UnmatchedMember& candidate : added) {
    const bool is_candidate = may_be_same_member(*removed.node, *candidate.node);
    similarities.push_back(is_candidate ? compare_names(removed.name, candidate.name) : Similarity::None);
  }
  const auto best = std::ranges::max_element(similarities);
  if (*best == Similarity::None || std::ranges::count(similarities, *best) > 1) return std::nullopt;
  const auto renamed = added.begin() + (best - similarities.begin());
  const UnmatchedMember member = *renamed;
  added.erase(renamed);
  return member;
}

}  // namespace conform::shape_diff
