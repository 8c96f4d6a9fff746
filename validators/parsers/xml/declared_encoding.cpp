#include "validators/parsers/xml/declared_encoding.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <string>
#include <string_view>

#include "generated/input_rules.hpp"
#include "generated/xml_rules.hpp"
#include "validators/input/xml_encoding.hpp"
#include "validators/json/redaction.hpp"
#include "validators/parsers/xml/xml_file.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// A name other than `encoding` itself that .NET's XmlReader accepts in the declaration of a file in `encoding`.
struct EncodingAlias {
  std::string_view encoding;
  std::string_view alias;
};
constexpr auto encoding_aliases = std::to_array<EncodingAlias>({{"UTF-16LE", "utf-16"},
                                                                {"UTF-16LE", "ucs-2"},
                                                                {"UTF-16LE", "iso-10646-ucs-2"},
                                                                {"UTF-16LE", "unicode"},
                                                                {"UTF-16BE", "utf-16"},
                                                                {"UTF-16BE", "ucs-2"},
                                                                {"UTF-16BE", "unicodeFFFE"},
                                                                {"UTF-32LE", "utf-32"},
                                                                {"UTF-32LE", "ucs-4"},
                                                                {"UTF-32BE", "ucs-4"}});

bool names_encoding(std::string_view declared, std::string_view encoding) {
  return equals_ignore_case(declared, encoding) ||
         std::ranges::any_of(encoding_aliases, [&](const EncodingAlias& entry) {
           return entry.encoding == encoding && equals_ignore_case(entry.alias, declared);
         });
}

/// Returns the usual cause of the mismatch as a parenthesis, or an empty string.
std::string_view get_mismatch_cause(std::string_view declared, std::string_view encoding) {
  if (encoding == "UTF-16LE" && equals_ignore_case(declared, "utf-8"))
    return " (as > and Out-File save text in Windows PowerShell)";
  if (encoding == "UTF-8" && equals_ignore_case(declared, "utf-16"))
    return " (ConvertTo-NUnitReport -AsString declares utf-16, however its output is saved)";
  return "";
}

}  // namespace

void require_known_encoding(const Source& source) {
  const std::string_view declared = find_declared_encoding(source.get_text());
  if (declared.empty() || source.is_transcoded() || equals_ignore_case(declared, "utf-8") ||
      is_known_encoding(declared) || names_encoding(declared, "UTF-16BE"))
    return;
  throw InputError(rule::unsupported_form,
                   std::format("the XML declares the encoding {}, which this program cannot decode; write the file "
                               "as UTF-8",
                               quote_or_redact(declared_encoding_pointer, declared)),
                   {1, 1});
}

void check_declared_encoding(const Source& source, Findings& findings) {
  const std::string_view declared = find_declared_encoding(source.get_text());
  const std::string_view encoding = source.get_encoding();
  if (declared.empty() || names_encoding(declared, encoding)) return;
  const auto report = [&](const Rule& rule, std::string_view consequence) {
    findings.add(rule, std::string(declared_encoding_pointer),
                 std::format("the XML declares the encoding {}, but its bytes are {}{}; {}. Declare {}, or save the "
                             "file in the declared encoding",
                             quote_or_redact(declared_encoding_pointer, declared), encoding,
                             get_mismatch_cause(declared, encoding), consequence,
                             encoding.starts_with("UTF-16") ? "utf-16" : fold_case(encoding)));
  };
  if (encoding == "UTF-32BE" && equals_ignore_case(declared, "utf-32")) {
    report(rule::xml_import, "that is valid XML, but Azure DevOps (.NET) assumes little-endian and publishes no tests");
  } else if (encoding == "UTF-8" && is_code_page(declared)) {
    // The file has a UTF-8 byte order mark, which .NET skips before it switches to the declared encoding.
    if (std::ranges::any_of(source.get_text(), [](char byte) { return static_cast<unsigned char>(byte) > 0x7F; }))
      report(rule::xml_import, "Azure DevOps (.NET) ignores the byte order mark and garbles the non-ASCII characters");
  } else {
    report(rule::xml_malformed, "Azure DevOps (.NET) rejects the file with only a warning and publishes no tests");
  }
}

}  // namespace conform
