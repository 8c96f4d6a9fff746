#include "validators/rules/result/result_rules.hpp"

namespace conform {

RuleContext::RuleContext(const Result& result) {
  const bool has_reason_codes = result.get_version_info().has_reason_codes;
  for (const Row& row : result.rows) {
    ++(row.result.is_set() ? outcome_counts[*row.result] : invalid_outcome_count);
    has_pester_rows = has_pester_rows || !row.is_native();
    const bool is_origin_unknown = has_reason_codes && (!row.format.is_set() || row.reason.is_invalid());
    has_engine_rows = has_engine_rows | (row.is_from_engine() ? Tribool::True
                                         : is_origin_unknown  ? Tribool::Unknown
                                                              : Tribool::False);
  }
  if (result.invoke_command.is_set()) invocation = parse_invocation(*result.invoke_command);
}

}  // namespace conform
