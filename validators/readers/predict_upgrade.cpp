#include "validators/readers/predict_upgrade.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "validators/readers/replacement_finder.hpp"
#include "validators/readers/rewritten_field.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

constexpr StringSpan unknown_cell(&unknown_value, 1);

class UpgradePredictor {
 public:
  UpgradePredictor(Run& run, const Columns& columns, const LegacyTables& tables)
      : run_(run), columns_(columns), tables_(tables), arena_(run.loaded.result.arenas.emplace_back()) {}

  void predict() {
    remove_discontinued_tests();
    for (ProjectedRow& test : run_.tests) {
      test.is_built_in = tables_.is_built_in(test.id);
      const StringSpan legacy_tags = test.cells[columns_["Tag"]];
      const std::optional<std::string_view> current_id = tables_.find_current_id(test.id);
      for (std::size_t column = 0; column < columns_.size(); ++column)
        test.cells[column] = predict_cell(test, columns_.get_field(column), test.cells[column], current_id);
      if (test.is_built_in) fill_replacement_cells(test, legacy_tags);
      test.id = current_id.value_or(test.id);
    }
  }

 private:
  /// Removes the retired tests, and those that Maester merged into another test of the run.
  void remove_discontinued_tests() {
    CaseInsensitiveMap<std::string_view> legacy_id_by_id;
    for (const ProjectedRow& test : run_.tests) legacy_id_by_id.emplace(test.id, test.id);
    for (const ProjectedRow& test : run_.tests) {
      if (const auto current_id = tables_.find_current_id(test.id)) legacy_id_by_id.emplace(*current_id, test.id);
    }
    std::erase_if(run_.tests, [&](const ProjectedRow& test) {
      const auto current_id = tables_.find_current_id(test.id);
      return tables_.is_retired(test.id) ||
             (current_id && !equals_ignore_case(legacy_id_by_id.at(*current_id), test.id));
    });
  }

  StringSpan store_cell(StringSpan values) {
    if (values.empty()) return {};
    const std::span<std::string_view> cell = arena_.allocate_array<std::string_view>(values.size());
    std::ranges::uninitialized_copy(values, cell);
    return cell;
  }

  StringSpan predict_cell(const ProjectedRow& test, std::string_view field, StringSpan cell,
                          std::optional<std::string_view> current_id) {
    if (is_xml_field(field)) return cell.empty() ? cell : predict_xml_cell(test, field, cell);
    if (!test.is_built_in) return cell;
    if (field == "Tag") return predict_tags(test, cell);
    if (current_id && field == "Id") return store_cell({&*current_id, 1});
    if (current_id && field == "Name") return unknown_cell;
    const RewrittenField* rewritten = find_rewritten_field(field);
    if (rewritten == nullptr || (rewritten->field == "ErrorRecord" && test.result != Outcome::Failed)) return cell;
    return rewritten->is_emptied ? StringSpan() : unknown_cell;
  }

  /// Only an instance of a family keeps tags: those that the family does not have.
  StringSpan predict_tags(const ProjectedRow& test, StringSpan tags) {
    const std::optional<std::string_view> family_id = tables_.find_family_id(test.id);
    if (!family_id) return {};
    std::vector<std::string_view> kept_tags(tags.begin(), tags.end());
    std::erase_if(kept_tags,
                  [&](std::string_view tag) { return tables_.has_tag(tag) || equals_ignore_case(tag, *family_id); });
    return store_cell(kept_tags);
  }

  StringSpan predict_xml_cell(const ProjectedRow& test, std::string_view field, StringSpan cell) {
    if (field == case_outcome_field) {
      const bool is_ignored =
          test.result == Outcome::Error || (test.result == Outcome::Investigate && !test.is_built_in);
      return is_ignored ? StringSpan(&enum_names<CaseOutcome>[get_index(CaseOutcome::Ignored)], 1) : cell;
    }
    if (test.is_built_in) return unknown_cell;
    const std::string_view block = *test.row->block;
    const bool is_name = field == case_name_field || field == case_full_name_field;
    const std::string_view value = is_name ? arena_.copy_string(std::format("{}.{}", block, *test.row->name)) : block;
    return store_cell({&value, 1});
  }

  /// Gives the test the values that replace its tags, so that they can also be suggested for its Block.
  void fill_replacement_cells(const ProjectedRow& test, StringSpan legacy_tags) {
    const StringSpan legacy_members = find_row_schema(get_legacy_result_schema())->member_names.get_keys();
    for (const std::string_view tag : legacy_tags) {
      const Filter* replacement = tables_.find_replacement(tag);
      if (replacement == nullptr) continue;
      for (const Selector& condition : replacement->conditions) {
        const std::string_view field = condition.get_field();
        if (!contains(replacement_fields, field) || contains(legacy_members, field)) continue;
        StringSpan& cell = test.cells[columns_[field]];
        const std::string_view value = condition.get_pattern();
        if (cell.empty()) cell = store_cell({&value, 1});
      }
    }
  }

  Run& run_;
  const Columns& columns_;
  const LegacyTables& tables_;
  Arena& arena_;
};

}  // namespace

void predict_upgrade(RunFile& file, const Columns& columns, const LegacyTables& tables) {
  for (Run& run : file.runs) UpgradePredictor(run, columns, tables).predict();
}

}  // namespace conform::readers
