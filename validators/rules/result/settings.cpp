#include <cstddef>
#include <cstdint>
#include <deque>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/model/identity_redaction.hpp"
#include "validators/rules/result/prefetch_row.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

constexpr std::string_view settings_pointer = "/MaesterConfig/TestSettings";
constexpr std::size_t no_entry = SIZE_MAX;

/// Returns true if `settings` has the Ids of `rows` in the same order.
bool is_aligned(std::span<const Row> rows, const ListField<Setting>& settings) {
  if (rows.size() != settings.size()) return false;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    prefetch_row(rows, i, &Row::id);
    if (!rows[i].id.is_invalid() && !settings[i].id.is_invalid() && !equals_fast(*rows[i].id, *settings[i].id))
      return false;
  }
  return true;
}

/// Returns, for each row, the index of its entry in `settings`, or `no_entry`. If `use_entries_once` is true, no entry
/// is matched with two rows.
std::vector<std::size_t> match_settings_by_id(std::span<const Row> rows, const ListField<Setting>& settings,
                                              bool use_entries_once) {
  // Entries with the same Id form a linked list, in file order.
  CaseInsensitiveMap<std::size_t> heads(settings.size());
  std::vector<std::size_t> next(settings.size(), no_entry);
  for (std::size_t i = settings.size(); i-- > 0;) {
    auto [head, is_new] = heads.try_emplace(*settings[i].id, i);
    if (!is_new) next[i] = std::exchange(head.value(), i);
  }
  std::vector<std::size_t> setting_indexes(rows.size(), no_entry);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto head = heads.find(*rows[i].id);
    if (head == heads.end() || head->second == no_entry || rows[i].id.is_invalid()) continue;
    setting_indexes[i] = use_entries_once ? std::exchange(head.value(), next[head->second]) : head->second;
  }
  return setting_indexes;
}

void compare_with_setting(Row& row, const Setting& setting, std::size_t setting_index, Findings& findings) {
  const FindingReporter reporter(findings, settings_pointer, setting_index);
  const auto report_mismatch = [&](std::string_view member, const std::string& message) {
    reporter
        .report(rule::test_settings, member, "the TestSettings entry of {} {}", format_test_id(row.display_id), message)
        .test_id = row.display_id;
  };
  const auto compare_text = [&](std::string_view key, StringField& row_value, const StringField& setting_value) {
    if (!row_value.is_known() || setting_value.is_invalid() || *row_value == *setting_value) return;
    const std::string pointer = std::format("/Tests/*/{}", key);
    report_mismatch(
        setting_value.is_absent() ? "" : key,
        setting_value.is_set() && row_value.is_set()
            ? std::format("differs from its row in {}: {}", key, format_mismatch(pointer, *setting_value, *row_value))
            : std::format("has {} {}, but the row has {}", key, quote_field(pointer, setting_value),
                          quote_field(pointer, row_value)));
    row_value.mark_invalid();
  };
  compare_text("Title", row.title, setting.title);
  compare_text("Severity", row.severity, setting.severity);
  if (row.is_built_in() && row.package.is_null() && !row.may_be_rejected() && setting.default_severity.is_absent()) {
    report_mismatch("", "lacks DefaultSeverity, which is required for a built-in test");
  }
}

