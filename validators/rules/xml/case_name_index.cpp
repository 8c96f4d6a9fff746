#include "validators/rules/xml/case_name_index.hpp"

#include <utility>

#include "validators/model/conventions.hpp"

namespace conform {

std::string normalize_xml_text(std::string_view text) {
  std::string normalized;
  normalized.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view remaining = text.substr(i);
    if (remaining.starts_with("\xE2\x90") || remaining.starts_with("\xEF\xBF\xBE") ||
        remaining.starts_with("\xEF\xBF\xBF")) {
      i += 2;
    } else if (static_cast<unsigned char>(text[i]) > ' ' && text[i] != '\x7F') {
      normalized += text[i];
    }
  }
  return normalized;
}

CaseNameIndex::CaseNameIndex(CaseNaming naming, std::size_t test_count,
                             const std::function<std::optional<std::string_view>(std::size_t)>& get_name)
    : naming_(naming),
      normalized_names_(naming == CaseNaming::Pester ? test_count : 0),
      first_tests_(test_count),
      next_tests_(test_count, end_of_group) {
  groups_by_name_.reserve(test_count);
  for (std::size_t i = test_count; i-- > 0;) {
    std::optional<std::string_view> name = get_name(i);
    if (!name) continue;
    if (naming == CaseNaming::Pester) {
      normalized_names_[i] = normalize_xml_text(*name);
      name = normalized_names_[i];
    }
    first_tests_[i] = i;
    next_tests_[i] = std::exchange(groups_by_name_.try_emplace(*name, end_of_group).first.value(), i);
  }
}

std::optional<CaseNameIndex::Match> CaseNameIndex::find_group(std::string_view case_name) const {
  if (naming_ == CaseNaming::Exact) return find_by_name(case_name, {});
  return naming_ == CaseNaming::Qualified ? find_by_suffix(case_name) : find_by_pester_name(case_name);
}

void CaseNameIndex::remove_test(std::size_t group, std::size_t test_index) {
  std::size_t* link = &first_tests_[group];
  while (*link != test_index) link = &next_tests_[*link];
  *link = next_tests_[test_index];
}

std::optional<CaseNameIndex::Match> CaseNameIndex::find_by_name(std::string_view name,
                                                                std::string_view block_path) const {
  const auto entry = groups_by_name_.find(name);
  if (entry == groups_by_name_.end() || first_tests_[entry->second] == end_of_group) return std::nullopt;
  return Match{entry->second, std::string(block_path)};
}

std::optional<CaseNameIndex::Match> CaseNameIndex::find_by_suffix(std::string_view name) const {
  // Block names and ids also contain dots, so the suffix after each dot is looked up.
  for (std::size_t start = 0, dot_count = 0; dot_count < max_dot_count; ++dot_count) {
    if (auto match = find_by_name(name.substr(start), name.substr(0, start == 0 ? 0 : start - 1))) return match;
    const std::size_t dot = name.find('.', start);
    if (dot == std::string_view::npos) break;
    start = dot + 1;
  }
  return std::nullopt;
}

std::optional<CaseNameIndex::Match> CaseNameIndex::find_by_pester_name(std::string_view case_name) const {
  const std::string normalized = normalize_xml_text(case_name);
  const std::string_view name = normalized;
  std::optional<Match> match = find_by_suffix(name);
  if (!match) match = find_by_suffix(name.substr(0, name.find("Seehttps")));
  if (match || !name.ends_with(')')) return match;
  // Both the test's name and its data can contain parentheses. The data starts at one of the first few, however many it
  // contains itself, and the longest name is tried first.
  constexpr std::size_t max_parenthesis_count = 16;
  std::vector<std::size_t> parentheses;
  for (std::size_t offset = name.find('(', 1);
       offset != std::string_view::npos && parentheses.size() < max_parenthesis_count;
       offset = name.find('(', offset + 1))
    parentheses.push_back(offset);
  for (; !match && !parentheses.empty(); parentheses.pop_back())
    match = find_by_suffix(name.substr(0, parentheses.back()));
  return match;
}

}  // namespace conform
