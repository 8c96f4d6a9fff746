#include "validators/input/paths.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <span>
#include <system_error>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "generated/input_rules.hpp"
#include "validators/support/platform/file_system.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/wildcard.hpp"

namespace conform {
namespace {

namespace fs = std::filesystem;

constexpr auto excluded_directory_names = std::to_array<std::string_view>({".git", ".hg", ".svn", "node_modules"});

bool is_pattern(const fs::path& path) {
  std::error_code ignored_error;
  return path.string().find_first_of("*?") != std::string::npos && !fs::exists(path, ignored_error);
}

bool is_within(const fs::path& path, const fs::path& directory) {
  return std::ranges::mismatch(path, directory).in2 == directory.end();
}

class PathExpander {
 public:
  void add_argument(const std::string& argument) {
    SearchNode& node = expanded_paths.arguments.emplace_back(argument);
    searched_directories_.clear();
    std::error_code ignored_error;
    const fs::path path = argument;
    if (argument != "-" && fs::is_directory(path, ignored_error)) {
      search_root_ = resolve_directory(path);
      search_directory(node, search_root_);
    } else if (is_pattern(path)) {
      for (const fs::directory_entry& entry : match_pattern(node, path)) {
        search_root_ = resolve_directory(entry.path().parent_path());
        add_entry(node, entry, search_root_);
      }
    } else {
      node.is_file = true;
      add_file(node, {argument, true},
               argument == "-" ? path : resolve_directory(path.parent_path()) / path.filename());
    }
  }

  /// Returns the entries that match `pattern`, sorted. If there are none, adds an error.
  std::vector<fs::directory_entry> match_pattern(SearchNode& node, const fs::path& pattern) {
    std::vector<fs::directory_entry> matches = find_matches(node, pattern);
    if (matches.empty() && !node.has_error)
      add_error(node, pattern, rule::nothing_matched, "no file matches the pattern");
    return matches;
  }

  ExpandedPaths expanded_paths;

 private:
  /// Returns the canonical path of `directory`, or `directory` itself if it cannot be resolved.
  const fs::path& resolve_directory(const fs::path& directory) {
    const auto [entry, is_new] = canonical_directories_.try_emplace(directory.native());
    if (is_new) entry->second = find_canonical_path(directory.empty() ? "." : directory).value_or(directory);
    return entry->second;
  }

  void add_error(SearchNode& node, const fs::path& path, const Rule& rule, const std::string& message) {
    node.has_error = true;
    expanded_paths.errors.push_back(InputError(rule, message).to_finding(to_portable_path(path)));
  }

  void skip(const fs::path& path, SkipReason reason) {
    expanded_paths.skipped_files.push_back({to_portable_path(path), reason});
  }

  std::vector<fs::directory_entry> list_directory(SearchNode& node, const fs::path& directory) {
    std::vector<fs::directory_entry> entries;
    try {
      entries.assign(fs::directory_iterator(directory), {});
    } catch (const fs::filesystem_error& error) {
      add_error(node, directory, rule::unreadable, "cannot read the directory: " + error.code().message());
    }
    std::ranges::sort(entries);
    return entries;
  }

  void search_directory(SearchNode& node, const fs::path& canonical_directory) {
    searched_directories_.insert(canonical_directory.native());
    std::error_code ignored_error;
    for (const fs::directory_entry& entry : list_directory(node, node.path)) {
      if (entry.is_other(ignored_error)) {
        skip(entry.path(), SkipReason::SpecialFile);
      } else {
        add_entry(node, entry, canonical_directory);
      }
    }
  }

  /// Any component of `pattern` may have wildcards, because no Windows shell expands them.
  std::vector<fs::directory_entry> find_matches(SearchNode& node, const fs::path& pattern) {
    if (!pattern.has_filename())
      return pattern.has_relative_path() ? find_directories(node, pattern.parent_path())
                                         : std::vector<fs::directory_entry>();
    std::vector<fs::path> directories{pattern.parent_path()};
    if (is_pattern(directories[0])) directories.assign_range(find_directories(node, directories[0]));
    const std::string name_pattern = pattern.filename().string();
    std::vector<fs::directory_entry> matches;
    std::error_code ignored_error;
    for (const fs::path& directory : directories) {
      for (fs::directory_entry& entry : list_directory(node, directory.empty() ? "." : directory)) {
        if (!matches_wildcard(entry.path().filename().string(), name_pattern)) continue;
        if (directory.empty()) entry.assign(entry.path().filename(), ignored_error);
        matches.push_back(std::move(entry));
      }
    }
    return matches;
  }

  std::vector<fs::directory_entry> find_directories(SearchNode& node, const fs::path& pattern) {
    std::vector<fs::directory_entry> matches = find_matches(node, pattern);
    std::error_code ignored_error;
    std::erase_if(matches, [&](const fs::directory_entry& entry) { return !entry.is_directory(ignored_error); });
    return matches;
  }