/// Reports the first parameter of `row` that contradicts `configured`.
void check_parameters(const Row& row, const ListField<ParameterValue>& configured, const FindingReporter& reporter) {
  // If a configured value was rejected, the row shows the default value.
  const bool was_accepted =
      row.reason.is_known() && !row.reason.equals(ReasonCode::InvalidConfiguration) && !row.may_be_rejected();
  CaseInsensitiveMap<const ParameterValue*> values_by_name;
  for (const ParameterValue& value : configured) values_by_name.emplace(value.name, &value);
  for (std::size_t i = 0; i < row.parameters.size() && !configured.is_invalid(); ++i) {
    const Parameter& parameter = row.parameters[i];
    const auto entry = values_by_name.find(*parameter.name);
    const Field<std::int64_t> expected =
        entry == values_by_name.end() ? Field<std::int64_t>() : entry->second->integer_value;
    const bool is_from_config = parameter.source.equals(ParameterSource::Config);
    const auto report_mismatch = [&](std::string_view member, std::string_view message) -> Finding& {
      return reporter.report(rule::parameters, std::format("Parameters/{}/{}", i, member), "has the parameter {} {}",
                             quote_or_redact("/Tests/*/Parameters/*/Name", *parameter.name), message);
    };
    if (is_from_config && !configured.is_non_empty()) {
      report_mismatch("Source", "with Source Config, but its TestSettings entry sets no parameters");
    } else if (is_from_config && entry == values_by_name.end()) {
      // The entry may use an alias of the parameter.
      report_mismatch("Source", "with Source Config, but its TestSettings entry does not set it").warn_unless(false);
    } else if (was_accepted && expected.is_set() &&
               (parameter.source.equals(ParameterSource::Default) ||
                parameter.source.equals(ParameterSource::Setting))) {
      report_mismatch("Source", std::format("with Source {}, but its TestSettings entry sets it; expected Config",
                                            get_name(*parameter.source)));
    } else if (is_from_config && expected.is_set() && parameter.integer_value.is_set() &&
               *parameter.integer_value != *expected) {
      report_mismatch("Value", "with Source Config, but its Value differs from the one in its TestSettings entry");
    } else {
      continue;
    }
    return;
  }
}

void check_configured_values(const Row& row, const Setting& setting, const FindingReporter& reporter) {
  if (!row.is_native() || !row.instance_id.is_null_or_empty()) return;
  if (row.parameters.is_non_empty()) check_parameters(row, setting.parameters, reporter);
  if (row.reason.equals(ReasonCode::DisabledByConfig) && setting.reason.is_non_empty() &&
      row.reason_detail.is_known() && setting.enabled == Enablement::Off && *setting.reason != *row.reason_detail) {
    reporter.report(rule::reason_detail, "ReasonDetail",
                    "is disabled, but its ReasonDetail differs from the Reason in its TestSettings entry");
  }
}

/// Reports each key that supplied a parameter's value but is not in GlobalSettings, once.
void check_global_settings(const Result& result, Findings& findings) {
  const StringListField& keys = result.config->global_setting_keys;
  // A merged result has the configuration of only one part.
  if (!result.config.is_set() || keys.is_invalid() || result.is_merged()) return;
  CaseInsensitiveSet known_keys(keys.begin(), keys.end());
  for (std::size_t row_index = 0; row_index < result.rows.size(); ++row_index) {
    const Row& row = result.rows[row_index];
    for (std::size_t i = 0; i < row.parameters.size(); ++i) {
      const StringField& key = row.parameters[i].setting;
      if (!row.parameters[i].source.equals(ParameterSource::Setting) || !key.is_non_empty() ||
          has_identity_token(*key) || !known_keys.insert(*key).second)
        continue;
      FindingReporter(findings, row, row_index)
          .report(
              rule::setting_reference, std::format("Parameters/{}/Setting", i),
              "has a parameter whose value is from the setting {}, which is missing from MaesterConfig.GlobalSettings",
              quote_or_redact("/Tests/*/Parameters/*/Setting", *key))
          .warn_unless(false);
    }
  }
}

