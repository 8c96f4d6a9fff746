#include "validators/check/missing_results.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "generated/input_rules.hpp"
#include "validators/json/redaction.hpp"

namespace conform {
namespace {

/// Returns the highest content in `node` and below it. A path that cannot be read already has its finding.
FileContent compute_node_content(const SearchNode& node, const std::vector<FileContent>& contents) {
  FileContent content = node.has_error ? FileContent::Result : FileContent::Unrelated;
  for (const std::size_t index : node.file_indexes) content = std::max(content, contents[index]);
  for (const SearchNode& subdirectory : node.subdirectories) {
    if (content != FileContent::Result) content = std::max(content, compute_node_content(subdirectory, contents));
  }
  return content;
}

std::string get_parent_directory(const std::string& path) {
  return std::filesystem::path(path).lexically_normal().parent_path().string();
}

std::string_view describe_missing_result(FileContent content, bool is_file) {
  if (content == FileContent::UnpairedXml)
    return "only XML was found in this path, but the options need a JSON result; pass the .json file of the run too";
  return is_file ? "the file is not a result, and no result in its directory was given; pass the result file instead"
                 : "no result was found in this path; check the path, and that the run wrote its output";
}

void collect_directories_without_result(const SearchNode& parent, bool is_argument,
                                        const std::vector<FileContent>& contents, std::vector<Finding>& findings) {
  std::vector<const SearchNode*> empty_directories;
  for (const SearchNode& directory : parent.subdirectories) {
    if (compute_node_content(directory, contents) == FileContent::Unrelated) {
      empty_directories.push_back(&directory);
    } else {
      collect_directories_without_result(directory, false, contents, findings);
    }
  }
  const std::size_t sibling_count = parent.subdirectories.size() - empty_directories.size();
  if (sibling_count == 0) return;
  for (const SearchNode* directory : empty_directories) {
    const std::string name = std::filesystem::path(directory->path).filename().string();
    // Within the directory of one tenant, results/ can have a sibling such as logs/.
    const bool is_auxiliary = !is_argument && sibling_count == 1 && !directory->file_indexes.empty();
    if (name.starts_with('.') || directory->has_duplicate_directory || is_auxiliary) continue;
    Finding finding(rule::directory_without_result, "",
                    std::format("the directory has no result, unlike {} of its sibling directories; if it belongs to a "
                                "tenant, the run of that tenant wrote no output",
                                sibling_count),
                    directory->path);
    finding.discriminator = compute_text_digest(name);
    findings.push_back(std::move(finding));
  }
}

}  // namespace

std::vector<FileContent> get_file_contents(const ExpandedPaths& paths, const Report& report) {
  std::unordered_map<std::string_view, FileContent> contents_by_name;
  for (const ValidatedInput& input : report.inputs)
    contents_by_name.try_emplace(input.file, input.is_xml ? FileContent::UnpairedXml : FileContent::Result);
  for (const XmlPairing& pairing : report.xml_pairings) contents_by_name[pairing.xml_path] = FileContent::Result;
  for (const Finding& finding : report.findings) {
    if (finding.rule->kind == RuleKind::CannotValidate) {
      contents_by_name[finding.file] = FileContent::Result;
    } else if (finding.severity == Severity::Error) {
      contents_by_name.try_emplace(finding.file, FileContent::Result);
    }
  }
  for (const SkippedFile& file : report.skipped_files) {
    if (file.reason == SkipReason::Superseded) contents_by_name[file.path] = FileContent::Result;
  }
  std::vector<FileContent> contents;
  contents.reserve(paths.files.size());
  for (const InputPath& file : paths.files) {
    auto entry = contents_by_name.find(file.path);
    if (entry == contents_by_name.end()) entry = contents_by_name.find(get_input_name(file.path));
    contents.push_back(entry == contents_by_name.end() ? FileContent::Unrelated : entry->second);
  }
  return contents;
}

std::vector<Finding> find_arguments_without_result(const ExpandedPaths& paths, const std::vector<FileContent>& contents,
                                                   FileContent min_content) {
  std::vector<Finding> findings;
  std::unordered_set<std::string> result_directories;
  bool are_directories_collected = false;
  for (const SearchNode& argument : paths.arguments) {
    const FileContent content = compute_node_content(argument, contents);
    if (content >= min_content) continue;
    if (!std::exchange(are_directories_collected, true)) {
      for (std::size_t i = 0; i < contents.size(); ++i) {
        if (contents[i] == FileContent::Result) result_directories.insert(get_parent_directory(paths.files[i].path));
      }
    }
    const bool accompanies_result = content == FileContent::UnpairedXml
                                        ? !result_directories.empty()
                                        : result_directories.contains(get_parent_directory(argument.path));
    if (argument.is_file && accompanies_result) continue;
    findings.push_back(
        InputError(rule::nothing_matched, std::string(describe_missing_result(content, argument.is_file)))
            .to_finding(get_input_name(argument.path)));
  }
  return findings;
}

std::vector<Finding> find_directories_without_result(const ExpandedPaths& paths,
                                                     const std::vector<FileContent>& contents) {
  std::vector<Finding> findings;
  for (const SearchNode& argument : paths.arguments)
    collect_directories_without_result(argument, true, contents, findings);
  return findings;
}

}  // namespace conform
