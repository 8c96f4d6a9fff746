#include "validators/readers/columns.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "validators/readers/row_field.hpp"

namespace conform::readers {
namespace {

void visit_values(JsonValue value, StringSpan segments, const auto& visit) {
  if (value.is_array()) {
    for (const JsonValue item : as_array(value)) visit_values(item, segments, visit);
  } else if (segments.empty()) {
    if (!value.is_null() && !(value.is_string() && as_string(value).empty())) visit(value);
  } else if (value.is_object()) {
    for (const auto [key, member] : as_object(value)) {
      if (equals_ignore_case(key, segments[0])) visit_values(member, segments.subspan(1), visit);
    }
  }
}

}  // namespace

void Columns::add(std::string_view field, std::size_t min_copied_size) {
  if (const auto existing = index_by_field_.find(field); existing != index_by_field_.end()) {
    Column& column = columns_[existing->second];
    column.min_copied_size = std::min(column.min_copied_size, min_copied_size);
    return;
  }
  Column& column = columns_.emplace_back(Column{std::string(field), {}, min_copied_size});
  column.segments = split(column.field, '.');
  index_by_field_.emplace(column.field, size() - 1);
  if (!is_xml_field(field)) indexes_by_first_segment_[column.segments[0]].push_back(size() - 1);
}

void Columns::extract_cells(JsonValue row, StringSpan* cells, Arena& arena,
                            std::vector<std::string_view>& scratch) const {
  static constexpr std::array<std::string_view, 1> presence_marker{"*"};
  if (!row.is_object()) return;
  for (const auto [key, member] : as_object(row)) {
    if (member.is_null()) continue;
    const auto entry = indexes_by_first_segment_.find(key);
    if (entry == indexes_by_first_segment_.end()) continue;
    for (const std::size_t column_index : entry->second) {
      const Column& column = columns_[column_index];
      scratch.clear();
      visit_values(member, StringSpan(column.segments).subspan(1), [&](JsonValue value) {
        if ((value.is_string() ? as_string(value).size() : 0) < column.min_copied_size) {
          cells[column_index] = presence_marker;
        } else {
          scratch.push_back(value.is_string() ? arena.copy_string(as_string(value))
                                              : arena.copy_string(to_json_line(value)));
        }
      });
      if (scratch.empty()) continue;
      const std::span<std::string_view> values = arena.allocate_array<std::string_view>(scratch.size());
      std::ranges::uninitialized_copy(scratch, values);
      cells[column_index] = values;
    }
  }
}

std::vector<std::string_view> collect_strings(JsonValue value, std::string_view path) {
  std::vector<std::string_view> strings;
  const std::vector<std::string_view> segments = split(path, '.');
  visit_values(value, segments, [&](JsonValue item) {
    if (item.is_string()) strings.push_back(as_string(item));
  });
  return strings;
}

}  // namespace conform::readers
