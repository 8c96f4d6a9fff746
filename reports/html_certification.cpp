#include <cstddef>
#include <format>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "reports/html_markup.hpp"
#include "reports/html_sections.hpp"
#include "reports/summary.hpp"

namespace conform {

void write_html_laws(std::ostream& out, const Certification& certification) {
  if (certification.laws.empty()) return;
  out << "<h2>Properties</h2>";
  write_table(out, {"Property", "#Cases", "Status"}, [&] {
    for (const LawStatistics& law : certification.laws) {
      const std::string status =
          law.violation_count > 0 ? format_badge(GroupState::Failed, "violated") +
                                        std::format("<small>in {}</small>", format_count(law.violation_count, "case"))
          : law.checked_count > 0 ? format_badge(GroupState::Passed, "held")
                                  : format_badge(GroupState::Unchecked, "not tested");
      out << std::format(R"(<tr><td>{}<small>{}</small><td class="number">{}<td>{})", law.law->id,
                         escape_html(get_first_sentence(law.law->explanation)), law.checked_count, status)
          << '\n';
    }
  });
}

void write_html_check_pairs(std::ostream& out, const OrderCoverage& order) {
  out << "<h2>Precedence of applicability checks</h2><p>Each cell counts the generated tests that fail both checks, so "
         "that the earlier check (the row) must set ReasonCode. A dash means that no test can fail both.</p>"
         R"(<div class="scroll"><table class="matrix"><tr><td>)";
  for (const std::string_view check : std::span(order.checks).subspan(1)) out << "<th><span>" << check << "</span>";
  std::string_view row_name;
  std::size_t row_count = 0;
  for (const OrderCoverage::CheckPair& pair : order.pairs) {
    if (std::exchange(row_name, pair.first) != pair.first) {
      out << "\n<tr><th>" << row_name;
      if (row_count++ > 0) std::print(out, R"(<td colspan="{}">)", row_count - 1);
    }
    std::print(out, R"(<td class="{}" title="{} before {}">{})",
               !pair.is_possible     ? "neutral"
               : pair.test_count > 0 ? "passed"
                                     : "failed",
               pair.first, pair.second, pair.is_possible ? std::to_string(pair.test_count) : "&ndash;");
  }
  out << "</table></div>\n";
}

}  // namespace conform
