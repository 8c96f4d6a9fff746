#pragma once

#include <expected>
#include <memory>
#include <span>
#include <string>

#include "validators/findings/finding.hpp"
#include "validators/json/json_document.hpp"
#include "validators/schema/normalize_schema.hpp"

namespace conform {

/// A schema file supplied by the user.
struct SchemaFile {
  std::shared_ptr<const JsonDocument> source_document;
  NormalizedSchema schema;

  /// If the file cannot be used, the error has the location and the reason.
  static std::expected<SchemaFile, Finding> read(const std::string& path);
  /// Throws InputError or UnsupportedSchemaError.
  static SchemaFile parse(const Source& source);

  const std::string& get_file_name() const { return source_document->get_source().get_name(); }
  /// Sets each finding's file to this file, and its position from its pointer.
  void set_finding_locations(std::span<Finding> findings) const;
};

}  // namespace conform
