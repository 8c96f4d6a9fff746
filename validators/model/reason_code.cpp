#include "validators/model/reason_code.hpp"

#include <array>
#include <optional>

#include "generated/departure_rules.hpp"

namespace conform {
namespace {

constexpr std::array reason_table{
#include "generated/reason_table.inc"
};

}  // namespace

const ReasonInfo& get_reason_info(ReasonCode code) { return reason_table[get_index(code)]; }

bool fails_run(Outcome outcome, std::optional<ReasonCode> code, bool errors_as_failures) {
  if (outcome != Outcome::Error) return outcome == Outcome::Failed;
  return errors_as_failures || (code && get_reason_info(*code).fails_run);
}

}  // namespace conform
