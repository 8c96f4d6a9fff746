#pragma once

#include <expected>

#include "validators/check/validate_file.hpp"
#include "validators/findings/skipped_file.hpp"
#include "validators/input/paths.hpp"

// Decides which files of a directory or a pattern are skipped.
namespace conform {

/// Returns false if `input` is validated whatever its content. That holds for every file argument, except the
/// configuration and affected-objects files that a shell pattern matches along with Maester's results.
bool may_be_unrelated(const InputPath& input);

/// Returns true if a search for JSON results only, as for --part and --corpus, skips `input` because of its extension.
bool is_unrelated_to_json_search(const InputPath& input);

/// Validates `input`, unless it is positively identified as something other than a result. If `is_output_of_run`, a
/// result refers to the file, so the mere absence of a result in it is no reason to skip it.
std::expected<ValidatedFile, SkipReason> validate_unless_unrelated(const InputPath& input,
                                                                   const ValidationOptions& options,
                                                                   bool is_output_of_run = false);

/// Returns true if `file` is CLIXML, a Pester 4 result or Pester tests without their run: an intact export in a format
/// that this program does not read.
bool is_unsupported_export(const ValidatedFile& file);

}  // namespace conform
