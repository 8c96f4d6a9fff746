#pragma once

#include <string>
#include <string_view>

// How an XML file states its encoding; see XML 1.0, section 4.3.3 and appendix F.
namespace conform {

/// Returns the `encoding` of the XML declaration at the start of `text`, or an empty view if there is no valid one.
std::string_view find_declared_encoding(std::string_view text);

/// Returns true if ICU has a converter named `encoding`.
bool is_known_encoding(std::string_view encoding);

/// Returns true if `encoding` names an ASCII-compatible encoding other than UTF-8, such as us-ascii or windows-1252.
bool is_code_page(std::string_view encoding);

/// Returns the ICU converter name for `bytes`, which have no byte order mark: UTF-16 or UTF-32 if they start with '<'
/// in that encoding, else the code page that their XML declaration names, else "UTF-8".
std::string get_xml_encoding(std::string_view bytes);

}  // namespace conform
