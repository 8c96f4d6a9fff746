#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "properties/laws/allowed_codes.hpp"
#include "properties/protocol/request.hpp"
#include "validators/findings/certification.hpp"

namespace conform {

/// Records the reason codes, XML formats, checks, pairs of failing checks, selectors and switches covered by the cases
/// that a producer answered.
class Coverage {
 public:
  void add_rows(Operation operation, const Result& result);
  /// `result` is the parsed result of `request`.
  void add_xml(const XmlRequest& request, const Result& result);
  /// `strictest_check` is the check that would decide if every check were enforced and no context value were unknown.
  void add_planned_test(const Scenario& scenario, const TestSpec& test, const AllowedCodes& allowed,
                        ApplicabilityCheck strictest_check);

  /// Fills the reached, missed and unreachable reason codes of `operation` into `counts`.
  void report_reason_codes(Operation operation, OperationStatistics& counts) const;
  OrderCoverage compute_order_coverage() const;

  /// Describes each XML format, check, selector and switch of `operation` and `version` that no case reached. The pack
  /// check is not among them, because it is not one of the specification's checks.
  Strings find_gaps(Operation operation, SchemaVersion version) const;
  bool has_reached(ApplicabilityCheck check) const;

 private:
  std::set<std::pair<Operation, ReasonCode>> reached_codes_;
  std::map<std::pair<ApplicabilityCheck, ApplicabilityCheck>, std::size_t> pair_counts_;
  std::map<std::pair<std::string_view, bool>, std::size_t> switch_counts_;
  /// The descriptions that `find_gaps` omits.
  std::set<std::string> reached_features_;
};

}  // namespace conform
