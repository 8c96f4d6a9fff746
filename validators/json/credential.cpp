#include "validators/json/credential.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "validators/findings/test_id.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Matched at the end of a name, ignoring case, "_" and "-".
constexpr auto credential_suffixes = std::to_array<std::string_view>(
    {"token", "secret", "password", "passphrase", "apikey", "accesskey", "accountkey", "privatekey", "secretkey",
     "secrettext", "secretvalue", "authorization", "webhook", "webhookuri", "webhookurl"});
/// A name with one of these prefixes is a setting or an identifier: RequirePassword, SkipToken or PublicKeyToken.
constexpr auto non_credential_prefixes =
    std::to_array<std::string_view>({"require", "allow", "enable", "disable", "skip", "delta", "next", "page",
                                     "continuation", "cancellation", "public", "metadata"});

constexpr auto placeholder_words =
    std::to_array<std::string_view>({"none", "null", "true", "false", "unknown", "default", "enabled", "disabled",
                                     "required", "removed", "hidden", "masked", "withheld", "omitted", "not set"});
/// Variable references, .NET type names and sample text, in lowercase.
constexpr auto placeholder_prefixes =
    std::to_array<std::string_view>({"$(", "${", "$env:", "@microsoft.keyvault(", "system.", "your"});

/// The maximum number of bytes examined on each side of a match, which keeps a search linear.
constexpr std::size_t max_context_size = 64;

bool is_base64url_character(char character) {
  return is_ascii_letter(character) || is_ascii_digit(character) || character == '-' || character == '_';
}

/// The syntax of an Authorization credential (RFC 9110, token68), and percent-encoding.
bool is_token68_character(char character) {
  return is_base64url_character(character) || std::string_view(".~+/=%").contains(character);
}

bool is_unquoted_value_character(char character) {
  return character > ' ' && !std::string_view("\"'`\\&;,").contains(character);
}

std::string_view take_leading(std::string_view text, bool (*predicate)(char)) {
  return {text.begin(), std::ranges::find_if_not(text, predicate)};
}

std::string_view get_preceding_context(std::string_view text, std::size_t offset) {
  const std::size_t size = std::min(offset, max_context_size);
  return text.substr(offset - size, size);
}

/// `suffix` consists of lowercase letters.
bool has_name_suffix(std::string_view name, std::string_view suffix) {
  constexpr char lowercase_bit = 0x20;
  for (; !name.empty() && !suffix.empty(); name.remove_suffix(1)) {
    if (name.back() == '_' || name.back() == '-') continue;
    if ((name.back() | lowercase_bit) != suffix.back()) return false;
    suffix.remove_suffix(1);
  }
  return suffix.empty();
}

