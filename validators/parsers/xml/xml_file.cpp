#include "validators/parsers/xml/xml_file.hpp"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/input/position.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/parsers/xml/declared_encoding.hpp"
#include "validators/parsers/xml/oversized_text.hpp"
#include "validators/parsers/xml/well_formed.hpp"
#include "validators/parsers/xml/xml_element.hpp"
#include "validators/support/parallel.hpp"
#include "validators/support/xml_document.hpp"

namespace conform {

std::size_t XmlFile::count_failing_cases() const { return std::ranges::count_if(cases, &XmlCase::is_failing); }

XmlFile validate_xml(const Source& source, Findings& findings) {
  require_known_encoding(source);
  XmlFile file{.source = source, .document = make_xml_document()};
  pugi::xml_parse_result parse_result;
  std::vector<OversizedText> oversized_texts;
  const auto run_parser = [&](std::size_t task_index) {
    if (task_index == 0) {
      require_well_formed(source);
    } else {
      const std::string_view text = source.get_text();
      parse_result = file.document->load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
      if (text.size() > max_libxml2_text_size) oversized_texts = find_oversized_texts(*file.document);
    }
  };
  constexpr std::size_t min_parallel_bytes = 1 << 17;
  if (source.get_text().size() >= min_parallel_bytes) {
    parallel_for(2, run_parser);
  } else {
    run_parser(0);
    run_parser(1);
  }
  // After a parse error pugixml leaves a partial document, which must not be validated as if it were complete.
  if (!parse_result)
    throw InputError(rule::unsupported_form, std::string("cannot parse the XML: ") + parse_result.description());
  const XmlElement root(file.document->document_element(), XmlElementKind::Root, file, findings);
  const std::string_view name = root.get_node().name();
  if (name == "test-results") {
    read_nunit(root, file, findings);
  } else if (name == "test-run") {
    file.dialect = XmlDialect::NUnit3;
    read_nunit3(root, file, findings);
  } else if (name == "testsuites" || name == "testsuite") {
    file.dialect = XmlDialect::JUnit;
    read_junit(root, file, findings);
  } else {
    throw InputError(rule::not_a_result, "the file is XML, but neither NUnit nor JUnit",
                     compute_position(file.source.get_text(), file.root_offset));
  }
  check_declared_encoding(source, findings);
  report_oversized_texts(file, oversized_texts, findings);
  return file;
}

bool has_test_results_root(std::string_view text) {
  const std::string_view head = text.substr(0, 512);
  return head.contains("<test-results") || head.contains("<test-run") || head.contains("<testsuite");
}

void locate_findings(const XmlFile& file, std::span<Finding* const> findings) {
  std::vector<std::pair<std::size_t, Finding*>> by_offset;
  for (Finding* finding : findings) {
    const std::vector<std::string> segments = split_pointer(finding->pointer);
    const std::string_view kind = segments.empty() ? std::string_view() : segments[0];
    by_offset.emplace_back(kind == "case"          ? file.cases[std::stoul(segments[1])].offset
                           : kind == "suite"       ? file.suite_offsets[std::stoul(segments[1])]
                           : kind == "declaration" ? 0
                                                   : file.root_offset,
                           finding);
  }
  set_positions(file.source.get_text(), std::move(by_offset));
}

}  // namespace conform
