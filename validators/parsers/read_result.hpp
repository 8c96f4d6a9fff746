#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/json/field_reader.hpp"
#include "validators/json/json_document.hpp"
#include "validators/model/result.hpp"

namespace conform {

/// A parsed result with its source document, for callers that need JSON that the records omit.
struct LoadedResult {
  std::shared_ptr<const JsonDocument> document;
  /// The JSON Pointer of the result: "" or "/Tenants/N".
  std::string pointer;
  JsonValue envelope;
  Result result;

  const std::string& get_file_name() const { return document->get_source().get_name(); }
  /// True for a result from an HTML report.
  bool is_embedded() const { return document->get_source().is_embedded(); }
  /// Parses row `index` again. The value is valid until the next use of `parser`.
  JsonValue parse_row(FragmentParser& parser, std::size_t index) const {
    return document->parse_row(parser, result.rows[index].byte_range);
  }
};

/// Fills a default-constructed `row` from `value`.
using RowReader = std::function<void(JsonValue value, std::size_t index, Row& row, Arena& arena)>;

/// Parses the rows in parallel, and returns the findings of each batch of rows. Calls `make_reader(findings)` once per
/// batch, with a copy of `empty_findings`. Of `loaded.result`, it changes only `rows` and `arenas`. The last arena
/// must exist, and no other thread may be using it.
std::vector<Findings> read_rows(LoadedResult& loaded, const Findings& empty_findings,
                                const std::function<RowReader(Findings&)>& make_reader);

/// Reads a result as `latest_version` without validating it; a value of the wrong type is marked invalid. Throws
/// InputError.
LoadedResult load_result(const Source& source);

}  // namespace conform
