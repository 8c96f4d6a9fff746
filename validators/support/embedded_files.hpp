#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace conform {

struct EmbeddedFile {
  std::string_view path;  ///< Relative to the repository root.
  std::string_view text;
};

std::span<const EmbeddedFile> get_embedded_files();

/// Throws std::out_of_range if no file is embedded at `path`.
inline std::string_view get_embedded_text(std::string_view path) {
  for (const EmbeddedFile& file : get_embedded_files()) {
    if (file.path == path) return file.text;
  }
  throw std::out_of_range("no embedded file " + std::string(path));
}

}  // namespace conform
