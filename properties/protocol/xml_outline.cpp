#include "properties/protocol/xml_outline.hpp"

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "validators/parsers/xml/xml_element.hpp"
#include "validators/support/xml_document.hpp"

namespace conform {
namespace {

OutlineElement read_outline_element(pugi::xml_node node) {
  OutlineElement element;
  for (const pugi::xml_attribute attribute : node.attributes())
    element.attributes.emplace_back(attribute.name(), attribute.value());
  return element;
}

OutlineElement read_outline_case(pugi::xml_node node) {
  OutlineElement element = read_outline_element(node);
  if (const pugi::xml_node child = node.first_child()) {
    element.attributes.emplace_back("element", child.name());
    element.attributes.emplace_back("message",
                                    child.attribute("message").as_string(get_full_text(child.child("message"))));
  }
  return element;
}

/// Visits the elements below the root in document order, without recursion.
class OutlineBuilder final : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    const std::string_view name = node.name();
    if (name == "test-suite" || name == "testsuite") outline.suites.push_back(read_outline_element(node));
    if (name == "test-case" || name == "testcase") outline.cases.push_back(read_outline_case(node));
    return true;
  }

  XmlOutline outline;
};

}  // namespace

std::optional<std::string_view> OutlineElement::find_attribute(std::string_view name) const {
  for (const auto& [key, value] : attributes) {
    if (key == name) return value;
  }
  return std::nullopt;
}

std::optional<XmlOutline> read_xml_outline(std::string_view text) {
  const auto document = make_xml_document();
  if (!document->load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8)) return std::nullopt;
  OutlineBuilder builder;
  builder.outline.root = read_outline_element(document->document_element());
  document->document_element().traverse(builder);
  return builder.outline;
}

}  // namespace conform
