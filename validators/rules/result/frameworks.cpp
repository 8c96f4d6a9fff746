#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/prefetch_row.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// NIST has a list of controls but no framework file, so it is never the Benchmark of a row.
constexpr std::string_view nist_key = "nist-800-53-r5";
constexpr auto built_in_frameworks = std::to_array<std::string_view>(
    {"cis-m365", "cis-github", "cisa-scuba", "essential-eight", "ism", "disa-stig-entra-id", "disa-stig-intune-mdm",
     "disa-stig-intune-desktop", "secure-score", nist_key});
constexpr std::size_t max_complete_requirements = 300;

bool is_built_in_framework(std::string_view key) { return contains_ignore_case(built_in_frameworks, key); }

/// An entry of Frameworks, and which of its requirements the rows reference.
struct FrameworkUsage {
  struct RequirementUsage {
    const Requirement* requirement;
    bool is_used = false;
    bool has_error = false;
  };

  const Framework* framework;
  std::size_t framework_index;
  tsl::robin_map<std::string_view, RequirementUsage> requirements;
  bool is_used = false;
};

/// Returns the relative pointer and message of the first error in `requirement`, or std::nullopt if it is valid.
/// Requirements of built-in frameworks have additional constraints.
std::optional<std::pair<std::string_view, std::string>> find_requirement_error(std::string_view framework_key,
                                                                               const Requirement& requirement) {
  if ((framework_key == "cis-m365" || framework_key == "cis-github") && requirement.level.is_set() &&
      *requirement.level != "L1" && *requirement.level != "L2") {
    return {{"/Level", std::format("has Level {}; expected L1 or L2",
                                   quote_or_redact("/Tests/*/Benchmark/Level", *requirement.level))}};
  }
  if (framework_key == "cisa-scuba" && requirement.criticality.is_set() && *requirement.criticality != "SHALL" &&
      *requirement.criticality != "SHOULD") {
    return {{"/Criticality", std::format("has Criticality {}; expected SHALL or SHOULD",
                                         quote_or_redact("/Tests/*/Benchmark/Criticality", *requirement.criticality))}};
  }
  if (framework_key == nist_key && !requirement.has_title_and_family) return {{"", "lacks its Title or Family"}};
  if (framework_key != "cisa-scuba" || !requirement.upstream.is_set()) return std::nullopt;
  const Upstream& upstream = *requirement.upstream;
  const auto has_status = [&](UpstreamStatus status) { return upstream.status.equals(status); };
  const std::string_view missing_member =
      (has_status(UpstreamStatus::Current) || has_status(UpstreamStatus::Moved)) && !upstream.has_id     ? "Id"
      : (has_status(UpstreamStatus::Moved) || has_status(UpstreamStatus::Removed)) && !upstream.has_from ? "From"
      : has_status(UpstreamStatus::Removed) && !upstream.has_reason                                      ? "Reason"
                                                                                                         : "";
  if (missing_member.empty()) return std::nullopt;
  return {{"/Upstream", std::format("has Upstream.Status {}, which requires Upstream.{}", get_name(*upstream.status),
                                    missing_member)}};
}

/// Returns the key of the first member that is missing from `left` or `right`, or that differs between them.
std::optional<std::string_view> find_differing_key(std::span<const MemberDigest> left,
                                                   std::span<const MemberDigest> right) {
  for (const auto& [source, target] : {std::pair(left, right), std::pair(right, left)}) {
    for (const MemberDigest& member : source) {
      const auto is_same = [&](const MemberDigest& other) {
        return other.digest == member.digest && other.key == member.key;
      };
      if (std::ranges::none_of(target, is_same)) return member.key;
    }
  }
  return std::nullopt;
}

class FrameworkRules {
 public:
  FrameworkRules(const Result& result, Findings& findings) : result_(result), findings_(findings) {
    for (std::size_t i = 0; i < result.frameworks.size(); ++i) add_framework(result.frameworks[i], i);
  }

