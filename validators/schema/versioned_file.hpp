#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "validators/input/current_exception.hpp"
#include "validators/json/json_document.hpp"

// Reads the files that users store for this program: baselines, reader profiles and saved cases.
namespace conform {

struct FileFormat {
  /// What messages call a file of this format, such as "the profile".
  std::string_view name;
  /// Completes "the file is not ...", such as "a reader profile".
  std::string_view description;
  std::string_view version_member;
  /// The version that this program writes, and the newest that it reads.
  std::int64_t version;
  /// The name of a built-in schema. If it is empty, only `version_member` and `required_member` are checked.
  std::string_view schema_file = {};
  std::string_view required_member = {};
};

/// Parses `source` and validates its version and structure against `format`. Throws InputError for an error that has a
/// position, and std::runtime_error for others.
std::shared_ptr<const JsonDocument> parse_versioned_file(const Source& source, const FileFormat& format);

/// Returns the message of `error`, prefixed with `path` and, if `error` has one, the position.
std::string format_file_error(const std::string& path, const std::exception& error);

/// Calls `convert` with the validated document at `path` and returns its result. Rethrows any exception but
/// std::bad_alloc as a std::runtime_error that names `path`.
auto read_versioned_file(const std::string& path, const FileFormat& format, auto convert) try {
  return convert(parse_versioned_file(Source::from_file(path), format));
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception& error) {
  throw std::runtime_error(is_diagnostic(error) ? format_file_error(path, error)
                                                : format_file_error(path, convert_current_exception()));
}

}  // namespace conform
