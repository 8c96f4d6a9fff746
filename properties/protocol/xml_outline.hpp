#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace conform {

/// The attributes of an element in document order. A test case also has the name of its first child as `element`, and
/// that child's `message`.
struct OutlineElement {
  std::vector<std::pair<std::string, std::string>> attributes;

  std::optional<std::string_view> find_attribute(std::string_view name) const;
};

/// The unvalidated content of an NUnit 2.5 or JUnit file, indexed like the pointers /root, /suite/N and /case/N.
struct XmlOutline {
  OutlineElement root;
  std::vector<OutlineElement> suites, cases;
};

/// Returns std::nullopt if `text` cannot be parsed.
std::optional<XmlOutline> read_xml_outline(std::string_view text);

}  // namespace conform
