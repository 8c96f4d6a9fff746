#pragma once

#include <string>

#include "validators/findings/finding.hpp"
#include "validators/input/source.hpp"

namespace conform {

bool has_html_extension(const std::string& path);

/// True if `source` starts like an HTML document, or with other markup under an HTML file name.
bool is_html_source(const Source& source);

/// Returns the result that the HTML report `page` embeds, decompressed if necessary. Throws InputError.
Source extract_embedded_result(const Source& page);

/// Converts `error`, which was thrown for the text of `embedded_result`, to an error in its HTML report.
InputError to_html_report_error(const InputError& error, const Source& embedded_result);

/// Returns `read(result_source)`, where `result_source` is the embedded result if `source` is HTML, and otherwise
/// `source`. Throws InputError.
auto read_result_source(const Source& source, auto read) {
  if (!is_html_source(source)) return read(source);
  const Source embedded_result = extract_embedded_result(source);
  try {
    return read(embedded_result);
  } catch (const InputError& error) {
    throw to_html_report_error(error, embedded_result);
  }
}

}  // namespace conform
