#include "validators/parsers/xml/well_formed.hpp"

#include <expat.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <format>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "generated/input_rules.hpp"
#include "generated/xml_rules.hpp"
#include "validators/input/position.hpp"
#include "validators/input/text_problems.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct ExpatState {
  XML_Parser parser;
  std::size_t depth = 0;
  bool has_doctype = false;
  bool is_too_deep = false;

  static ExpatState& from_user_data(void* user_data) { return *static_cast<ExpatState*>(user_data); }

  void stop_parser(bool& reason_flag) const {
    reason_flag = true;
    XML_StopParser(parser, XML_FALSE);
  }
};

void set_handlers(ExpatState& state) {
  XML_SetUserData(state.parser, &state);
  XML_SetElementHandler(
      state.parser,
      [](void* user_data, const XML_Char*, const XML_Char**) {
        if (++ExpatState::from_user_data(user_data).depth > max_nesting)
          ExpatState::from_user_data(user_data).stop_parser(ExpatState::from_user_data(user_data).is_too_deep);
      },
      [](void* user_data, const XML_Char*) { --ExpatState::from_user_data(user_data).depth; });
  // Stopping at the DOCTYPE guarantees that no entity is expanded or fetched.
  XML_SetStartDoctypeDeclHandler(
      state.parser, [](void* user_data, const XML_Char*, const XML_Char*, const XML_Char*, int) {
        ExpatState::from_user_data(user_data).stop_parser(ExpatState::from_user_data(user_data).has_doctype);
      });
}

/// Returns the code point of the character reference at the start of `text`, such as &#x1B;.
std::optional<char32_t> parse_character_reference(std::string_view text) {
  if (!text.starts_with("&#")) return std::nullopt;
  const bool is_hexadecimal = text.starts_with("&#x");
  text.remove_prefix(is_hexadecimal ? 3 : 2);
  std::uint32_t code_point = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), code_point, is_hexadecimal ? 16 : 10);
  return parsed.ec == std::errc() ? std::optional<char32_t>(code_point) : std::nullopt;
}

/// Returns the cause of `error` if it is the character at the start of `text`.
std::optional<std::string> describe_invalid_character(std::string_view text, XML_Error error) {
  if (text.empty()) return std::nullopt;
  if (const auto referenced = parse_character_reference(text); referenced && error == XML_ERROR_BAD_CHAR_REF)
    return std::format("has a reference to {}, which XML 1.0 forbids; remove it", describe_character(*referenced));
  std::size_t end = 0;
  const char32_t character = decode_code_point(text, end);
  if (character == U'\uFFFD' && !text.starts_with("\uFFFD")) {
    return std::format(
        "has the byte 0x{:02X}, which is not valid UTF-8; save the file as UTF-8, or declare its encoding",
        static_cast<unsigned char>(text[0]));
  }
  if (std::u32string_view(U"\t\n\r").contains(character)) return std::nullopt;
  if (character < U' ' || character == U'\uFFFE' || character == U'\uFFFF')
    return std::format("has the character {}, which XML 1.0 forbids; remove it", describe_character(character));
  if (!is_invisible_character(character)) return std::nullopt;
  return std::format("has the invisible character {} in its markup; remove it", describe_character(character));
}

/// Names the cause of Expat's `error` at `offset` in `text`.
InputError make_syntax_error(std::string_view text, XML_Error error, std::size_t offset) {
  const auto make_error = [&](const std::string& message, std::size_t error_offset) {
    return InputError(rule::xml_malformed, message, compute_position(text, error_offset));
  };
  const std::size_t line_start = text.substr(0, offset).rfind('\n') + 1;
  // A marker on another line may be legitimate text, such as a diff in a CDATA section.
  if (find_conflict_marker(text.substr(line_start)) == 0U) {
    return make_error(
        "the XML has a merge conflict marker, so CI systems reject the file; resolve the conflict, or "
        "run the tests again",
        line_start);
  }
  if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN || error == XML_ERROR_PARTIAL_CHAR ||
      error == XML_ERROR_UNCLOSED_CDATA_SECTION)
    return make_error("the XML ends unexpectedly: the file is truncated", offset);
  if (const auto cause = describe_invalid_character(text.substr(offset), error))
    return make_error(std::format("the XML {}. CI systems reject the file", *cause), offset);
  return make_error(std::format("the file is not well-formed XML: {}", XML_ErrorString(error)), offset);
}

}  // namespace

void require_well_formed(const Source& source) {
  // Expat rejects a namespace URI that contains the separator, so use a byte that never occurs in UTF-8.
  constexpr char name_separator = '\xFF';
  // Source has decoded the text, so the encoding that the XML declaration names must be overridden.
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreateNS("UTF-8", name_separator),
                                                                       XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  ExpatState state{parser.get()};
  set_handlers(state);
  constexpr std::size_t block_size = 1 << 20;
  std::string_view remaining = source.get_text();
  for (bool is_valid = true; is_valid;) {
    const std::string_view block = remaining.substr(0, block_size);
    remaining.remove_prefix(block.size());
    is_valid = XML_Parse(parser.get(), block.data(), static_cast<int>(block.size()), remaining.empty() ? 1 : 0) ==
               XML_STATUS_OK;
    if (is_valid && remaining.empty()) return;
  }
  const XML_Error error = XML_GetErrorCode(parser.get());
  const std::size_t offset = std::max<XML_Index>(XML_GetCurrentByteIndex(parser.get()), 0);
  const Position position = compute_position(source.get_text(), offset);
  if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  if (state.is_too_deep) {
    throw InputError(rule::limit, std::format("the XML is nested deeper than the limit of {} levels", max_nesting),
                     position);
  }
  if (state.has_doctype) {
    throw InputError(
        rule::xml_malformed,
        "the XML has a DOCTYPE declaration, which Maester and Pester never write. Azure DevOps and Jenkins "
        "accept one, but this program does not read it, because it can define entities; remove it",
        position);
  }
  throw make_syntax_error(source.get_text(), error, offset);
}

}  // namespace conform
