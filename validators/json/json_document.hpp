#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/input/source.hpp"
#include "validators/json/json_value.hpp"
#include "validators/json/row_split.hpp"

namespace conform {

/// Parses fragments of a padded text, one at a time.
class FragmentParser {
 public:
  FragmentParser();
  /// The returned value is valid until the next call.
  simdjson::simdjson_result<JsonValue> parse(std::string_view padded_text);

  /// Parses a copy of `text`, for memory-mapped files. simdjson reads its input twice and would overrun its buffers if
  /// the input changed in between.
  simdjson::simdjson_result<JsonValue> parse_copy(std::string_view text);

  /// The returned value is valid as long as `tree`, which holds none of the parser's scratch memory.
  simdjson::simdjson_result<JsonValue> parse_into(simdjson::dom::document& tree, std::string_view padded_text);

 private:
  simdjson::dom::parser parser_;
  simdjson::dom::document tree_;
  std::string buffer_;
};

/// Thrown when a range that RowSplitMode::ByIndentation identified as a row does not parse. The file may still be
/// valid.
struct RowSplitError {};

/// A JSON file whose rows are parsed on demand. To validate the file, a caller must parse every row.
class JsonDocument {
 public:
  /// `other_keys` is passed to `split_rows`. Throws InputError or RowSplitError.
  JsonDocument(Source source, RowSplitMode split_mode, std::span<const std::string_view> other_keys = {});

  const Source& get_source() const { return source_; }
  /// Returns the document with each row array replaced by an empty array.
  JsonValue get_root() const { return root_; }
  const std::vector<RowArray>& get_row_arrays() const { return row_split_.arrays; }
  bool has_duplicate_row_arrays() const { return row_split_.has_duplicate_keys; }
  /// Returns the row array `key` of the result at `result_pointer`, or nullptr if it has none.
  const RowArray* find_row_array(std::string_view result_pointer, std::string_view key = "Tests") const;
  /// Returns true if an array other than a Tests array was split.
  bool has_other_arrays() const;
  /// Throws InputError or RowSplitError.
  JsonValue parse_row(FragmentParser& parser, IndexRange row) const;
  /// Starts to load the first bytes of `row` into the processor's cache.
  void prefetch_text(IndexRange row) const;
  /// Returns the result at `result_pointer`, including its rows. The first call parses the entire text. Throws
  /// InputError.
  JsonValue get_full_result(std::string_view result_pointer) const;

 private:
  [[noreturn]] void throw_parse_error(simdjson::error_code error) const;

  Source source_;
  RowSplitMode split_mode_;
  RowSplit row_split_;
  simdjson::dom::document tree_;
  JsonValue root_;

  mutable std::mutex full_document_mutex_;
  mutable std::unique_ptr<const JsonDocument> full_document_;
  /// The tenants of `full_document_`, cached because indexing a simdjson array takes linear time.
  mutable std::vector<JsonValue> full_tenants_;
};

/// Calls `parse(RowSplitMode::ByIndentation)` and, in the rare case that it throws RowSplitError,
/// `parse(RowSplitMode::Exact)`.
auto run_with_split_fallback(auto parse) {
  try {
    return parse(RowSplitMode::ByIndentation);
  } catch (const RowSplitError&) {
    return parse(RowSplitMode::Exact);
  }
}

}  // namespace conform
