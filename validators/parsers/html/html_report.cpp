#include "validators/parsers/html/html_report.hpp"

#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "generated/input_rules.hpp"
#include "validators/input/paths.hpp"
#include "validators/input/position.hpp"
#include "validators/parsers/html/compressed_result.hpp"
#include "validators/parsers/html/result_search.hpp"

namespace conform {
namespace {

InputError make_embedded_error(const InputError& error, Position position, std::string_view location = {}) {
  return {error.get_rule(), std::format("in the result that this HTML report embeds{}: {}", location, error.what()),
          position};
}

}  // namespace

bool has_html_extension(const std::string& path) { return has_extension(path, ".html") || has_extension(path, ".htm"); }

bool is_html_source(const Source& source) {
  const FileSyntax syntax = source.detect_syntax();
  return syntax == FileSyntax::Html || (syntax == FileSyntax::Xml && has_html_extension(source.get_name()));
}

Source extract_embedded_result(const Source& page) {
  const auto [range, is_compressed] = find_embedded_result(page.get_text());
  if (!is_compressed) return page.slice(range);
  const Position position = compute_position(page.get_text(), range.begin);
  try {
    std::string json = decompress_result(range.slice(page.get_text()));
    if (!json.starts_with('{')) throw InputError(rule::json_malformed, "the decompressed data is not a JSON object");
    return Source::from_decompressed(page.get_name(), std::move(json), position);
  } catch (const InputError& error) {
    throw make_embedded_error(error, position);
  }
}

InputError to_html_report_error(const InputError& error, const Source& embedded_result) {
  const Position position = error.get_position();
  if (position.line == 0) return make_embedded_error(error, position);
  if (const std::optional<Position> compressed_position = embedded_result.get_compressed_position()) {
    return make_embedded_error(
        error, *compressed_position,
        std::format(", at line {}, column {} after decompression", position.line, position.column));
  }
  return make_embedded_error(error, add_positions(embedded_result.compute_origin(), position));
}

}  // namespace conform