/// Returns true if `value` is too short for a credential, or is redacted, a variable reference or a sentence.
bool is_placeholder(std::string_view value) {
  constexpr std::size_t min_credential_size = 4;
  constexpr auto delimiter_pairs = std::to_array<std::string_view>({"<>", "[]", "{}", "()", "%%"});
  const std::string text = fold_case(trim(value));
  return text.size() < min_credential_size || text.find_first_not_of("x*#.-_0•●") == std::string::npos ||
         text.contains("redact") || text.contains("***") || std::ranges::count(text, ' ') > 1 ||
         contains(placeholder_words, text) || contains(delimiter_pairs, std::string{text.front(), text.back()}) ||
         std::ranges::any_of(placeholder_prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// Free text may contain documentation and source code, so a value in it must have a digit and `min_size` bytes.
bool looks_generated(std::string_view value, std::size_t min_size) {
  return value.size() >= min_size && std::ranges::any_of(value, is_ascii_digit) && !value.starts_with('$') &&
         !is_placeholder(value);
}

// Each search is anchored on one uncommon byte, which std::string_view::find locates with memchr.

bool contains_json_web_token(std::string_view text) {
  constexpr std::size_t min_header_size = 10;
  for (std::size_t offset = text.find('J', 2); offset != std::string_view::npos; offset = text.find('J', offset + 1)) {
    // The header is a JSON object, whose first two characters are encoded as "eyJ".
    if (text[offset - 2] != 'e' || text[offset - 1] != 'y') continue;
    const std::string_view header = take_leading(text.substr(offset), is_base64url_character);
    offset += header.size();
    if (header.size() < min_header_size || !text.substr(offset).starts_with('.')) continue;
    const std::string_view payload = take_leading(text.substr(offset + 1), is_base64url_character);
    if (!payload.empty() && text.substr(offset + 1 + payload.size()).starts_with('.')) return true;
  }
  return false;
}

bool contains_authorization_value(std::string_view text) {
  constexpr std::size_t min_header_value_size = 8;
  constexpr std::size_t min_bearer_token_size = 20;
  for (std::size_t offset = text.find('B'); offset != std::string_view::npos; offset = text.find('B', offset + 1)) {
    const std::string_view rest = text.substr(offset, max_context_size);
    const bool is_bearer = rest.starts_with("Bearer ");
    if (!is_bearer && !rest.starts_with("Basic ")) continue;
    const std::string_view value = take_leading(rest.substr(rest.find(' ') + 1), is_token68_character);
    std::string_view header_name = get_preceding_context(text, offset);
    header_name = header_name.substr(0, header_name.find_last_not_of(" :=,[{\"'\\\r\n") + 1);
    const bool is_header_value = has_name_suffix(header_name, "authorization") &&
                                 value.size() >= min_header_value_size && !is_placeholder(value);
    if (is_header_value || (is_bearer && looks_generated(value, min_bearer_token_size))) return true;
  }
  return false;
}

std::optional<CredentialKind> find_credential_assignment(std::string_view text) {
  constexpr std::size_t min_secret_size = 8;
  constexpr std::size_t min_signature_size = 16;
  for (std::size_t offset = text.find('=', 1); offset != std::string_view::npos; offset = text.find('=', offset + 1)) {
    if (!is_ascii_letter(text[offset - 1])) continue;
    const std::string_view context = get_preceding_context(text, offset);
    const std::string_view name(std::ranges::find_if_not(context | std::views::reverse, is_base64url_character).base(),
                                context.end());
    // Windows PowerShell and Maester's HTML report escape "&" in JSON.
    const bool is_signature = name == "sig" || name == "u0026sig";
    if (!is_signature && !is_credential_name(name)) continue;
    const std::string_view value = take_leading(text.substr(offset + 1, max_context_size), is_unquoted_value_character);
    if (looks_generated(value, is_signature ? min_signature_size : min_secret_size))
      return is_signature ? CredentialKind::UrlSignature : CredentialKind::NamedSecret;
  }
  return std::nullopt;
}

}  // namespace

bool is_credential_name(std::string_view name) {
  const auto has_suffix = [&](std::string_view suffix) { return has_name_suffix(name, suffix); };
  const auto has_prefix = [&](std::string_view prefix) { return starts_with_ignore_case(name, prefix); };
  return std::ranges::any_of(credential_suffixes, has_suffix) && std::ranges::all_of(name, is_base64url_character) &&
         std::ranges::none_of(non_credential_prefixes, has_prefix);
}

std::optional<CredentialKind> find_named_credential(std::string_view name, std::string_view value) {
  if (!is_credential_name(name) || is_placeholder(value)) return std::nullopt;
  if (has_name_suffix(name, "authorization")) {
    const std::string_view credential = value.substr(value.rfind(' ') + 1);
    if (is_placeholder(credential) || equals_ignore_case(credential, "Bearer")) return std::nullopt;
    return CredentialKind::AuthorizationHeader;
  }
  const bool is_url = starts_with_ignore_case(value, "https://") || starts_with_ignore_case(value, "http://");
  if (fold_case(name).contains("webhook") && is_url) return CredentialKind::WebhookUrl;
  const bool names_url =
      has_name_suffix(name, "webhook") || has_name_suffix(name, "uri") || has_name_suffix(name, "url");
  return names_url ? std::nullopt : std::optional(CredentialKind::NamedSecret);
}

std::optional<CredentialKind> find_embedded_credential(std::string_view text) {
  if (contains_json_web_token(text)) return CredentialKind::JsonWebToken;
  if (contains_authorization_value(text)) return CredentialKind::AuthorizationHeader;
  return find_credential_assignment(text);
}

std::optional<CredentialKind> find_credential_argument(std::string_view command) {
  for (std::size_t offset = command.find(" -"); offset != std::string_view::npos;
       offset = command.find(" -", offset + 1)) {
    const std::string_view name = take_leading(command.substr(offset + 2), is_base64url_character);
    const std::string_view rest = command.substr(offset + 2 + name.size());
    if (!rest.starts_with(" '")) continue;
    if (const auto kind = find_named_credential(name, rest.substr(2, rest.find('\'', 2) - 2))) return kind;
  }
  return std::nullopt;
}

}  // namespace conform
