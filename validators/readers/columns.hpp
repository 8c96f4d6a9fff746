#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/json_value.hpp"
#include "validators/support/arena.hpp"
#include "validators/support/field.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform::readers {

/// The fields that any reader queries, so that a single pass over a row extracts the values for all readers.
class Columns {
 public:
  /// A `min_copied_size` that records only whether a value exists.
  static constexpr std::size_t presence_only = SIZE_MAX;

  /// A string of fewer than `min_copied_size` bytes is stored as "*", which avoids copying text that is never compared.
  void add(std::string_view field, std::size_t min_copied_size = 0);
  std::size_t size() const { return columns_.size(); }
  /// Returns the column index of `field`, which must have been added.
  std::size_t operator[](std::string_view field) const { return index_by_field_.at(field); }
  const std::string& get_field(std::size_t column_index) const { return columns_[column_index].field; }

  /// Fills `cells`, one per column, with the values of the column's field as text. Arrays along the path are flattened;
  /// nulls and empty strings are omitted. `scratch` is a buffer that is reused between calls.
  void extract_cells(JsonValue row, StringSpan* cells, Arena& arena, std::vector<std::string_view>& scratch) const;

 private:
  struct Column {
    std::string field;
    std::vector<std::string_view> segments;
    std::size_t min_copied_size;
  };

  std::deque<Column> columns_;
  CaseInsensitiveMap<std::size_t> index_by_field_;
  CaseInsensitiveMap<std::vector<std::size_t>> indexes_by_first_segment_;
};

/// Returns the strings at the dotted `path` in `value`, which are found as `Columns::extract_cells` finds them.
std::vector<std::string_view> collect_strings(JsonValue value, std::string_view path);

}  // namespace conform::readers
