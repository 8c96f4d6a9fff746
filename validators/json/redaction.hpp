#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Results describe a tenant's weaknesses and CI logs are widely read, so all text from an input file reaches a report
// through this header. Each `pointer` is the value's full JSON Pointer, in which `*` may replace an index. In an XML
// file it is /root, /suite/N or /case/N, followed by the attribute.
namespace conform {

enum class Sensitivity : std::uint8_t {
  Public,   ///< Defined by a test's author: always shown.
  Private,  ///< May contain a sign-in name or a path: shown with --reveal.
  Secret,   ///< Describes the tenant: never shown.
};

/// The only function that decides what may be shown.
Sensitivity classify_value(std::string_view pointer, std::string_view text);

/// Sets whether Private values are shown, for the whole process. Call it before any work starts.
void set_reveal(bool reveal);
bool can_show(Sensitivity sensitivity);
bool can_show(std::string_view pointer, std::string_view text);

inline constexpr std::string_view withheld_text = "(withheld)";
inline constexpr std::string_view test_id_pointer = "/Tests/*/Id";
inline constexpr std::string_view test_name_pointer = "/Tests/*/Name";
inline constexpr std::string_view case_name_pointer = "/case/*/name";

/// Returns `text`, truncated if it is long, or `withheld_text`.
std::string show_or_redact(std::string_view pointer, std::string_view text);
/// Like `show_or_redact`, in quotation marks.
std::string quote_or_redact(std::string_view pointer, std::string_view text);
/// Returns `noun` followed by the quoted `text`, or `noun` alone if `text` is withheld.
std::string format_named(std::string_view noun, std::string_view pointer, std::string_view text);
/// Returns both values or, if either is withheld, the position of the first character that differs.
std::string format_mismatch(std::string_view pointer, std::string_view actual, std::string_view expected);

/// Returns "sha256:" and the first 16 hexadecimal digits of the SHA-256 of `text`; a digest is returned unchanged.
/// Baselines store it, so it must never change.
std::string compute_text_digest(std::string_view text);
/// Returns `id`, or its digest if it is withheld.
std::string redact_test_id(std::string_view id);
/// Like `redact_test_id`, truncated for a message.
std::string format_test_id(std::string_view id);

/// Replaces each Private key of `pointer` by its digest, with or without --reveal. Keys can be data, as in
/// /Previous/Results.
std::string digest_private_keys(std::string_view pointer);
/// Like `digest_private_keys`, but returns `pointer` unchanged with --reveal.
std::string redact_pointer(std::string_view pointer);
/// Returns `key`, a key of the object at `parent_pointer`, or its digest; truncated for a message.
std::string format_key(std::string_view parent_pointer, std::string_view key);

}  // namespace conform
