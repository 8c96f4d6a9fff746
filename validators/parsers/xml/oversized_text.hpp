#pragma once

#include <cstddef>
#include <pugixml.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/parsers/xml/xml_file.hpp"

namespace conform {

/// libxml2's default limit for one text node, CDATA section or attribute value, in UTF-8 bytes.
inline constexpr std::size_t max_libxml2_text_size = 10'000'000;

struct OversizedText {
  pugi::xml_node element;
  /// "a text node", "a CDATA section" or "an attribute value".
  std::string_view description;
  std::size_t size;
};

/// Returns the texts in `document` that exceed `max_libxml2_text_size`.
std::vector<OversizedText> find_oversized_texts(pugi::xml_document& document);

/// Reports each of `texts` at the innermost test case or suite of `file` that contains it.
void report_oversized_texts(const XmlFile& file, std::span<const OversizedText> texts, Findings& findings);

}  // namespace conform
