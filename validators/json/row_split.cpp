#include "validators/json/row_split.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include "validators/input/limits.hpp"
#include "validators/json/json_scanner.hpp"
#include "validators/support/parallel.hpp"
#include "validators/support/platform/file_buffer.hpp"

namespace conform {
namespace {

/// Clears `use_indentation` when the heuristic first fails, because a failure may search to the end of the text.
IndexRange scan_row(JsonScanner& scanner, bool& use_indentation) {
  const std::size_t begin = scanner.get_offset();
  use_indentation = use_indentation && scanner.skip_by_indentation();
  if (!use_indentation) scanner.skip_value();
  return {begin, scanner.get_offset()};
}

/// Returns the consecutive rows from offset `begin` that lie within `text`, including their trailing commas.
std::vector<IndexRange> scan_row_sequence(std::string_view text, std::size_t begin, bool use_indentation) {
  std::vector<IndexRange> rows;
  JsonScanner scanner(text);
  for (scanner.seek(begin); scanner.peek() == '{'; scanner.seek(scanner.get_offset() + 1)) {
    const IndexRange row = scan_row(scanner, use_indentation);
    if (scanner.peek() != ',') break;
    rows.push_back(row);
  }
  return rows;
}

/// Speculatively scans the text after the first two rows in parallel chunks. Each chunk starts at the first occurrence
/// of the text that separates `first_row` from `second_row`. That is a heuristic: a sequence is used only if the
/// preceding rows end at its first row.
std::vector<std::vector<IndexRange>> scan_speculatively(std::string_view text, IndexRange first_row,
                                                        IndexRange second_row, bool use_indentation) {
  constexpr std::size_t chunk_size = 1 << 19;
  constexpr std::size_t key_prefix_length = 12;
  const std::size_t gap = second_row.begin - first_row.end + 1;
  const std::string_view separator = text.substr(first_row.end - 1, gap + key_prefix_length);
  // A long separator would make the search slow.
  std::vector<std::vector<IndexRange>> sequences(gap > 256 ? 0 : (text.size() - second_row.end) / chunk_size);
  parallel_for(sequences.size(), [&](std::size_t i) {
    const std::size_t start = second_row.end + i * chunk_size;
    const std::string_view text_to_chunk_end = text.substr(0, start + chunk_size);
    const std::size_t separator_offset = text_to_chunk_end.find(separator, start);
    if (separator_offset != std::string_view::npos)
      sequences[i] = scan_row_sequence(text_to_chunk_end, separator_offset + gap, use_indentation);
  });
  return sequences;
}

class RowSplitter {
 public:
  RowSplitter(std::string_view text, RowSplitMode split_mode, std::span<const std::string_view> other_keys)
      : text_(text),
        other_keys_(other_keys),
        scanner_(text),
        use_indentation_(split_mode == RowSplitMode::ByIndentation),
        is_heuristic_(use_indentation_) {}

  RowSplit run() && {
    if (scanner_.peek() == '{') split_result("");
    // In a result with a top-level Tests, Tenants is an unknown member and is parsed with the envelope.
    const auto is_tenant_array = [](const RowArray& row_array) { return !row_array.result_pointer.empty(); };
    // The tenants' rows are then not parsed individually, so their heuristic boundaries would remain unconfirmed.
    if (has_top_level_tests_ && std::erase_if(row_arrays_, is_tenant_array) > 0 && is_heuristic_)
      return RowSplitter(text_, RowSplitMode::Exact, other_keys_).run();
    return {std::move(row_arrays_), !scanner_.has_failed(), has_duplicate_keys_};
  }

