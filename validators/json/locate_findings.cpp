#include "validators/json/locate_findings.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/input/position.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/json_scanner.hpp"
#include "validators/support/parallel.hpp"

namespace conform {
namespace {

/// A finding's pointer, relative to the value at `start_offset`: its row, or else the document root.
struct LocationRequest {
  std::size_t start_offset;
  std::string_view pointer;
  Finding* finding;
};

/// Most keys that are compared differ in size, which is quicker to compare than their text.
struct ShorterFirst {
  using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard library's name.
  bool operator()(std::string_view a, std::string_view b) const {
    return a.size() == b.size() ? a < b : a.size() < b.size();
  }
};

/// A trie of the requested pointers.
struct PointerTrieNode {
  const PointerTrieNode* parent = nullptr;
  std::optional<std::size_t> offset;
  std::map<std::string, PointerTrieNode, ShorterFirst> children;
};

class OffsetResolver {
 public:
  explicit OffsetResolver(const JsonDocument& document)
      : row_arrays_(document.get_row_arrays()), scanner_(document.get_source().get_text()) {}

  /// Writes the offset and finding of each request to `results`, in ascending order. All `requests` must have the same
  /// `start_offset`. A pointer that does not exist resolves to its nearest existing ancestor.
  void resolve_offsets(std::span<const LocationRequest> requests, std::pair<std::size_t, Finding*>* results) {
    PointerTrieNode root;
    request_nodes_.clear();
    for (const LocationRequest& request : requests) {
      PointerTrieNode* node = &root;
      for_each_pointer_token(request.pointer, [&](std::string_view token) {
        node = &node->children.try_emplace(std::string(token), node).first->second;
      });
      request_nodes_.push_back(node);
    }
    scanner_.seek(requests[0].start_offset);
    visit_node(root);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      while (!request_nodes_[i]->offset) request_nodes_[i] = request_nodes_[i]->parent;
      results[i] = {*request_nodes_[i]->offset, requests[i].finding};
    }
    std::sort(results, results + requests.size());
  }

 private:
  /// For a duplicate key, the offset of the last value is recorded.
  void visit_node(PointerTrieNode& node) {
    const char first_character = scanner_.peek();
    node.offset = scanner_.get_offset();
    if (first_character == '{' && !node.children.empty()) {
      scanner_.for_each_member([&](std::string_view key) { visit_child(node, key); });
    } else if (first_character == '[' && !node.children.empty()) {
      std::size_t index = 0;
      scanner_.for_each_item([&] { visit_child(node, std::to_string(index++)); });
    } else {
      skip_value();
    }
  }

  void visit_child(PointerTrieNode& node, std::string_view key) {
    const auto child = node.children.find(key);
    if (child == node.children.end()) {
      skip_value();
    } else {
      visit_node(child->second);
    }
  }

  /// Skips one value. The end of a row array is already known, so it is not scanned.
  void skip_value() {
    const std::size_t offset = scanner_.get_offset();
    const auto is_before = [&](const RowArray& row_array) { return row_array.range.begin < offset; };
    const auto row_array =
        scanner_.peek() == '[' ? std::ranges::partition_point(row_arrays_, is_before) : row_arrays_.end();
    if (row_array != row_arrays_.end() && row_array->range.begin == offset) {
      scanner_.seek(row_array->range.end);
    } else {
      scanner_.skip_value();
    }
  }

  const std::vector<RowArray>& row_arrays_;
  JsonScanner scanner_;
  std::vector<const PointerTrieNode*> request_nodes_;
};

LocationRequest make_location_request(const JsonDocument& document, Finding* finding) {
  const std::optional<RowLocation> row = find_row(document, finding->pointer);
  return row ? LocationRequest{row->range.begin, row->pointer, finding} : LocationRequest{0, finding->pointer, finding};
}

}  // namespace

std::optional<RowLocation> find_row(const JsonDocument& document, std::string_view pointer) {
  const std::optional<ArrayItemPointer> tenant = parse_item_pointer(pointer, "/Tenants");
  const std::string_view result_pointer = pointer.substr(0, tenant ? pointer.size() - tenant->suffix.size() : 0);
  const std::optional<ArrayItemPointer> row = parse_item_pointer(pointer.substr(result_pointer.size()), "/Tests");
  const RowArray* row_array =
      row && !document.has_duplicate_row_arrays() ? document.find_row_array(result_pointer) : nullptr;
  if (row_array == nullptr || row->index >= row_array->rows.size()) return std::nullopt;
  return RowLocation{row_array->rows[row->index], row->suffix};
}

void locate_findings(const JsonDocument& document, std::span<Finding* const> findings) {
  if (const std::optional<Position> position = document.get_source().get_compressed_position()) {
    for (Finding* finding : findings) finding->position = *position;
    return;
  }
  std::vector<LocationRequest> requests(findings.size());
  parallel_for_batches(findings.size(), 4096, [&](IndexRange batch) {
    for (std::size_t i = batch.begin; i < batch.end; ++i) requests[i] = make_location_request(document, findings[i]);
  });
  if (!std::ranges::is_sorted(requests, {}, &LocationRequest::start_offset))
    std::ranges::stable_sort(requests, {}, &LocationRequest::start_offset);
  std::vector<IndexRange> groups;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (i == 0 || requests[i].start_offset != requests[i - 1].start_offset) groups.push_back({i});
    groups.back().end = i + 1;
  }

  std::vector<std::pair<std::size_t, Finding*>> finding_offsets(requests.size());
  parallel_for_batches(groups.size(), 256, [&](IndexRange batch) {
    OffsetResolver resolver(document);
    for (const auto [begin, end] : std::span(groups).subspan(batch.begin, batch.end - batch.begin))
      resolver.resolve_offsets(std::span(requests).subspan(begin, end - begin), &finding_offsets[begin]);
  });
  set_positions(document.get_source().get_text(), std::move(finding_offsets), document.get_source().compute_origin());
}

void locate_findings(const JsonDocument& document, std::span<Finding> findings) {
  std::vector<Finding*> finding_pointers;
  for (Finding& finding : findings) finding_pointers.push_back(&finding);
  locate_findings(document, finding_pointers);
}

}  // namespace conform