  void check_row(const Row& row, const FindingReporter& reporter) {
    if (row.controls.is_invalid() || row.benchmark.is_invalid()) is_usage_known_ = false;
    const Benchmark* benchmark = row.benchmark.is_set() ? *row.benchmark : nullptr;
    std::optional<std::string_view> first_known_control;
    bool lists_benchmark = false;
    for (const std::string_view control : row.controls) {
      const std::size_t colon = control.find(':');
      if (colon == std::string_view::npos) continue;
      const std::string_view key = control.substr(0, colon);
      const std::string_view id = control.substr(colon + 1);
      const bool is_known = mark_used(key, id, reporter, "Control") != nullptr && !equals_ignore_case(key, nist_key);
      lists_benchmark = lists_benchmark || (benchmark != nullptr && id == benchmark->requirement &&
                                            equals_ignore_case(key, benchmark->framework));
      if (is_known && !first_known_control && !lists_benchmark) first_known_control = control;
    }
    if (!row.benchmark.is_known() || !row.controls.is_set() || row.may_be_rejected()) return;
    if (benchmark != nullptr && !lists_benchmark) {
      reporter.report(
          rule::benchmark, "Benchmark", "has Benchmark {}, which is not listed in its Control",
          quote_or_redact("/Tests/*/Control/*", std::format("{}:{}", benchmark->framework, benchmark->requirement)));
      is_usage_known_ = false;
    } else if (first_known_control && !row.is_instance()) {
      reporter
          .report(rule::benchmark, "Benchmark",
                  "must have Benchmark {}, the first item of its Control that Frameworks defines",
                  quote_or_redact("/Tests/*/Control/*", *first_known_control))
          // A test may not see the framework that another suite or pack declares.
          .warn_unless(is_built_in_framework((*first_known_control).substr(0, first_known_control->find(':'))));
    } else if (benchmark != nullptr) {
      check_benchmark(*benchmark, reporter);
    }
  }

  void report_unused() const {
    for (std::size_t framework_index = 0; is_usage_known_ && framework_index < result_.frameworks.size();
         ++framework_index) {
      const Framework& framework = result_.frameworks[framework_index];
      const FrameworkUsage& catalog = catalogs_.at(framework.key);
      const FindingReporter reporter(findings_, "/Frameworks", framework_index);
      if (catalog.framework_index != framework_index) continue;
      if (!catalog.is_used) {
        reporter.report(rule::framework_entry, "", "Frameworks lists {}, which no row references",
                        quote_or_redact("/Frameworks/*/Key", framework.key));
        continue;
      }
      const auto is_unused = [&](const Requirement& requirement) {
        return !catalog.requirements.at(requirement.id).is_used;
      };
      const auto unused = std::ranges::find_if(framework.requirements, is_unused);
      if (framework.complete || unused == framework.requirements.end()) continue;
      reporter.report(rule::framework_entry, std::format("Requirements/{}", unused - framework.requirements.begin()),
                      "the framework {} lists the requirement {}, which no row references; only a framework with "
                      "Complete true may do so",
                      show_or_redact("/Frameworks/*/Key", framework.key),
                      quote_or_redact("/Tests/*/Benchmark/Requirement", unused->id));
    }
  }

 private:
  void add_framework(const Framework& framework, std::size_t framework_index) {
    const FindingReporter reporter(findings_, "/Frameworks", framework_index);
    const std::string key = show_or_redact("/Frameworks/*/Key", framework.key);
    auto [entry, is_new] = catalogs_.try_emplace(framework.key, FrameworkUsage{&framework, framework_index});
    if (!is_new) {
      reporter.report(rule::framework_entry, "Key", "Frameworks lists {} twice", key);
      return;
    }
    if (framework.complete &&
        (framework.key == nist_key || framework.requirements.size() > max_complete_requirements)) {
      reporter.report(rule::framework_entry, "Complete",
                      "the framework {} has Complete true; expected false for NIST and for a framework with more than "
                      "300 requirements",
                      key);
    }
    for (std::size_t i = 0; i < framework.requirements.size(); ++i) {
      const Requirement& requirement = framework.requirements[i];
      auto error = find_requirement_error(framework.key, requirement);
      if (!entry.value()
               .requirements
               .try_emplace(requirement.id, FrameworkUsage::RequirementUsage{&requirement, false, error.has_value()})
               .second) {
        error = {"", "is listed twice"};
      }
      if (!error) continue;
      reporter.report(rule::framework_entry, std::format("Requirements/{}{}", i, error->first),
                      "the requirement {} of {} {}", quote_or_redact("/Tests/*/Benchmark/Requirement", requirement.id),
                      key, error->second);
    }
  }

