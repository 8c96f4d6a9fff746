#include "validators/parsers/xml/oversized_text.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/xml_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/parsers/xml/xml_element.hpp"

namespace conform {
namespace {

struct OversizedTextFinder : pugi::xml_tree_walker {
  std::vector<OversizedText> texts;
  /// The size of the current run of adjacent text nodes of one type, which libxml2 joins into one node.
  std::size_t run_size = 0;

  void add_if_oversized(const OversizedText& text) {
    if (text.size > max_libxml2_text_size) texts.push_back(text);
  }

  bool for_each(pugi::xml_node& node) override {
    for (const pugi::xml_attribute attribute : node.attributes())
      add_if_oversized({node, "an attribute value", std::string_view(attribute.value()).size()});
    if (node.type() == pugi::node_element) return true;
    run_size += std::string_view(node.value()).size();
    if (node.next_sibling().type() != node.type()) {
      add_if_oversized({node.parent(), node.type() == pugi::node_cdata ? "a CDATA section" : "a text node",
                        std::exchange(run_size, 0)});
    }
    return true;
  }
};

std::string find_enclosing_pointer(const XmlFile& file, pugi::xml_node element) {
  for (; element.type() == pugi::node_element; element = element.parent()) {
    const std::size_t offset = get_element_offset(element);
    const auto test_case = std::ranges::lower_bound(file.cases, offset, {}, &XmlCase::offset);
    if (test_case != file.cases.end() && test_case->offset == offset)
      return std::format("/case/{}", test_case - file.cases.begin());
    const auto suite = std::ranges::lower_bound(file.suite_offsets, offset);
    if (suite != file.suite_offsets.end() && *suite == offset)
      return std::format("/suite/{}", suite - file.suite_offsets.begin());
  }
  return "/root";
}

}  // namespace

std::vector<OversizedText> find_oversized_texts(pugi::xml_document& document) {
  OversizedTextFinder finder;
  document.traverse(finder);
  return std::move(finder.texts);
}

void report_oversized_texts(const XmlFile& file, std::span<const OversizedText> texts, Findings& findings) {
  for (const OversizedText& text : texts) {
    findings.add(
        rule::xml_import, find_enclosing_pointer(file, text.element),
        std::format("<{}> has {} of {} bytes; expected at most {}. Importers that use libxml2, such as "
                    "GitLab, reject the whole file. Shorten the test's message or output",
                    format_key("/root", text.element.name()), text.description, text.size, max_libxml2_text_size));
  }
}

}  // namespace conform
