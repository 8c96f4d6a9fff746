#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "validators/model/detect_version.hpp"
#include "validators/parsers/read_result.hpp"
#include "validators/parsers/xml/xml_file.hpp"
#include "validators/readers/columns.hpp"
#include "validators/readers/read_error_finder.hpp"

namespace conform::readers {

struct Run;

/// A row with the values of the fields that readers query.
struct ProjectedRow {
  const Run* run;
  const Row* row;
  /// Also set for a Maester 1.0 row, which has only a name.
  std::string_view id;
  /// An array with one cell per column of Columns.
  StringSpan* cells;
  /// A copy of `row->result`, so that passes over many tests do not have to dereference `row`.
  std::optional<Outcome> result;
  /// In a forecast, this comes from the legacy tables.
  bool is_built_in = false;
  const XmlCase* xml_case = nullptr;

  std::size_t get_row_index() const;
  std::string get_pointer() const;
};

/// The result of one tenant.
struct Run {
  LoadedResult loaded;
  /// The version that readers see. `loaded.result` is always parsed as `latest_version`.
  DetectedVersion detected{SchemaVersion::Legacy};
  /// One per row, except that a forecast omits the rows that Maester 3.0 will not write.
  std::vector<ProjectedRow> tests;
  std::vector<StringSpan> cells;
};

/// A result file, parsed once for all readers. It must not be moved, because its rows point into it.
struct RunFile {
  std::shared_ptr<const JsonDocument> document;
  std::deque<Run> runs;
  /// The errors that prevent a reader from reading the file. The discriminator of each is the reader's name.
  std::vector<Finding> read_errors;
  std::optional<XmlFile> xml;

  const std::string& get_name() const { return document->get_source().get_name(); }
  bool has_tenants() const { return !runs.front().loaded.pointer.empty(); }
};

/// Of a multi-tenant file, reads only the tenants at `tenant_indexes`, or all if that is empty. Throws InputError if
/// `source` is not a readable result or multi-tenant file.
std::unique_ptr<RunFile> read_run_file(const Source& source, const Columns& columns, Profiles profiles,
                                       const std::set<std::size_t>& tenant_indexes = {});

}  // namespace conform::readers
