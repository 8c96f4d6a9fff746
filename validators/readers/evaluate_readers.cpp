#include "validators/readers/evaluate_readers.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "generated/readers_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/readers/evaluate_gate.hpp"
#include "validators/readers/evaluate_query.hpp"
#include "validators/readers/legacy_contract.hpp"
#include "validators/readers/result_changes.hpp"
#include "validators/readers/tenant_status.hpp"
#include "validators/readers/value_mappings.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

using Impact = Difference::Impact;

std::vector<const Finding*> find_read_errors(const RunFile& file, const Profile& profile) {
  std::vector<const Finding*> read_errors;
  for (const Finding& read_error : file.read_errors) {
    if (read_error.discriminator.get() == profile.name) read_errors.push_back(&read_error);
  }
  return read_errors;
}

/// Returns the error, if any, that `profile` has because of how the results were saved (multiple tenants or the XML
/// format), which is independent of the Maester version.
std::optional<Finding> find_format_error(const RunFile& file, const Profile& profile) {
  if (file.has_tenants() && profile.has_limit(ParserLimit::MultipleTenants))
    return Finding(rule::reader_breaks, "/Tenants",
                   "it expects the result of one tenant, but this is a multi-tenant file");
  if (!file.xml || profile.xml_formats.empty() || std::ranges::contains(profile.xml_formats, file.xml->dialect))
    return std::nullopt;
  const auto formats = profile.xml_formats |
                       std::views::transform([](XmlDialect dialect) { return get_name(dialect); }) |
                       std::ranges::to<std::vector<std::string>>();
  return Finding(
      rule::reader_breaks, "",
      std::format("it expects {}, but the XML file is {}", format_list(formats, "or"), get_name(file.xml->dialect)));
}

std::vector<std::string> list_tested_aspects(const Profile& profile) {
  const auto has_query = [&](QueryKind kind) { return std::ranges::contains(profile.queries, kind, &Query::kind); };
  std::vector<std::string> aspects;
  if (!profile.parser_limits.empty() || profile.max_depth || !profile.xml_formats.empty())
    aspects.emplace_back("parsing");
  if (profile.required_schema) aspects.emplace_back("required members");
  if (has_query(QueryKind::Filter)) aspects.emplace_back("filters");
  if (std::ranges::any_of(std::array{QueryKind::Group, QueryKind::Content, QueryKind::Length, QueryKind::Lookup},
                          has_query))
    aspects.emplace_back("values");
  if (has_query(QueryKind::Key)) aspects.emplace_back("history keys");
  if (!profile.gates.empty()) aspects.emplace_back("gates");
  return aspects;
}

bool has_member_in(const RunFile* file, const MemberPath& path) {
  return file != nullptr && std::ranges::any_of(file->runs, [&](const Run& run) {
           return has_member_at(file->document->get_full_result(run.loaded.pointer), path);
         });
}

class ReaderEvaluator {
 public:
  ReaderEvaluator(const Comparison& comparison, Profiles profiles, ProfileSelection selection, PartialReport& output)
      : comparison_(comparison),
        profiles_(profiles),
        selection_(selection),
        output_(output),
        reader_summary_(*output.report.reader_summary) {}

  std::vector<Finding> evaluate() && {
    reader_summary_.tenants = describe_tenants(comparison_);
    evaluate_legacy_contract();
    for (const Profile* profile : profiles_) {
      const ReaderVerdict verdict =
          reject_misspelled_members(*profile) ? ReaderVerdict::Fine : evaluate_read_errors(*profile);
      reader_summary_.readers.push_back({profile->name, profile->title, verdict, {}, list_tested_aspects(*profile)});
    }
    for (const Finding& finding : findings_) {
      if (finding.rule != &rule::nothing_to_compare)
        record_tenant_finding(comparison_, reader_summary_.tenants, finding,
                              finding.severity == Severity::Error ? TenantStatus::Breaks : TenantStatus::Fine);
    }
    evaluate_queries();
    for (const RunPair& run_pair : comparison_.run_pairs) {
      for (const BuildSignal signal : get_enum_values<BuildSignal>()) evaluate_build(run_pair, signal);
    }
    for (const ResultChange& change : group_result_changes(comparison_)) {
      reader_summary_.transitions.push_back(summarize_result_change(change));
      if (change.transition.is_verdict_lost) report_lost_verdicts(change);
    }
    remove_unevaluated_readers();
    return std::move(findings_);
  }

