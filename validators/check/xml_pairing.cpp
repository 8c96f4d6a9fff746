#include "validators/check/xml_pairing.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/check/html_files.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

std::string remove_extension(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().replace_extension().string();
}

/// Returns the case-folded components of `path`. Accepts backslashes, since the run may have been on Windows.
std::vector<std::string> split_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::vector<std::string> components;
  for (const std::string_view component : split(path, '/')) {
    if (!component.empty() && component != ".") components.push_back(fold_case(component));
  }
  return components;
}

}  // namespace

std::vector<PairedInput> pair_files_by_name(const std::vector<InputPath>& files) {
  std::vector<PairedInput> inputs;
  std::map<std::string, std::size_t> index_by_stem;
  const bool needs_pairing = std::ranges::any_of(
      files, [](const InputPath& file) { return has_extension(file.path, ".xml") || has_html_extension(file.path); });
  for (const InputPath& file : files) {
    if (needs_pairing && has_extension(file.path, ".json"))
      index_by_stem.emplace(remove_extension(file.path), inputs.size());
    inputs.push_back({file});
  }
  std::vector<bool> is_paired(files.size());
  std::map<std::string, std::size_t> html_index_by_stem;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!has_html_extension(files[i].path)) continue;
    const auto owner = index_by_stem.find(remove_extension(files[i].path));
    is_paired[i] = owner != index_by_stem.end();
    if (is_paired[i]) {
      inputs[owner->second].html_files.push_back(files[i]);
    } else {
      html_index_by_stem.emplace(remove_extension(files[i].path), i);
    }
  }
  const auto find_owner = [&](const std::string& stem) -> std::optional<std::size_t> {
    if (const auto json = index_by_stem.find(stem); json != index_by_stem.end()) return json->second;
    const auto html = html_index_by_stem.find(stem);
    if (html == html_index_by_stem.end()) return std::nullopt;
    const InputPath& input = files[html->second];
    if (!input.is_explicit && identify_unrelated_html(input.path, false)) return std::nullopt;
    return html->second;
  };
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!has_extension(files[i].path, ".xml")) continue;
    const std::string stem = remove_extension(files[i].path);
    const std::size_t separator_position = stem.find_last_of(".-_");
    const std::string suffix = fold_case(stem.substr(separator_position + 1));
    std::optional<std::size_t> owner = find_owner(stem);
    if (!owner && (suffix.starts_with("nunit") || suffix == "junit"))
      owner = find_owner(stem.substr(0, separator_position));
    if (!owner) continue;
    inputs[*owner].xml_files.push_back(files[i]);
    is_paired[i] = true;
  }
  std::erase_if(inputs, [&](const PairedInput& input) { return is_paired[&input - inputs.data()]; });
  return inputs;
}

std::optional<ConfiguredXml> get_configured_xml(const ValidatedFile& file) {
  const LoadedResult* loaded = file.get_single_result();
  if (loaded == nullptr || loaded->result.is_merged() || loaded->result.selection.dry_run.equals(true))
    return std::nullopt;
  const Result& result = loaded->result;
  const bool has_maester_xml_path = result.get_version_info().writes_own_xml && result.config->xml_path.is_non_empty();
  const StringField& path = has_maester_xml_path ? result.config->xml_path : result.pester_xml_path;
  if (!path.is_non_empty()) return std::nullopt;
  return ConfiguredXml{file.name, std::string(*path),
                       parse_xml_dialect(has_maester_xml_path ? *result.config->xml_format : *result.pester_xml_format),
                       result.executed_at->ticks_since_epoch,
                       has_maester_xml_path ? "/MaesterConfig/Output/TestResult" : "/PesterConfig/TestResult"};
}

void XmlCandidates::add(const std::string& path) {
  PathComponents components = split_path(path);
  std::multimap<PathComponents, std::size_t>& same_name_files = files_by_name_[components.back()];
  same_name_files.emplace(std::move(components), file_count_++);
}

std::optional<std::size_t> XmlCandidates::find_best_match(const ConfiguredXml& configured_xml) const {
  const PathComponents expected_components = split_path(configured_xml.xml_path);
  const auto same_name_files =
      expected_components.empty() ? files_by_name_.end() : files_by_name_.find(expected_components.back());
  if (same_name_files == files_by_name_.end()) return std::nullopt;
  std::optional<std::size_t> best_index;
  // Search from the result's directory up through its ancestors.
  for (PathComponents directory = split_path(configured_xml.result_path); !best_index && !directory.empty();) {
    directory.pop_back();
    // The number of matching trailing components, then the negated component count.
    std::pair<std::ptrdiff_t, std::ptrdiff_t> best_score;
    for (auto file = same_name_files->second.lower_bound(directory); file != same_name_files->second.end(); ++file) {
      const PathComponents& components = file->first;
      if (std::ranges::mismatch(components, directory).in2 != directory.end()) break;
      const std::pair score(
          std::ranges::mismatch(std::views::reverse(components), std::views::reverse(expected_components)).in1 -
              components.rbegin(),
          -std::ssize(components));
      // A matching file name is sufficient only in a directory that contains the result. Elsewhere the parent directory
      // name must match too.
      if (score.first < (components.size() == directory.size() + 1 ? 1 : 2) || score <= best_score) continue;
      best_index = file->second;
      best_score = score;
    }
  }
  return best_index;
}

}  // namespace conform
