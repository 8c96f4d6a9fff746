#include "validators/json/json_document.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "validators/json/json_pointer.hpp"
#include "validators/json/syntax_error.hpp"
#include "validators/support/platform/file_buffer.hpp"

namespace conform {

static_assert(FileBuffer::padding >= simdjson::SIMDJSON_PADDING);

FragmentParser::FragmentParser() {
  if (parser_.allocate(0, max_nesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
}

simdjson::simdjson_result<JsonValue> FragmentParser::parse(std::string_view padded_text) {
  return parse_into(tree_, padded_text);
}

simdjson::simdjson_result<JsonValue> FragmentParser::parse_into(simdjson::dom::document& tree,
                                                                std::string_view padded_text) {
  auto parsed = parser_.parse_into_document(tree, padded_text.data(), padded_text.size(), false);
  if (parsed.error() == simdjson::MEMALLOC) throw std::bad_alloc();
  return parsed;
}

simdjson::simdjson_result<JsonValue> FragmentParser::parse_copy(std::string_view text) {
  if (buffer_.size() < text.size() + FileBuffer::padding) buffer_.resize(text.size() + FileBuffer::padding);
  return parse({buffer_.data(), text.copy(buffer_.data(), text.size())});
}

JsonDocument::JsonDocument(Source source, RowSplitMode split_mode, std::span<const std::string_view> other_keys)
    : source_(std::move(source)),
      split_mode_(split_mode),
      row_split_(split_rows(source_.get_text(), split_mode, other_keys)) {
  reject_unsupported_syntax(source_);
  if (!row_split_.is_complete) throw_parse_error(simdjson::TAPE_ERROR);
  std::vector<IndexRange> row_ranges;
  row_ranges.reserve(row_split_.arrays.size());
  for (const RowArray& row_array : row_split_.arrays)
    row_ranges.push_back({row_array.range.begin + 1, row_array.range.end - 1});
  const FileBuffer envelope = FileBuffer::from_string(remove_ranges(source_.get_text(), row_ranges));
  // Without row splitting the source is not read again, so check it here on behalf of the caller.
  if (split_mode == RowSplitMode::None) source_.require_unchanged();
  // A parser retains its scratch memory. That is faster for many small files but wasteful after a large one.
  thread_local FragmentParser cached_parser;
  std::optional<FragmentParser> local_parser;
  FragmentParser& parser = envelope.text.size() < 1 << 20 ? cached_parser : local_parser.emplace();
  if (const auto error = parser.parse_into(tree_, envelope.text).get(root_)) throw_parse_error(error);
}

const RowArray* JsonDocument::find_row_array(std::string_view result_pointer, std::string_view key) const {
  // The arrays are in file order, which orders their result pointers by length and then lexicographically.
  const auto to_sort_key = [](std::string_view pointer) { return std::pair(pointer.size(), pointer); };
  const auto get_sort_key = [&](const RowArray& row_array) { return to_sort_key(row_array.result_pointer); };
  const auto candidates = std::ranges::equal_range(row_split_.arrays, to_sort_key(result_pointer), {}, get_sort_key);
  const auto match = std::ranges::find(candidates, key, &RowArray::key);
  return match == candidates.end() ? nullptr : &*match;
}

bool JsonDocument::has_other_arrays() const {
  return std::ranges::any_of(row_split_.arrays, [](const RowArray& row_array) { return row_array.key != "Tests"; });
}

JsonValue JsonDocument::parse_row(FragmentParser& parser, IndexRange row) const {
  JsonValue value;
  const std::string_view text = row.slice(source_.get_text());
  if (const auto error = (source_.is_mapped() ? parser.parse_copy(text) : parser.parse(text)).get(value))
    throw_parse_error(error);
  return value;
}

void JsonDocument::prefetch_text(IndexRange row) const {
  constexpr std::size_t cache_line_size = 64;
  constexpr std::size_t max_size = 4096;
  const std::string_view text = row.slice(source_.get_text()).substr(0, max_size);
  for (std::size_t offset = 0; offset < text.size(); offset += cache_line_size) __builtin_prefetch(&text[offset], 0, 2);
}

JsonValue JsonDocument::get_full_result(std::string_view result_pointer) const {
  const std::scoped_lock lock(full_document_mutex_);
  if (!full_document_) full_document_ = std::make_unique<const JsonDocument>(source_, RowSplitMode::None);
  const std::optional<ArrayItemPointer> tenant = parse_item_pointer(result_pointer, "/Tenants");
  if (!tenant) return full_document_->get_root();
  if (full_tenants_.empty()) full_tenants_ = get_array_items(full_document_->get_root(), "/Tenants");
  return full_tenants_.at(tenant->index);
}

void JsonDocument::throw_parse_error(simdjson::error_code error) const {
  if (split_mode_ == RowSplitMode::ByIndentation) throw RowSplitError();
  throw diagnose_syntax_error(source_.get_text(), row_split_, error);
}

}  // namespace conform