 private:
  void evaluate_legacy_contract() {
    if (comparison_.is_forecast) return;
    findings_ = check_legacy_contract(comparison_, find_read_errors(comparison_.after, get_legacy_contract_profile()));
    for (Finding& finding : findings_) {
      if (comparison_.before == nullptr) changed_pointers_.insert(finding.pointer);
      if (finding.rule == &rule::promise_widened && selection_ == ProfileSelection::Explicit &&
          std::ranges::none_of(profiles_, [&](const Profile* profile) { return is_affected_by(*profile, finding); }))
        finding.severity = Severity::Note;
    }
  }

  /// Returns true if the profile's `needs` names a member that no schema and neither file has.
  bool reject_misspelled_members(const Profile& profile) {
    for (const MemberPath& path : profile.unknown_members) {
      if (has_member_in(&comparison_.after, path) || has_member_in(comparison_.before, path)) continue;
      const std::string member = truncate_text(join_strings(path, "."));
      findings_
          .emplace_back(rule::nothing_to_compare, "",
                        std::format("needs of {} names {}, which is in neither the schema nor any result; check its "
                                    "spelling and letter case",
                                    profile.name, member))
          .discriminator = std::format("needs {} {}", profile.name, member);
      unevaluated_names_.insert(profile.name);
    }
    return unevaluated_names_.contains(profile.name);
  }

  /// True if 2.x would have written the same value at `read_error.pointer`. Used when there is no earlier result.
  bool is_unchanged_from_legacy(const Finding& read_error) const {
    const bool is_parser_error = read_error.rule == &rule::reader_breaks;
    return !is_parser_error && is_unchanged_member(read_error.pointer) &&
           !changed_pointers_.contains(read_error.pointer);
  }

  ReaderVerdict evaluate_read_errors(const Profile& profile) {
    std::vector<const Finding*> read_errors = find_read_errors(comparison_.after, profile);
    const RunFile* before = comparison_.before;
    const std::optional<Finding> format_error = find_format_error(comparison_.after, profile);
    if (format_error) read_errors = {&*format_error};
    if (read_errors.empty()) return ReaderVerdict::Fine;
    const bool fails_on_earlier =
        before != nullptr && (find_format_error(*before, profile) || !find_read_errors(*before, profile).empty());
    auto reported_error = read_errors.begin();
    bool is_inferred = format_error && (!comparison_.has_both_xml() || comparison_.after.has_tenants());
    if (before == nullptr && !format_error) {
      reported_error = std::ranges::find_if(
          read_errors, [&](const Finding* read_error) { return is_unchanged_from_legacy(*read_error); });
      is_inferred = reported_error != read_errors.end();
      if (!is_inferred) reported_error = read_errors.begin();
    }
    const bool is_preexisting = fails_on_earlier || is_inferred;
    Finding& finding = findings_.emplace_back(**reported_error);
    finding.rule = is_preexisting ? &rule::reader_already_broken : &rule::reader_breaks;
    // An explicitly selected reader that cannot read the file passes only if it also fails on the earlier result.
    finding.severity = selection_ == ProfileSelection::AllBuiltIn ? finding.rule->severity
                       : fails_on_earlier                         ? Severity::Warning
                                                                  : Severity::Error;
    finding.message = std::format(
        "{} cannot read this result{}: {}{}", profile.name,
        fails_on_earlier ? comparison_.select_tense(" or the --before result", " even on 2.x")
        : is_preexisting ? ", and would fail on a 2.x result too"
                         : "",
        finding.message,
        read_errors.size() > 1 ? std::format(" (and {})", format_count(read_errors.size() - 1, "more error")) : "");
    finding.count = read_errors.size();
    finding.discriminator = profile.name;
    return is_preexisting ? ReaderVerdict::AlreadyBroken : ReaderVerdict::Breaks;
  }

