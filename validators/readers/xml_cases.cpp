#include "validators/readers/xml_cases.hpp"

#include <cstddef>
#include <format>
#include <optional>
#include <utility>
#include <vector>

#include "generated/readers_rules.hpp"
#include "validators/rules/xml/case_name_index.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

/// The tests that have no XML case yet, indexed by the key that `get_key` returns.
class UnmatchedTests {
 public:
  UnmatchedTests(std::vector<ProjectedRow>& tests, CaseNaming naming, std::string_view (*get_key)(const ProjectedRow&))
      : tests_(tests), naming_(naming), index_(naming, tests.size(), [&](std::size_t i) {
          const bool needs_case = tests[i].xml_case == nullptr && !tests[i].row->result.equals(Outcome::NotRun);
          return needs_case ? std::optional(get_key(tests[i])) : std::nullopt;
        }) {}

  /// Links `xml_case` to a test and returns true if one matches `name`, which is the case's name or a prefix of it.
  bool assign_case(const XmlCase& xml_case, std::string_view name) {
    const std::optional<CaseNameIndex::Match> match = index_.find_group(name);
    if (!match) return false;
    const std::size_t test_index = find_best_test(*match, xml_case);
    tests_[test_index].xml_case = &xml_case;
    index_.remove_test(match->group, test_index);
    return true;
  }

 private:
  /// Returns the test of `match` that best fits the block and outcome of `xml_case`. At most `max_candidates` are
  /// compared with the first, so that many duplicates take linear time.
  std::size_t find_best_test(const CaseNameIndex::Match& match, const XmlCase& xml_case) const {
    constexpr int max_candidates = 32;
    const auto compute_score = [&](std::size_t test_index) {
      const Row& row = *tests_[test_index].row;
      const bool has_same_block = naming_ == CaseNaming::Pester
                                      ? match.block_path.ends_with(normalize_xml_text(*row.block))
                                      : match.block_path.ends_with(*row.block);
      const bool has_same_outcome = row.result.equals(Outcome::Passed) == (xml_case.outcome == CaseOutcome::Success) &&
                                    row.result.equals(Outcome::Skipped) == (xml_case.outcome == CaseOutcome::Ignored);
      return std::pair(has_same_block, has_same_outcome);
    };
    std::size_t best = index_.get_first_test(match.group);
    std::size_t candidate = index_.get_next_test(best);
    for (int count = 0; candidate != CaseNameIndex::end_of_group && count < max_candidates; ++count) {
      if (compute_score(candidate) > compute_score(best)) best = candidate;
      candidate = index_.get_next_test(candidate);
    }
    return best;
  }

  std::vector<ProjectedRow>& tests_;
  CaseNaming naming_;
  CaseNameIndex index_;
};

void fill_xml_cells(const ProjectedRow& test, XmlDialect dialect, const Columns& columns) {
  const XmlCase& xml_case = *test.xml_case;
  for (const auto& [field, value] :
       {std::pair(case_name_field, &xml_case.name), std::pair(case_class_field, &xml_case.class_name),
        std::pair(case_suite_field, &xml_case.suite_name), std::pair(case_full_name_field, &xml_case.full_name)}) {
    if (!value->empty()) test.cells[columns[field]] = StringSpan(value, 1);
  }
  if (!xml_case.outcome) return;
  // JUnit readers use the child elements of a case, which are the same for Inconclusive and Ignored.
  const bool is_skipped = dialect == XmlDialect::JUnit && xml_case.outcome == CaseOutcome::Inconclusive;
  test.cells[columns[case_outcome_field]] =
      StringSpan(&enum_names<CaseOutcome>[get_index(is_skipped ? CaseOutcome::Ignored : *xml_case.outcome)], 1);
}

}  // namespace

std::string_view strip_help_link(std::string_view case_name) {
  const std::size_t link = case_name.find("See https");
  return link == std::string_view::npos ? case_name : trim(case_name.substr(0, link));
}

void attach_xml_cases(RunFile& file, const Columns& columns) {
  std::vector<ProjectedRow>& tests = file.runs.front().tests;
  std::vector<const XmlCase*> unmatched_cases;
  for (const XmlCase& xml_case : file.xml->cases) {
    if (xml_case.outcome != CaseOutcome::Absent && !xml_case.is_discovery_failure) unmatched_cases.push_back(&xml_case);
  }
  const std::size_t case_count = unmatched_cases.size();
  // Pester's naming copies every name to normalize it, so it is tried only for the cases that remain.
  for (const CaseNaming naming : {CaseNaming::Qualified, CaseNaming::Pester}) {
    if (unmatched_cases.empty()) break;
    UnmatchedTests by_name(tests, naming, [](const ProjectedRow& test) { return strip_help_link(*test.row->name); });
    std::erase_if(unmatched_cases, [&](const XmlCase* xml_case) {
      return by_name.assign_case(*xml_case, strip_help_link(xml_case->get_name_without_data()));
    });
  }
  // A test that sets its title at run time is matched by id only.
  UnmatchedTests by_id(tests, CaseNaming::Qualified, [](const ProjectedRow& test) { return test.id; });
  std::erase_if(unmatched_cases, [&](const XmlCase* xml_case) {
    constexpr std::size_t max_colons = 8;
    const std::string_view name = xml_case->get_name_without_data();
    for (std::size_t colon_index = 0, colon_count = 0;
         colon_count++ < max_colons && (colon_index = name.find(':', colon_index + 1)) != std::string_view::npos;) {
      if (by_id.assign_case(*xml_case, trim(name.substr(0, colon_index)))) return true;
    }
    return false;
  });
  if (unmatched_cases.size() * 2 > case_count) {
    throw InputError(rule::wrong_run,
                     std::format("{} of {} match no test in {}; pass the XML file of the same run",
                                 unmatched_cases.size(), format_count(case_count, "test case"), file.get_name()));
  }
  for (const ProjectedRow& test : tests) {
    if (test.xml_case != nullptr) fill_xml_cells(test, file.xml->dialect, columns);
  }
}

}  // namespace conform::readers
