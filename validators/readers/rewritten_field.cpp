#include "validators/readers/rewritten_field.hpp"

#include <algorithm>
#include <array>

namespace conform::readers {
namespace {

bool is_built_in(const ProjectedRow& test) { return test.is_built_in; }

bool is_native(const ProjectedRow& test) { return test.is_built_in || test.row->is_native(); }

constexpr auto rewritten_fields = std::to_array<RewrittenField>(
    {{"Tag", true, is_built_in,
      "a built-in test no longer has tags for its ID, suite, product, level or severity; use Id, Source, Product, "
      "Benchmark.Level and Severity"},
     {"Block", false, is_built_in,
      "a built-in test's Block is now its product's name, not its Describe name; use Suite or Source"},
     {"ScriptBlock", true, is_native, "a native test has no ScriptBlock"},
     {"ScriptBlockFile", false, is_built_in,
      "built-in tests have moved to different files, and the path is now relative"},
     {"ErrorRecord", true,
      [](const ProjectedRow& test) {
        return test.row->is_native() && test.row->result.equals(Outcome::Failed) &&
               !test.row->has_error_record.equals(true);
      },
      "a native test that fails has no ErrorRecord; use ResultDetail.TestResult, or ReasonDetail for an Error"},
     {case_name_field, false,
      [](const ProjectedRow& test) {
        if (test.xml_case == nullptr) return false;
        const bool lost_link = test.row->has_help_url.equals(true) && test.xml_case->name.ends_with(*test.row->name);
        return is_built_in(test) || (test.row->is_pester() && lost_link);
      },
      "a test case is now named <Block>.<Name>, without the help link or outer blocks, and built-in tests have a "
      "different Block"},
     {case_class_field, false,
      [](const ProjectedRow& test) {
        return test.xml_case != nullptr && test.xml_case->class_name == *test.row->block;
      },
      "classname is now the Block, not the path of the test file"},
     {case_suite_field, false,
      [](const ProjectedRow& test) {
        return test.xml_case != nullptr && test.xml_case->suite_name == *test.row->block;
      },
      "a JUnit suite is now named after the Block, not the path of the test file"}});

}  // namespace

const RewrittenField* find_rewritten_field(std::string_view field) {
  if (!is_xml_field(field)) field = field.substr(0, field.find('.'));
  const auto* const match = std::ranges::find(rewritten_fields, field, &RewrittenField::field);
  return match == rewritten_fields.end() ? nullptr : match;
}

}  // namespace conform::readers