  /// Returns the indexes in `profiles_` of the readers that can read the file and satisfy `predicate`.
  std::vector<std::size_t> find_reader_indexes(auto predicate) const {
    std::vector<std::size_t> indexes;
    for (std::size_t i = 0; i < profiles_.size(); ++i) {
      const ReaderVerdict verdict = reader_summary_.readers[i].verdict;
      if ((verdict == ReaderVerdict::Fine || verdict == ReaderVerdict::Drifts) && predicate(*profiles_[i]))
        indexes.push_back(i);
    }
    return indexes;
  }

  /// Adds a single finding for all of `reader_indexes`, which share its cause.
  void record_difference(Difference&& difference, const std::vector<std::size_t>& reader_indexes) {
    if (reader_indexes.empty()) return;
    Finding& finding = findings_.emplace_back(std::move(difference.finding));
    if (difference.impact == Impact::CannotCompare) return;
    const bool is_error = difference.impact == Impact::HiddenFailure ||
                          (difference.impact == Impact::Drift && selection_ == ProfileSelection::Explicit);
    finding.severity = is_error ? Severity::Error : Severity::Warning;
    record_tenant_finding(comparison_, reader_summary_.tenants, finding,
                          difference.impact == Impact::Risk ? TenantStatus::Fine : TenantStatus::Drifts,
                          difference.runs);
    std::vector<std::string> names;
    for (const std::size_t index : reader_indexes) {
      names.push_back(profiles_[index]->name);
      if (difference.impact != Impact::Risk) reader_summary_.readers[index].verdict = ReaderVerdict::Drifts;
    }
    finding.details.insert(finding.details.begin(), {"readers", join_strings(names, ", ")});
  }

  void evaluate_queries() {
    std::vector<const Query*> queries;
    for (const std::size_t index : find_reader_indexes([](const Profile&) { return true; })) {
      for (const Query& query : profiles_[index]->queries) {
        if (std::ranges::none_of(queries, [&](const Query* existing) { return *existing == query; }))
          queries.push_back(&query);
      }
    }
    std::vector<QueryResult> results(queries.size());
    ReplacementFinder replacements(comparison_);
    // The mappings take longest, so they start first.
    parallel_for(queries.size() + 1, [&](std::size_t task) {
      if (task == 0) {
        reader_summary_.mappings = compute_value_mappings(comparison_, replacements);
      } else {
        results[task - 1] = evaluate_query(comparison_, *queries[task - 1], replacements);
      }
    });
    for (auto&& [query, result] : std::views::zip(queries, results)) {
      const auto reader_indexes =
          find_reader_indexes([&](const Profile& profile) { return std::ranges::contains(profile.queries, *query); });
      for (Difference& difference : result.differences) {
        for (const std::size_t index : reader_indexes) {
          if (difference.impact == Impact::CannotCompare) unevaluated_names_.insert(profiles_[index]->name);
        }
        record_difference(std::move(difference), reader_indexes);
      }
      if (!result.remark.empty()) output_.report.remarks.push_back(std::move(result.remark));
      for (const std::size_t index : reader_indexes) {
        std::vector<ChangedKey> keys =
            index == reader_indexes.back() ? std::move(result.changed_keys) : result.changed_keys;
        reader_summary_.readers[index].changed_keys.append_range(keys | std::views::as_rvalue);
      }
    }
  }