  void add_entry(SearchNode& parent, const fs::directory_entry& entry, const fs::path& canonical_parent) {
    std::error_code error;
    const std::string path = to_portable_path(entry.path());
    const bool is_entry_link = is_link(entry);
    const fs::path canonical_path = canonical_parent / entry.path().filename();
    if (entry.is_directory(error)) {
      add_subdirectory(parent, path, is_entry_link ? resolve_directory(path) : canonical_path, canonical_parent);
    } else if (!is_entry_link || !error) {
      add_file(parent, {path, false}, canonical_path);
    } else if (error == std::errc::too_many_symbolic_link_levels && classify_by_extension(path) == FileType::Other) {
      skip(path, SkipReason::OtherExtension);
    } else {
      // Whatever its name, the link may have pointed to a directory of results.
      add_error(
          parent, path, rule::unreadable,
          std::format("cannot follow the symbolic link: {}; restore its target or delete the link", error.message()));
    }
  }

  void add_subdirectory(SearchNode& parent, const fs::path& path, const fs::path& canonical_path,
                        const fs::path& canonical_parent) {
    // A link to an ancestor is a loop, and would extend the search to the siblings of the argument.
    const bool is_loop = is_within(canonical_parent, canonical_path) || is_within(search_root_, canonical_path);
    if (contains(excluded_directory_names, path.filename().string())) {
      skip(path, SkipReason::ExcludedDirectory);
    } else if (is_loop || searched_directories_.contains(canonical_path.native())) {
      parent.has_duplicate_directory |= !is_loop;
      skip(path, SkipReason::DuplicateDirectory);
    } else {
      search_directory(parent.subdirectories.emplace_back(to_portable_path(path)), canonical_path);
    }
  }

  /// A link to a file is not resolved, because its own name decides the file type and the pairing.
  void add_file(SearchNode& node, InputPath input, const fs::path& canonical_path) {
    const auto [entry, is_new] = file_indexes_.try_emplace(canonical_path.native(), expanded_paths.files.size());
    node.file_indexes.push_back(entry->second);
    if (is_new) {
      expanded_paths.files.push_back(std::move(input));
    } else if (input.is_explicit) {
      expanded_paths.files[entry->second].is_explicit = true;
    }
  }

  std::unordered_map<fs::path::string_type, std::size_t> file_indexes_;
  std::unordered_map<fs::path::string_type, fs::path> canonical_directories_;
  /// Canonical paths, for the current argument only, so that each argument's node has all of its files.
  fs::path search_root_;
  std::unordered_set<fs::path::string_type> searched_directories_;
};

bool has_any_extension(const std::string& path, std::span<const std::string_view> extensions) {
  return std::ranges::any_of(extensions, [&](std::string_view extension) { return has_extension(path, extension); });
}

}  // namespace

ExpandedPaths expand_paths(const std::vector<std::string>& arguments) {
  PathExpander expander;
  for (const std::string& argument : arguments) expander.add_argument(to_portable_path(argument));
  return std::move(expander.expanded_paths);
}

std::string resolve_file_pattern(const std::string& path) {
  if (!is_pattern(path)) return path;
  SearchNode node;
  const std::vector<fs::directory_entry> matches = PathExpander().match_pattern(node, path);
  if (matches.size() > 1)
    throw InputError(rule::unreadable, std::format("the pattern matches {} files; expected one", matches.size()));
  return matches.empty() ? path : to_portable_path(matches[0]);
}

FileType classify_by_extension(const std::string& path) {
  constexpr auto archive_extensions = std::to_array<std::string_view>(
      {".zip", ".7z", ".rar", ".cab", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst"});
  constexpr auto compression_extensions = std::to_array<std::string_view>(
      {".gz", ".gzip", ".bz2", ".xz", ".lzma", ".lz", ".lz4", ".zst", ".zstd", ".br", ".z"});
  // In results.2026-10-27.gz the inner extension is not a file type, so only known types rule out a result.
  constexpr auto unrelated_extensions =
      std::to_array<std::string_view>({".log", ".txt", ".csv", ".md", ".js", ".css", ".svg"});
  if (has_extension(path, ".json")) return FileType::Json;
  if (has_extension(path, ".xml")) return FileType::Xml;
  if (has_any_extension(path, archive_extensions)) return FileType::Archive;
  const bool may_be_compressed_result = has_any_extension(path, compression_extensions) &&
                                        !has_any_extension(path.substr(0, path.rfind('.')), unrelated_extensions);
  return may_be_compressed_result ? FileType::Archive : FileType::Other;
}

std::string get_input_name(const std::string& path) { return path == "-" ? "<stdin>" : to_portable_path(path); }

bool has_result_name(const std::string& path) {
  const std::string name = fs::path(path).filename().string();
  return matches_wildcard(name, "TestResults-*.json") && !matches_wildcard(name, "*-affected-objects.json");
}

bool is_large_file(const std::string& path) {
  constexpr std::uintmax_t max_small_file_size = 8 << 20;
  std::error_code ignored_error;
  return fs::file_size(path, ignored_error) > max_small_file_size;
}

bool is_same_file(const std::string& path, const std::string& other_path) {
  const std::optional<FileStatus> file = get_file_status(path);
  const std::optional<FileStatus> other_file = get_file_status(other_path);
  return file && other_file && file->type != FileStatus::Type::Special && file->is_same_file(*other_file);
}

bool has_extension(const std::string& path, std::string_view extension) {
  return path.size() > extension.size() &&
         equals_ignore_case(std::string_view(path).substr(path.size() - extension.size()), extension);
}

}  // namespace conform
