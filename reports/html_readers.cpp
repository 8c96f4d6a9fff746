#include <format>
#include <string>
#include <utility>
#include <vector>

#include "reports/html_markup.hpp"
#include "reports/html_sections.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

GroupState get_reader_state(ReaderVerdict verdict) {
  switch (verdict) {
    case ReaderVerdict::Fine:
      return GroupState::Passed;
    case ReaderVerdict::Drifts:
      return GroupState::Warned;
    case ReaderVerdict::Breaks:
      return GroupState::Failed;
    case ReaderVerdict::AlreadyBroken:
      return GroupState::Unchecked;
  }
  std::unreachable();
}

void write_reader_tiles(std::ostream& out, const std::vector<EvaluatedReader>& readers) {
  if (readers.empty()) return;
  out << R"(<h2>Readers</h2><ul class="tiles wide">)";
  for (const EvaluatedReader& reader : readers) {
    std::string caption(get_name(reader.verdict));
    if (!reader.tested_aspects.empty()) caption += "; tested: " + join_strings(reader.tested_aspects, ", ");
    write_tile(out, get_reader_state(reader.verdict), reader.title.empty() ? reader.name : reader.title, caption);
  }
  out << "</ul>\n";
}

void write_fleet(std::ostream& out, const std::vector<EvaluatedTenant>& tenants) {
  if (tenants.size() < 2) return;
  std::vector<TenantTile> tiles;
  tiles.reserve(tenants.size());
  for (const EvaluatedTenant& tenant : tenants) {
    std::vector<std::string> counts;
    if (tenant.shared_test_count > 0) counts.push_back(format_count(tenant.shared_test_count, "test"));
    if (tenant.lost_verdict_count > 0) counts.push_back(format_count(tenant.lost_verdict_count, "verdict") + " lost");
    tiles.push_back({tenant.file.empty() ? tenant.before_file : tenant.file, find_tenant_index(tenant.pointer),
                     get_tenant_state(tenant.status), get_name(tenant.status), join_strings(counts, ", ")});
  }
  out << "<h2>Tenants by status</h2>";
  write_tenant_grid(out, std::move(tiles));
}

void write_transitions(std::ostream& out, const std::vector<ResultTransition>& transitions) {
  if (transitions.empty()) return;
  out << "<h2>Transitions</h2><p>A test that lost its verdict is drift. Other changes are not attributed to the "
         "upgrade.</p>";
  write_table(out, {"Result", "Effect", "#Rows", "Tests"}, [&] {
    for (const ResultTransition& transition : transitions) {
      out << std::format(R"(<tr><td>{}&nbsp;&rarr; {}<small>{}</small><td>{}<td class="number">{}<td class="ids">)",
                         get_name(transition.before), transition.after ? get_name(*transition.after) : "missing",
                         escape_html(transition.reason_code),
                         transition.is_verdict_lost ? format_badge(GroupState::Warned, "drift")
                                                    : format_badge(GroupState::Unchecked, "none"),
                         transition.row_count);
      write_collapsible(out, transition.test_ids.size(), format_count(transition.test_ids.size(), "test"),
                        [&] { out << escape_html(join_strings(transition.test_ids, ", ")); });
      out << '\n';
    }
  });
}

void write_renamed_ids(std::ostream& out, const std::vector<RenamedId>& ids) {
  if (ids.empty()) return;
  out << "<h2>Renamed tests</h2>";
  write_collapsible(out, ids.size(), format_count(ids.size(), "test"), [&] {
    write_table(out, {"Old ID", "New ID"}, [&] {
      for (const RenamedId& id : ids)
        out << "<tr><td>" << escape_html(id.before) << "<td>" << escape_html(id.after) << '\n';
    });
  });
}

void write_value_mappings(std::ostream& out, const std::vector<ValueMapping>& mappings) {
  if (mappings.empty()) return;
  const auto format_cell = [](const std::string& text) { return text.empty() ? "&ndash;" : escape_html(text); };
  const auto write_rows = [&] {
    for (const ValueMapping& mapping : mappings) {
      out << std::format(R"(<tr><td>{}<small>{}</small><td>{}<td>{}{}<td class="number">{})",
                         escape_html(mapping.before), escape_html(mapping.field), format_cell(mapping.after),
                         format_cell(mapping.replacement),
                         mapping.is_exact || mapping.replacement.empty() ? "" : "<small>selects other tests</small>",
                         mapping.row_count)
          << '\n';
    }
  };
  out << "<h2>Tags and blocks</h2>";
  write_collapsible(out, mappings.size(), format_count(mappings.size(), "value"),
                    [&] { write_table(out, {"Old value", "New value", "Filter to use", "#Rows"}, write_rows); });
}

}  // namespace

void write_html_upgrade(std::ostream& out, const ReaderSummary& summary) {
  write_reader_tiles(out, summary.readers);
  write_fleet(out, summary.tenants);
  write_transitions(out, summary.transitions);
}

void write_html_mappings(std::ostream& out, const ReaderSummary& summary) {
  if (summary.id_changes) write_renamed_ids(out, summary.id_changes->renamed);
  write_value_mappings(out, summary.mappings);
}

}  // namespace conform
