#include "validators/text/wildcard.hpp"

#include <algorithm>
#include <utility>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr std::string_view special_characters = "*?[`";

char32_t read_character(std::string_view text, std::size_t& offset) {
  const auto byte = static_cast<unsigned char>(text[offset]);
  if (byte >= 0x80) return decode_code_point(text, offset);
  ++offset;
  return byte;
}

char32_t read_literal(std::string_view pattern, std::size_t& offset) {
  if (pattern[offset] == '`' && offset + 1 < pattern.size()) ++offset;
  return read_character(pattern, offset);
}

/// Returns true if the pattern element at `offset`, which must not be `*`, matches `character`. Advances `offset` past
/// the element.
bool match_element(std::string_view pattern, std::size_t& offset, char32_t character) {
  if (pattern[offset] == '?') {
    ++offset;
    return true;
  }
  // A `]` directly after the opening bracket is a member of the set.
  if (pattern[offset] != '[' || pattern.find(']', offset + 2) == std::string_view::npos) {
    return read_literal(pattern, offset) == character;
  }
  bool is_match = false;
  ++offset;
  do {
    const char32_t low = read_literal(pattern, offset);
    char32_t high = low;
    if (offset + 1 < pattern.size() && pattern[offset] == '-' && pattern[offset + 1] != ']') {
      high = read_literal(pattern, ++offset);
    }
    is_match = is_match || (low <= character && character <= high);
  } while (offset < pattern.size() && pattern[offset] != ']');
  offset = std::min(offset + 1, pattern.size());
  return is_match;
}

bool matches_folded(std::string_view text, std::string_view pattern) {
  std::size_t text_offset = 0;
  std::size_t pattern_offset = 0;
  std::size_t retry_pattern_offset = std::string_view::npos;
  std::size_t retry_text_offset = 0;
  while (text_offset < text.size()) {
    if (pattern_offset < pattern.size() && pattern[pattern_offset] == '*') {
      retry_pattern_offset = ++pattern_offset;
      retry_text_offset = text_offset;
    } else if (pattern_offset == pattern.size() ||
               !match_element(pattern, pattern_offset, read_character(text, text_offset))) {
      if (retry_pattern_offset == std::string_view::npos) return false;
      read_character(text, retry_text_offset);
      text_offset = retry_text_offset;
      pattern_offset = retry_pattern_offset;
    }
  }
  return pattern.find_first_not_of('*', pattern_offset) == std::string_view::npos;
}

/// Returns literal substrings that every match of `pattern` contains. Their length is limited because each distinct
/// length costs one pass over the text.
std::vector<std::string_view> extract_fragments(std::string_view pattern) {
  constexpr std::size_t max_fragment_length = 8;
  std::vector<std::string_view> fragments;
  for (std::size_t offset = 0; offset < pattern.size();) {
    const std::size_t end = std::min(pattern.find_first_of(special_characters, offset), pattern.size());
    const std::size_t length = std::min(end - offset, max_fragment_length);
    for (; length > 0 && offset + length <= end; ++offset) fragments.push_back(pattern.substr(offset, length));
    offset = end;
    if (offset < pattern.size()) match_element(pattern, offset, 0);
  }
  return fragments;
}

}  // namespace

bool matches_wildcard(std::string_view text, std::string_view pattern) {
  return matches_folded(fold_case(text), fold_case(pattern));
}

void PatternSet::add(std::string_view pattern) {
  std::string folded = fold_case(pattern);
  const std::size_t special_index = folded.find_first_of(special_characters);
  if (special_index == std::string::npos || (syntax_ == PatternSyntax::Id && !folded.contains('*'))) {
    literals_.insert(std::move(folded));
    return;
  }
  if (wildcards_.insert({folded.substr(0, special_index), folded}).second) add_to_index(folded);
}

void PatternSet::add_to_index(const std::string& wildcard) {
  // Prefer the fragment with the smallest bucket, and then the longest.
  const auto compute_cost = [&](std::string_view fragment) {
    const auto bucket = wildcards_by_fragment_.find(hash_ignore_case(fragment));
    return std::pair(bucket == wildcards_by_fragment_.end() ? 0 : bucket->second.size(), ~fragment.size());
  };
  const std::vector<std::string_view> fragments = extract_fragments(wildcard);
  const auto rarest = std::ranges::min_element(fragments, {}, compute_cost);
  const std::string_view fragment = rarest == fragments.end() ? std::string_view() : *rarest;
  wildcards_by_fragment_[hash_ignore_case(fragment)].push_back(wildcard);
  fragment_lengths_.insert(fragment.size());
}

bool PatternSet::matches_any_wildcard(std::string_view folded) const {
  constexpr std::size_t min_indexed_count = 8;
  const auto matches_text = [&](const std::string& pattern) { return matches_folded(folded, pattern); };
  if (wildcards_.size() < min_indexed_count) return std::ranges::any_of(wildcards_, matches_text, &Wildcard::pattern);
  for (const std::size_t length : fragment_lengths_) {
    for (std::size_t start = 0; start + length <= folded.size(); ++start) {
      const std::string_view fragment = folded.substr(start, length);
      const auto bucket = wildcards_by_fragment_.find(hash_ignore_case(fragment));
      if (bucket == wildcards_by_fragment_.end() || folded.find(fragment) != start) continue;
      if (std::ranges::any_of(bucket->second, matches_text)) return true;
    }
  }
  return false;
}

bool PatternSet::matches(std::string_view text) const {
  if (empty()) return false;
  const std::string folded = fold_case(text);
  return literals_.contains(folded) || matches_any_wildcard(folded);
}

bool PatternSet::has_literal(std::string_view text) const {
  return !literals_.empty() && literals_.contains(fold_case(text));
}

bool PatternSet::has_literal_with_prefix(std::string_view prefix) const {
  const std::string folded = fold_case(prefix);
  const auto candidate = literals_.lower_bound(folded);
  return candidate != literals_.end() && candidate->starts_with(folded);
}

bool PatternSet::has_wildcard_with_prefix(std::string_view prefix) const {
  const Wildcard search_key{fold_case(prefix), {}};
  const auto candidate = wildcards_.lower_bound(search_key);
  return candidate != wildcards_.end() && candidate->prefix.starts_with(search_key.prefix);
}

}  // namespace conform
