#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "generated/law_rules.hpp"
#include "properties/laws/coverage.hpp"
#include "properties/protocol/case.hpp"
#include "validators/findings/finding.hpp"

namespace conform {

/// Checks one case against the laws of its operation.
class LawChecker {
 public:
  /// If `target_rule` is not null, only follow-up requests that can violate it are sent. `coverage` may be null.
  LawChecker(ProtocolClient& client, Coverage* coverage, const Rule* target_rule = nullptr)
      : client_(client), coverage_(coverage), target_rule_(target_rule) {}

  /// Throws AdapterError.
  void check_case(const Case& test_case);

  /// Returns std::nullopt if the producer skipped `request` or replied with an error.
  std::optional<Reply> send_request(const Request& request);
  /// Returns false if the case has no follow-up requests, or if those of `law` cannot violate `target_rule`.
  bool needs_follow_up(const Rule& law) const;
  /// Like `send_request`, but returns std::nullopt without sending unless `needs_follow_up(law)`.
  std::optional<Reply> send_follow_up(const Rule& law, const Request& request);
  /// Records that the case could have violated `law`.
  void mark_exercised(const Rule& law) { exercised_laws_.insert(&law); }
  /// Records a violation of `rule` at `pointer` in the reply to the most recent request.
  void report_violation(const Rule& rule, std::string message, std::string pointer = {});
  Coverage* get_coverage() const { return coverage_; }

  const std::set<const Rule*>& get_exercised_laws() const { return exercised_laws_; }
  /// Returns the first violation of each rule.
  const std::vector<LawViolation>& get_violations() const { return violations_; }
  bool has_law_violation() const;
  /// Returns the producer's reason if it skipped the case's first request.
  const std::optional<std::string>& get_skip_reason() const { return skip_reason_; }

 private:
  ProtocolClient& client_;
  Coverage* coverage_;
  const Rule* target_rule_;
  bool sends_follow_ups_ = true;
  LawViolation last_exchange_{};
  std::set<const Rule*> exercised_laws_;
  std::vector<LawViolation> violations_;
  std::optional<std::string> skip_reason_;
};

void check_merge_laws(const MergeRequest& request, const std::string& unsplit_result, LawChecker& checker);
void check_xml_laws(const XmlRequest& request, LawChecker& checker);
void check_order_laws(const Scenario& scenario, LawChecker& checker);

/// Returns the rule group that contains the laws of `operation`.
std::string_view get_law_group(Operation operation);

}  // namespace conform