  const FrameworkUsage::RequirementUsage* mark_used(std::string_view key, std::string_view id,
                                                    const FindingReporter& reporter, std::string_view member) {
    auto catalog = catalogs_.find(key);
    if (catalog == catalogs_.end()) {
      if (result_.frameworks.is_set() && is_built_in_framework(key) && reported_keys_.insert(key).second) {
        reporter.report(rule::framework_missing, member,
                        "references the framework {}, which is missing from Frameworks",
                        quote_or_redact("/Frameworks/*/Key", key));
        is_usage_known_ = false;
      }
      return nullptr;
    }
    catalog.value().is_used = true;
    auto requirement = catalog.value().requirements.find(id);
    if (requirement == catalog->second.requirements.end()) return nullptr;
    requirement.value().is_used = true;
    return &requirement->second;
  }

  void check_benchmark(const Benchmark& benchmark, const FindingReporter& reporter) {
    const auto catalog = catalogs_.find(benchmark.framework);
    // A merge does not detect that its parts loaded different files for the key of a custom framework.
    if (catalog == catalogs_.end() || (result_.is_merged() && !is_built_in_framework(benchmark.framework))) return;
    const FrameworkUsage::RequirementUsage* usage =
        mark_used(benchmark.framework, benchmark.requirement, reporter, "Benchmark");
    if (usage == nullptr) {
      reporter.report(rule::framework_missing, "Benchmark/Requirement",
                      "has Benchmark.Requirement {}, which is missing from the Requirements of the framework {}",
                      quote_or_redact("/Tests/*/Benchmark/Requirement", benchmark.requirement),
                      show_or_redact("/Frameworks/*/Key", benchmark.framework));
      is_usage_known_ = false;
    } else if (benchmark.version != catalog->second.framework->version) {
      reporter.report(rule::benchmark, "Benchmark/Version",
                      "has Benchmark.Version {}, but its framework in Frameworks has Version {}",
                      quote_or_redact("/Tests/*/Benchmark/Version", benchmark.version),
                      quote_or_redact("/Tests/*/Benchmark/Version", catalog->second.framework->version));
    } else if (const auto key = find_differing_key(benchmark.member_digests, usage->requirement->member_digests);
               key && !usage->has_error) {
      const auto has_key = [&](const MemberDigest& member) { return member.key == *key; };
      const bool is_in_benchmark = std::ranges::any_of(benchmark.member_digests, has_key);
      reporter.report(rule::benchmark, "Benchmark" + (is_in_benchmark ? to_pointer_segment(*key) : ""),
                      "has a Benchmark whose {} differs from that of its requirement in Frameworks",
                      format_key("/Tests/*/Benchmark", *key));
    }
  }

  const Result& result_;
  Findings& findings_;
  CaseInsensitiveMap<FrameworkUsage> catalogs_;
  CaseInsensitiveSet reported_keys_;
  bool is_usage_known_ = true;
};

}  // namespace

void check_frameworks(const Result& result, const RuleContext& context, Findings& findings) {
  FrameworkRules rules(result, findings);
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    prefetch_row(result.rows, i, &Row::controls);
    rules.check_row(result.rows[i], FindingReporter(findings, result.rows[i], i));
  }
  if (!context.has_row_count_changed) rules.report_unused();
}

}  // namespace conform
