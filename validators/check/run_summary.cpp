#include "validators/check/run_summary.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "validators/input/input_digests.hpp"
#include "validators/input/source.hpp"
#include "validators/json/json_document.hpp"
#include "validators/json/json_scanner.hpp"
#include "validators/json/json_value.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

class RunSummaryScanner {
 public:
  /// If `may_seek_past_rows`, the pages of the file that contain the rows are not read.
  RunSummaryScanner(std::string_view text, bool may_seek_past_rows)
      : text_(text), scanner_(text), may_seek_past_rows_(may_seek_past_rows) {}

  /// Returns std::nullopt if the scan lost its position by seeking, and must be repeated without.
  std::optional<std::vector<RunSummary>> scan() && {
    const std::optional<RunSummary> root = scan_result(true);
    scanner_.peek();
    if (has_sought_ && (scanner_.has_failed() || scanner_.get_offset() != text_.size())) return std::nullopt;
    if (root) return std::vector{*root};
    if (has_unreadable_tenant_ || scanner_.has_failed()) tenants_.clear();
    return std::move(tenants_);
  }

 private:
  std::optional<RunSummary> scan_result(bool is_root) {
    if (scanner_.peek() != '{') {
      scanner_.skip_value();
      return std::nullopt;
    }
    RunSummary run{.is_merge = !is_root};
    std::optional<Ticks> executed_at;
    bool has_rows = false;
    std::optional<bool> has_maester_key_order;
    scanner_.for_each_member([&](std::string_view key) {
      if (!has_maester_key_order) has_maester_key_order = key == "Result";
      if (key == "ExecutedAt") {
        executed_at = parse_ticks(parse_value());
      } else if (key == "TenantId") {
        const std::optional<JsonValue> id = parse_value();
        if (id && id->is_string()) run.tenant_id = fold_case(as_string(*id));
      } else if (key == "Selection") {
        const std::optional<JsonValue> selection = parse_value();
        const std::optional<JsonValue> dry_run = selection ? find_member(*selection, "DryRun") : std::nullopt;
        run.is_dry_run = dry_run && (!dry_run->is_bool() || dry_run->get_bool().value_unsafe());
      } else if (key == "Partitions") {
        scan_partitions(run);
      } else if (key == "Tenants" && is_root && scanner_.peek() == '[') {
        scan_tenants();
      } else {
        has_rows |= key == "Tests";
        if (key == "Tests" && is_root && *has_maester_key_order && executed_at && !run.tenant_id.empty())
          seek_to_blocks();
        scanner_.skip_value();
      }
    });
    run.is_incomplete = scanner_.has_failed();
    if (!executed_at || run.tenant_id.empty() || (!has_rows && !run.is_incomplete)) return std::nullopt;
    run.executed_at = *executed_at;
    run.last_part_executed_at = std::max(run.last_part_executed_at, run.executed_at);
    return run;
  }

  void scan_partitions(RunSummary& run) {
    const std::optional<JsonValue> partitions = parse_value();
    if (partitions && partitions->is_null()) return;
    run.is_merge = true;
    if (!partitions) return;
    for (const JsonValue partition : get_array_items(*partitions, "")) {
      run.last_part_executed_at =
          std::max(run.last_part_executed_at, parse_ticks(find_member(partition, "ExecutedAt")).value_or(0));
    }
  }

  void scan_tenants() {
    scanner_.for_each_item([&] {
      std::optional<RunSummary> tenant = scan_result(false);
      has_unreadable_tenant_ |= !tenant;
      if (tenant) tenants_.push_back(std::move(*tenant));
    });
  }

  /// Maester writes Blocks directly after Tests, near the end of the file. If the last key of that name is a nested
  /// one, the scan ends before the end of the text.
  void seek_to_blocks() {
    constexpr std::string_view blocks_key = "\"Blocks\":";
    const std::size_t offset = may_seek_past_rows_ ? text_.rfind(blocks_key) : std::string_view::npos;
    may_seek_past_rows_ = false;
    if (offset == std::string_view::npos || offset < scanner_.get_offset()) return;
    scanner_.seek(offset + blocks_key.size());
    has_sought_ = true;
  }

  /// The returned value is valid until the next call.
  std::optional<JsonValue> parse_value() {
    const std::size_t begin = scanner_.get_offset();
    scanner_.skip_value();
    JsonValue value;
    const auto error = parser_.parse_copy(text_.substr(begin, scanner_.get_offset() - begin)).get(value);
    return error == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }

  static std::optional<Ticks> parse_ticks(std::optional<JsonValue> value) {
    if (!value || !value->is_string()) return std::nullopt;
    return parse_instant(as_string(*value)).transform([](const Instant& instant) { return instant.ticks_since_epoch; });
  }

  std::string_view text_;
  JsonScanner scanner_;
  FragmentParser parser_;
  bool may_seek_past_rows_;
  bool has_sought_ = false;
  std::vector<RunSummary> tenants_;
  bool has_unreadable_tenant_ = false;
};

}  // namespace

std::vector<RunSummary> read_run_summaries(const std::string& path) try {
  // A superseded file is not an input of the report.
  const InputDigestPause pause;
  return read_result_source(Source::from_file(path), [](const Source& source) {
    if (auto summaries = RunSummaryScanner(source.get_text(), true).scan()) return std::move(*summaries);
    return *RunSummaryScanner(source.get_text(), false).scan();
  });
} catch (...) {
  return {};
}

}  // namespace conform