void report_unmatched(const Result& result, const std::vector<std::size_t>& setting_indexes, Findings& findings) {
  const ListField<Setting>& settings = result.config->settings;
  std::vector<bool> is_used(settings.size());
  std::deque<std::size_t> unmatched_row_indexes;
  for (std::size_t i = 0; i < setting_indexes.size(); ++i) {
    if (setting_indexes[i] == no_entry) {
      unmatched_row_indexes.push_back(i);
    } else {
      is_used[setting_indexes[i]] = true;
    }
  }
  if (settings.size() == 0) {
    FindingReporter(findings).report(
        rule::test_settings, settings.is_absent() ? "MaesterConfig" : settings_pointer.substr(1),
        "MaesterConfig.TestSettings is missing or empty; a run with native tests must have one entry per row");
    return;
  }
  for (std::size_t i = 0; i < settings.size(); ++i) {
    if (is_used[i]) continue;
    // An unmatched entry and an unmatched row are reported together, as one wrong Id.
    const Row* row = unmatched_row_indexes.empty() ? nullptr : &result.rows[unmatched_row_indexes.front()];
    if (row != nullptr) unmatched_row_indexes.pop_front();
    if (settings[i].id.is_invalid() || (row != nullptr && row->id.is_invalid())) continue;
    FindingReporter(findings, settings_pointer, i)
        .report(rule::test_settings, "", "MaesterConfig.TestSettings has an entry with Id {}, which matches no row{}",
                quote_field(test_id_pointer, settings[i].id),
                row == nullptr
                    ? ""
                    : std::format(", and has no entry for {}", format_row_label(*row, row - result.rows.data())));
  }
  for (const std::size_t index : unmatched_row_indexes) {
    FindingReporter(findings, result.rows[index], index)
        .report(rule::test_settings, "", "has no entry in MaesterConfig.TestSettings");
  }
}

void match_settings(Result& result, RuleContext& context, Findings& findings) {
  context.enablement.assign(result.rows.size(), Enablement::Unknown);
  if (!result.config.is_set() || result.config->settings.is_invalid() || context.has_engine_rows == Tribool::Unknown)
    return;
  const ListField<Setting>& settings = result.config->settings;
  const bool has_entry_per_row = context.has_engine_rows == Tribool::True && !result.is_merged();
  const bool are_settings_aligned = context.has_engine_rows == Tribool::True && is_aligned(result.rows, settings);
  const std::vector<std::size_t> setting_indexes = are_settings_aligned
                                                       ? std::vector<std::size_t>()
                                                       : match_settings_by_id(result.rows, settings, has_entry_per_row);

  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    prefetch_row(result.rows, i, &Row::title, &Row::script_file);
    const std::size_t setting_index = are_settings_aligned ? i : setting_indexes[i];
    if (setting_index == no_entry) {
      if (context.has_engine_rows == Tribool::False && result.rows[i].id.is_set())
        context.enablement[i] = Enablement::Unset;
      continue;
    }
    context.enablement[i] = settings[setting_index].enabled;
    if (!has_entry_per_row) continue;
    if (!context.are_rows_reordered && !context.has_row_count_changed)
      compare_with_setting(result.rows[i], settings[setting_index], setting_index, findings);
    check_configured_values(result.rows[i], settings[setting_index], FindingReporter(findings, result.rows[i], i));
  }
  if (are_settings_aligned || context.has_engine_rows == Tribool::False || context.has_row_count_changed) return;
  if (has_entry_per_row) {
    report_unmatched(result, setting_indexes, findings);
  } else if (settings.size() != result.rows.size() || contains(setting_indexes, no_entry)) {
    FindingReporter(findings, settings_pointer)
        .report_deviation(
            rule::departure_merged_settings, "",
            "MaesterConfig.TestSettings is copied from the first part; the specification describes one entry per row");
  }
}

}  // namespace

void check_settings(Result& result, RuleContext& context, Findings& findings) {
  match_settings(result, context, findings);
  check_global_settings(result, findings);
  // Must follow `match_settings`: an unknown Severity that contradicts TestSettings is reported as an error, not also
  // as a warning.
  for (std::size_t i = 0; i < result.rows.size(); ++i)
    check_severity(result.rows[i], FindingReporter(findings, result.rows[i], i));
}

}  // namespace conform
