// The fuzz target for finding the result in an HTML report.
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/fuzz_target.hpp"
#include "validators/check/validate_file.hpp"
#include "validators/parsers/html/result_search.hpp"

namespace conform {
namespace {

void fuzz_html_report(std::string_view input) {
  const std::string page = "<!doctype html>" + std::string(input);
  const std::optional<Source> source = try_make_source(page, "report.html");
  if (!source) return;
  const ValidatedFile file = validate_source(*source, {});
  require(!file.inputs.empty() || file.findings.has_error_under(""));
  try {
    const auto [range, is_compressed] = find_embedded_result(page);
    require(range.begin <= range.end && range.end <= page.size());
    require(is_compressed || range.slice(page).starts_with('{'));
    require(is_maester_report(page));
  } catch (const InputError&) {
    require(file.inputs.empty());
  }
}

std::vector<std::string> make_html_seeds() {
  std::vector<std::string> seeds;
  for (const char* name : {"maester-1.0.json", "run.json", "tenants.json"}) {
    seeds.push_back(R"(<title>Maester</title><script>var a={"b":1},c=)" + get_example_text(name) + ";</script></html>");
  }
  seeds.emplace_back(R"(<script id="maester-report-data" data-encoding="gzip+base64">)"
                     "H4sIAAAAAAACA6uuBQBDv6ajAgAAAA==</script>");
  return seeds;
}

const FuzzTarget html_target("html", fuzz_html_report, make_html_seeds);

}  // namespace
}  // namespace conform
