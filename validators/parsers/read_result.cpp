#include "validators/parsers/read_result.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/findings/for_each_batch.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/model/result_traces.hpp"
#include "validators/parsers/read_envelope.hpp"
#include "validators/parsers/read_row.hpp"

namespace conform {
namespace {

/// Reuses arenas across batches of rows, so that their blocks grow large.
class ArenaPool {
 public:
  explicit ArenaPool(std::deque<Arena>& arenas) : arenas_(arenas), idle_arenas_{&arenas.back()} {}
  ArenaPool(const ArenaPool&) = delete;
  ArenaPool& operator=(const ArenaPool&) = delete;
  ~ArenaPool() {
    for (Arena* arena : idle_arenas_) arena->clear_intern_table();
  }

  Arena& acquire() {
    const std::scoped_lock lock(mutex_);
    if (idle_arenas_.empty()) return arenas_.emplace_back();
    Arena& arena = *idle_arenas_.back();
    idle_arenas_.pop_back();
    return arena;
  }

  void release(Arena& arena) {
    const std::scoped_lock lock(mutex_);
    idle_arenas_.push_back(&arena);
  }

 private:
  std::mutex mutex_;
  std::deque<Arena>& arenas_;
  std::vector<Arena*> idle_arenas_;
};

}  // namespace

std::vector<Findings> read_rows(LoadedResult& loaded, const Findings& empty_findings,
                                const std::function<RowReader(Findings&)>& make_reader) {
  constexpr std::size_t batch_size = 64;
  const RowArray* row_array = loaded.document->find_row_array(loaded.pointer);
  if (row_array == nullptr) return {};
  const std::vector<IndexRange>& ranges = row_array->rows;
  Result& result = loaded.result;
  ArenaPool pool(result.arenas);
  result.rows = result.arenas.emplace_back().allocate_array<Row>(ranges.size());
  std::atomic<std::size_t> finding_count = 0;
  return collect_batch_findings(ranges.size(), batch_size, empty_findings, [&](IndexRange batch, Findings& findings) {
    thread_local FragmentParser parser;
    Arena& arena = pool.acquire();
    const RowReader row_reader = make_reader(findings);
    for (std::size_t i = batch.begin; i < batch.end; ++i) {
      Row& row = *std::construct_at(&result.rows[i]);
      row.byte_range = ranges[i];
      const JsonValue value = loaded.document->parse_row(parser, row.byte_range);
      if (i + 1 < batch.end) loaded.document->prefetch_text(ranges[i + 1]);
      row_reader(value, i, row, arena);
    }
    pool.release(arena);
    enforce_finding_limit(finding_count += findings.get_items().size());
  });
}

LoadedResult load_result(const Source& source) {
  return run_with_split_fallback([&](RowSplitMode split_mode) {
    LoadedResult loaded{std::make_shared<JsonDocument>(source, split_mode)};
    loaded.envelope = loaded.document->get_root();
    if (loaded.document->find_row_array("") == nullptr) {
      if (detect_document_kind(loaded.envelope) == DocumentKind::Other) reject_result_traces(loaded.envelope);
      throw InputError(rule::unsupported_form,
                       "the file has no top-level Tests array; expected the result of a single Maester run");
    }
    read_envelope(FieldReader(loaded.envelope, nullptr, loaded.result.arenas.emplace_back()), loaded.result);
    read_rows(loaded, {}, [](Findings&) {
      return [](JsonValue value, std::size_t, Row& row, Arena& arena) {
        read_row(FieldReader(value, nullptr, arena), row);
      };
    });
    source.require_unchanged();
    return loaded;
  });
}

}  // namespace conform
