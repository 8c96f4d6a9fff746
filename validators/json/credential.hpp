#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

// Recognizes credentials by their syntax or by the name under which they are stored. All functions take linear time.
namespace conform {

enum class CredentialKind : std::uint8_t { JsonWebToken, AuthorizationHeader, WebhookUrl, UrlSignature, NamedSecret };
/// The names are noun phrases for messages.
constexpr auto get_enum_names(CredentialKind) {
  return std::to_array<std::string_view>({"a JSON Web Token", "an HTTP Authorization credential", "a webhook URL",
                                          "a signed URL", "a password, secret or token"});
}

/// Returns true if `name` is an identifier such as AccessToken or client_secret, whose value is normally a credential.
bool is_credential_name(std::string_view name);

/// Returns the kind of `value`, or std::nullopt if `name` is not a credential name or `value` is empty or redacted.
std::optional<CredentialKind> find_named_credential(std::string_view name, std::string_view value);

/// Searches `text` for a JSON Web Token, an Authorization header value or an assignment such as `client_secret=...`.
/// `text` may be unparsed JSON.
std::optional<CredentialKind> find_embedded_credential(std::string_view text);

/// Searches a PowerShell `command` for a credential that is passed as `-Name 'value'`.
std::optional<CredentialKind> find_credential_argument(std::string_view command);

}  // namespace conform
