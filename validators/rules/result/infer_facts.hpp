#pragma once

#include <optional>

#include "validators/model/run_options.hpp"

// Infers the inputs of the applicability checks from a result file.
namespace conform {

/// Returns the facts of an unmerged result, or of the partition whose configuration a merged result contains.
RunFacts infer_run_facts(const Result& result, const std::optional<Invocation>& invocation);
/// Returns true if `partition` may itself be a merged result, which shows only the facts of its own first partition.
/// Only a merge writes TotalDuration in milliseconds.
bool may_be_merged_result(const Partition& partition);
/// Returns the facts of a partition whose configuration the merge discarded.
RunFacts infer_partition_facts(const Result& result, const Partition& partition);

/// Returns true if `tags` contains Full or All, which are aliases of switches and select no tests.
bool has_retired_tag(StringSpan tags);

/// `pack_reason` is the ReasonCode of the row's pack, or null if there is none.
TestFacts infer_test_facts(const Row& row, Enablement enablement, const Field<ReasonCode>& pack_reason);

}  // namespace conform