  void evaluate_build(const RunPair& run_pair, BuildSignal signal) {
    GateEvaluation evaluation = evaluate_gate(comparison_, run_pair, signal);
    const auto reader_indexes =
        find_reader_indexes([&](const Profile& profile) { return std::ranges::contains(profile.gates, signal); });
    for (Difference& difference : evaluation.differences) record_difference(std::move(difference), reader_indexes);
    for (const ProjectedRow* test :
         reader_indexes.empty() ? std::span<const ProjectedRow*>() : evaluation.decisive_tests)
      changed_builds_.emplace(test, reader_summary_.builds.size());
    reader_summary_.builds.push_back(std::move(evaluation.build));
    output_.build_remarks.push_back(std::move(evaluation.remark));
  }

  /// Adds one finding for the tests of `change` that any reader depends on.
  void report_lost_verdicts(const ResultChange& change) {
    std::vector<std::size_t> reader_indexes;
    std::unordered_set<const ProjectedRow*> dependencies;
    for (const std::size_t index : find_reader_indexes([](const Profile&) { return true; })) {
      const std::vector<TestPair> pairs = find_dependencies(comparison_, *profiles_[index], change.tests);
      if (!pairs.empty()) reader_indexes.push_back(index);
      if (dependencies.size() < change.tests.size())
        dependencies.insert_range(pairs | std::views::transform(&TestPair::before));
    }
    if (reader_indexes.empty()) return;
    std::vector<const ProjectedRow*> tests;
    std::set<std::string> build_lines;
    bool hides_failure = false;
    for (const auto& [before, after] : change.tests) {
      if (!dependencies.contains(before)) continue;
      tests.push_back(after != nullptr ? after : before);
      for (auto [entry, end] = changed_builds_.equal_range(before); entry != end; ++entry) {
        const BuildStatusChange& build = reader_summary_.builds[entry->second];
        hides_failure = hides_failure || (build.after == BuildStatus::Green && !comparison_.is_forecast);
        build_lines.insert(std::format("a build gated on {} {}", format_signal(build.signal),
                                       format_status_change(*build.before, build.after)));
      }
    }
    const std::string transition = format_transition(change.transition);
    Finding finding = make_finding_for_tests(rule::verdict_lost, tests, "Result",
                                             std::format("{} {} verdict: {}", format_count(tests.size(), "test"),
                                                         comparison_.is_forecast ? "will lose the"
                                                         : tests.size() == 1     ? "lost its"
                                                                                 : "lost their",
                                                         transition));
    // A missing row has no position in the new file.
    if (!change.transition.after) finding.pointer.clear();
    finding.discriminator = transition;
    if (!build_lines.empty()) finding.details.push_back({"builds", join_strings(build_lines, "\n")});
    record_difference({hides_failure ? Impact::HiddenFailure : Impact::Drift, std::move(finding), tests},
                      reader_indexes);
  }

  /// Removes the readers that had no values to compare, for which the verdict "fine" would be wrong.
  void remove_unevaluated_readers() {
    std::erase_if(reader_summary_.readers,
                  [&](const EvaluatedReader& reader) { return unevaluated_names_.contains(reader.name); });
  }

  const Comparison& comparison_;
  Profiles profiles_;
  ProfileSelection selection_;
  PartialReport& output_;
  ReaderSummary& reader_summary_;
  std::vector<Finding> findings_;
  /// Maps the earlier row of a test to the indexes of the builds that a reader gates and that its lost verdict changes.
  std::unordered_multimap<const ProjectedRow*, std::size_t> changed_builds_;
  std::unordered_set<std::string> changed_pointers_;
  std::set<std::string> unevaluated_names_;
};

}  // namespace

std::vector<Finding> evaluate_readers(const Comparison& comparison, Profiles profiles, ProfileSelection selection,
                                      PartialReport& output) {
  return ReaderEvaluator(comparison, profiles, selection, output).evaluate();
}

}  // namespace conform::readers
