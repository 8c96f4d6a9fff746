#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <string_view>

#include "validators/findings/report.hpp"

namespace conform {

enum class ReportFormat : std::uint8_t { Text, Json, JUnit, Sarif, GitHub, Azure, Markdown, Html, GitLab };
constexpr auto get_enum_names(ReportFormat) {
  return std::to_array<std::string_view>(
      {"text", "json", "junit", "sarif", "github", "azure", "markdown", "html", "gitlab"});
}

void write_text(std::ostream& out, const Report& report, bool use_color);
void write_json(std::ostream& out, const Report& report);
void write_junit(std::ostream& out, const Report& report);
void write_sarif(std::ostream& out, const Report& report);
void write_github(std::ostream& out, const Report& report);
void write_azure(std::ostream& out, const Report& report);
void write_markdown(std::ostream& out, const Report& report);
void write_html(std::ostream& out, const Report& report);
void write_gitlab(std::ostream& out, const Report& report);

inline void write_report(std::ostream& out, const Report& report, ReportFormat format, bool use_color = false) {
  if (format == ReportFormat::Text) {
    write_text(out, report, use_color);
    return;
  }
  constexpr std::array writers{write_json,  write_junit,    write_sarif, write_github,
                               write_azure, write_markdown, write_html,  write_gitlab};
  writers[get_index(format) - 1](out, report);
}

}  // namespace conform
