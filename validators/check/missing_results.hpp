#pragma once

#include <cstdint>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/input/paths.hpp"

// Finds the paths in which a search found no result, after their files were validated.
namespace conform {

/// What a file contributes to the paths that contain it, in ascending order.
enum class FileContent : std::uint8_t {
  Unrelated,
  /// An XML file that was not compared with a result.
  UnpairedXml,
  /// A result, an XML file of one, or a file that has a finding because it cannot be read as either.
  Result,
};

/// Returns the content of each of `paths.files`, according to the `report` that has their validation.
std::vector<FileContent> get_file_contents(const ExpandedPaths& paths, const Report& report);

/// Returns one finding for each argument without a file of at least `min_content`. A shell expands a pattern to file
/// arguments, so an unrelated or XML file that is an argument is accepted if it accompanies a result.
std::vector<Finding> find_arguments_without_result(const ExpandedPaths& paths, const std::vector<FileContent>& contents,
                                                   FileContent min_content);

/// Returns one finding for each directory that has only unrelated files, although its sibling directories have results.
std::vector<Finding> find_directories_without_result(const ExpandedPaths& paths,
                                                     const std::vector<FileContent>& contents);

}  // namespace conform
