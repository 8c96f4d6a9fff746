#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace conform {

enum class SkipReason : std::uint8_t {
  OtherExtension,
  Configuration,
  AffectedObjects,
  Report,  ///< A report of this program.
  Baseline,
  SavedCase,
  NoResult,            ///< Any other well-formed document without a result.
  Output,              ///< An empty file that this run is about to write.
  SpecialFile,         ///< A pipe, socket or device, or the metadata that macOS stores beside a file.
  ExcludedDirectory,   ///< A directory of a version control system or a package manager.
  DuplicateDirectory,  ///< A link loop, or a directory that was searched under another path.
  Superseded,          ///< --latest selected a newer result.
};
constexpr auto get_enum_names(SkipReason) {
  return std::to_array<std::string_view>({"other-extension", "configuration", "affected-objects", "report", "baseline",
                                          "saved-case", "no-result", "output", "special-file", "excluded-directory",
                                          "duplicate-directory", "superseded"});
}

/// A file or directory that a search found and did not validate.
struct SkippedFile {
  std::string path;
  SkipReason reason;
};

}  // namespace conform