 private:
  /// Only the first occurrence of a duplicate key is split; the others remain in the envelope.
  void split_result(const std::string& result_pointer) {
    bool seen_tests = false;
    bool seen_tenants = !result_pointer.empty();
    scanner_.for_each_member([&](std::string_view key) {
      if (key == "Tests" && result_pointer.empty()) has_top_level_tests_ = true;
      if ((key == "Tests" && seen_tests) || (key == "Tenants" && seen_tenants && result_pointer.empty()))
        has_duplicate_keys_ = true;
      if (key == "Tests" && !std::exchange(seen_tests, true) && scanner_.peek() == '[') {
        split_tests(result_pointer);
      } else if (key == "Tenants" && !std::exchange(seen_tenants, true) && scanner_.peek() == '[') {
        split_tenants();
      } else if (const auto other_key = std::ranges::find(other_keys_, key);
                 other_key != other_keys_.end() && result_pointer.empty()) {
        split_other_array(*other_key);
      } else {
        scanner_.skip_value();
      }
    });
  }

  void split_tenants() {
    std::size_t index = 0;
    scanner_.for_each_item([&] {
      if (scanner_.peek() == '{') {
        split_result("/Tenants/" + std::to_string(index));
      } else {
        scanner_.skip_value();
      }
      enforce_tenant_limit(++index);
    });
  }

  void split_tests(const std::string& result_pointer) {
    RowArray& row_array = row_arrays_.emplace_back(RowArray{result_pointer, "Tests", {scanner_.get_offset()}});
    std::vector<IndexRange>& rows = row_array.rows;
    std::vector<std::vector<IndexRange>> sequences;
    std::size_t sequence_index = 0;
    scanner_.for_each_item([&] {
      while (sequence_index < sequences.size() &&
             (sequences[sequence_index].empty() || sequences[sequence_index][0].begin < scanner_.get_offset()))
        ++sequence_index;
      if (sequence_index < sequences.size() && sequences[sequence_index][0].begin == scanner_.get_offset()) {
        rows.append_range(sequences[sequence_index]);
        scanner_.seek(rows.back().end);
      } else {
        rows.push_back(scan_row(scanner_, use_indentation_));
      }
      enforce_row_limit(row_count_ + rows.size());
      // Not for a tenant, whose rows are too small a fraction of the remaining text.
      if (rows.size() == 2 && result_pointer.empty())
        sequences = scan_speculatively(text_, rows[0], rows[1], use_indentation_);
    });
    row_count_ += rows.size();
    row_array.range.end = scanner_.get_offset();
  }

  void split_other_array(std::string_view key) {
    const bool is_duplicate = !seen_other_keys_.insert(key).second;
    has_duplicate_keys_ = has_duplicate_keys_ || is_duplicate;
    if (is_duplicate || scanner_.peek() != '[') {
      scanner_.skip_value();
      return;
    }
    RowArray& row_array = row_arrays_.emplace_back(RowArray{"", key, {scanner_.get_offset()}});
    scanner_.for_each_item([&] {
      row_array.rows.push_back(scan_row(scanner_, use_indentation_));
      enforce_row_limit(row_array.rows.size());
    });
    row_array.range.end = scanner_.get_offset();
  }

  std::string_view text_;
  std::span<const std::string_view> other_keys_;
  std::set<std::string_view> seen_other_keys_;
  JsonScanner scanner_;
  std::size_t row_count_ = 0;
  bool use_indentation_;
  bool is_heuristic_;
  bool has_top_level_tests_ = false;
  bool has_duplicate_keys_ = false;
  std::vector<RowArray> row_arrays_;
};

}  // namespace

RowSplit split_rows(std::string_view text, RowSplitMode split_mode, std::span<const std::string_view> other_keys) {
  return split_mode == RowSplitMode::None ? RowSplit{} : RowSplitter(text, split_mode, other_keys).run();
}

std::string remove_ranges(std::string_view text, const std::vector<IndexRange>& ranges) {
  std::size_t size = text.size();
  for (const IndexRange& range : ranges) size -= range.end - range.begin;
  std::string remainder;
  remainder.reserve(size + FileBuffer::padding);
  std::size_t offset = 0;
  for (const IndexRange& range : ranges) {
    remainder += IndexRange{offset, range.begin}.slice(text);
    offset = range.end;
  }
  remainder += text.substr(offset);
  return remainder;
}

}  // namespace conform
