#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "validators/check/validate_file.hpp"
#include "validators/input/paths.hpp"

// Pairs results with their XML files.
namespace conform {

struct PairedInput {
  InputPath input;
  /// The XML files in the same directory with the same stem: X.xml, X.nunit.xml or X-junit.xml for X.json.
  std::vector<InputPath> xml_files;
  /// The HTML files in the same directory with the stem of a JSON file.
  std::vector<InputPath> html_files;
};

/// Returns `files` in order, with each XML or HTML file that matches a JSON file by name moved into that file's entry.
/// An HTML report without a JSON file takes its place.
std::vector<PairedInput> pair_files_by_name(const std::vector<InputPath>& files);

/// The XML output that a result's configuration specifies.
struct ConfiguredXml {
  /// Path of the result file.
  std::string result_path;
  /// The XML path as configured. It may be relative to a directory that the result does not record.
  std::string xml_path;
  std::optional<XmlDialect> dialect;
  Ticks executed_at = 0;
  /// JSON pointer of the setting in the result.
  std::string pointer;
};

/// Returns std::nullopt unless `file` is the result of one unmerged, real run that configures an XML path.
std::optional<ConfiguredXml> get_configured_xml(const ValidatedFile& file);

/// The XML files that a ConfiguredXml may refer to.
class XmlCandidates {
 public:
  void add(const std::string& path);
  /// Returns the insertion index of the best match among the files with the configured file name: the nearest to the
  /// result, then the one with the longest path suffix in common with `configured_xml.xml_path`.
  std::optional<std::size_t> find_best_match(const ConfiguredXml& configured_xml) const;

 private:
  using PathComponents = std::vector<std::string>;

  /// Maps a file name to the path and insertion index of each file with that name.
  std::map<std::string, std::multimap<PathComponents, std::size_t>> files_by_name_;
  std::size_t file_count_ = 0;
};

}  // namespace conform
