#pragma once

#include <optional>
#include <string>

#include "validators/check/validate_file.hpp"
#include "validators/findings/skipped_file.hpp"

// The HTML files that a search finds, or that are given together with a JSON file.
namespace conform {

/// Returns why the HTML file at `path` is skipped, or std::nullopt if it may be a Maester report. If
/// `is_output_of_run`, a result has the same name, so an empty file is not skipped.
std::optional<SkipReason> identify_unrelated_html(const std::string& path, bool is_output_of_run);

/// Compares `html` with `json`, the validated file with the same name. Afterwards `html` has only the differences or,
/// if there are none, the errors that `json` does not have, and its rows are not counted again. Does nothing
/// unless both files have results.
void check_html_pair(const ValidatedFile& json, ValidatedFile& html);

}  // namespace conform
