#include "validators/json/redaction.hpp"

#include <sha2.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <functional>
#include <initializer_list>
#include <ranges>
#include <utility>

#include "validators/findings/log_text.hpp"
#include "validators/findings/test_id.hpp"
#include "validators/json/credential.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// The syntax that a value on the allow-list must have. Anything else at its pointer may be misplaced tenant data.
enum class ValueSyntax : std::uint8_t {
  TestId,
  /// An enum value, a version or a time.
  Token,
  /// A tag, a key or a display name.
  Label,
};

using AllowList = tsl::robin_map<std::string_view, ValueSyntax>;

/// The pointers have no indexes, so that an entry covers both an array's items and a scalar instead of the array.
AllowList build_allow_list() {
  AllowList allow_list;
  const auto allow = [&](ValueSyntax syntax, std::string_view pointers) {
    for (const std::string_view pointer : split(pointers, ' ')) allow_list.emplace(pointer, syntax);
  };
  allow(ValueSyntax::TestId,
        "/Tests/Id /Tests/ParentId /Tests/InstanceId /Tests/ReplacedBy /Tests/ShimOf /Selection/UnknownIds "
        "/Selection/Superseded/Id /MaesterConfig/TestSettings/Id /MaesterConfig/Selection/TestId "
        "/MaesterConfig/Selection/ExcludeTestId /Steps/Tests/Id");
  allow(
      ValueSyntax::Token,
      "/Result /ExecutedAt /TotalDuration /UserDuration /DiscoveryDuration /FrameworkDuration /Duration "
      "/CurrentVersion /LatestVersion /SchemaVersion /CatalogVersion /Version /EndOfJson /SystemInfo/OSPlatform "
      "/TenantContext/TenantType /TenantContext/TenantTypeSource /TenantContext/Cloud /TenantContext/CloudSource "
      "/TenantContext/Platform /TenantContext/Licenses/State /TenantContext/Licenses/Source "
      "/MaesterConfig/Selection/BuiltIn /MaesterConfig/Selection/DefaultAction /MaesterConfig/Selection/OnUnknownId "
      "/MaesterConfig/Environment/TenantType /MaesterConfig/Environment/Cloud "
      "/MaesterConfig/Output/TestResult/Format /MaesterConfig/TestSettings/Severity "
      "/MaesterConfig/TestSettings/DefaultSeverity /Selection/BuiltIn /Selection/Superseded/MatchedBy "
      "/Taxonomy/Attack/Version /Frameworks/Version /Frameworks/Requirements/Level "
      "/Frameworks/Requirements/Criticality /Frameworks/Requirements/Upstream/Status /Packs/Version /Packs/Risk "
      "/Packs/Status /Packs/ReasonCode /Previous/ExecutedAt /Previous/Results /Previous/History/ExecutedAt "
      "/Blocks/Result /Tests/Result /Tests/Severity /Tests/Duration /Tests/Source /Tests/UserImpact "
      "/Tests/ImplementationCost /Tests/Lifecycle /Tests/Format /Tests/ReasonCode /Tests/Parameters/Name "
      "/Tests/Parameters/Source /Tests/Package/Version /Tests/Benchmark/Version /Tests/Benchmark/Level "
      "/Tests/Benchmark/Criticality /Tests/Benchmark/Upstream/Status /Tests/ResultDetail/TestSkipped "
      "/Tests/ResultDetail/Severity /Containers/Result /Containers/Blocks/Result /Containers/Blocks/Tests/Result "
      "/root/result /suite/result /case/result /declaration/encoding "
      "/Steps/Status /Steps/Reason /Steps/Readiness /Steps/Tests/Result /Steps/Tests/ReasonCode /Steps/Earlier/Status "
      "/Steps/Earlier/ExecutedAt /Steps/Measure/ReadAt /Steps/Measure/ReasonCode /Steps/Sources/Reviewed "
      "/Goals/Status /Previous/LastKnown/Result /Previous/LastKnown/ReasonCode /Previous/LastKnown/ExecutedAt");
  allow(ValueSyntax::Label,
        "/Tests/Tag /Tests/Block /Tests/Suite /Tests/Product /Tests/RelatedProduct /Tests/Feature /Tests/Area "
        "/Tests/ResourceType /Tests/Mitre /Tests/Control /Tests/Service /Tests/License /Tests/Permission "
        "/Tests/Package/Id /Tests/Benchmark/Framework /Tests/Benchmark/Requirement /Tests/Benchmark/Profile "
        "/Blocks/Name /Blocks/Tag /Selection/IncludeTag /Selection/ExcludeTag /MaesterConfig/Selection/Tag "
        "/MaesterConfig/Selection/ExcludeTag /Taxonomy/Products/Key /Taxonomy/Products/Name /Taxonomy/Features/Product "
        "/Taxonomy/Features/Key /Taxonomy/Areas/Key /Taxonomy/ResourceTypes/Key /Taxonomy/Attack/Techniques/Id "
        "/Taxonomy/Attack/Techniques/Tactics /Taxonomy/Attack/Tactics/Id /Frameworks/Key /Frameworks/Requirements/Id "
        "/Packs/Id /Packs/Code /Tests/Parameters/Setting /Tests/SettingsRead /Tests/Step /MaesterConfig/Selection/Step "
        "/Steps/Id /Steps/Product /Steps/Goals /Steps/BlockedBy /Steps/Unconfirmed /Steps/Unlocks /Steps/Requires "
        "/Steps/RequiresOneOf /Steps/RecommendedFirst /Steps/Conflicts /Steps/OnlyWhen /Steps/Measure/Key /Goals/Id "
        "/Goals/Step /Goals/Steps");
  return allow_list;
}

/// A value is Secret if its pointer has one of these keys, at any depth and in any case.
constexpr auto secret_keys = std::to_array<std::string_view>(
    {"Account",      "TenantId",          "TenantName",    "PrimaryDomain",  "TenantLogos",     "MgContext",
     "SystemInfo",   "ConnectionSummary", "InvokeCommand", "GlobalSettings", "AffectedObjects", "Parameters",
     "ResultDetail", "ReasonDetail",      "Reason",        "ErrorRecord",    "Diagnostics",     "StandardOutput",
     "Data",         "message",           "Objects",       "Attachments"});

/// The objects whose keys are test ids.
constexpr auto id_keyed_objects =
    std::to_array<std::string_view>({"/Previous/Results", "/Previous/LastKnown", "/MaesterConfig/TestSettingsHash"});

constexpr std::string_view digest_prefix = "sha256:";
constexpr std::size_t digest_digit_count = 16;

bool is_reveal_enabled = false;

bool has_only_alphanumerics_or(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char character) {
    return is_ascii_letter(character) || is_ascii_digit(character) || punctuation.contains(character);
  });
}

/// Splits `pointer` without allocating, because a file can have a finding in every row.
auto view_tokens(std::string_view pointer) {
  return pointer | std::views::split('/') | std::views::transform([](auto token) { return std::string_view(token); });
}

bool is_index_token(std::string_view token) { return token == "*" || std::ranges::all_of(token, is_ascii_digit); }

bool is_text_digest(std::string_view text) {
  return text.size() == digest_prefix.size() + digest_digit_count && text.starts_with(digest_prefix) &&
         text.find_first_not_of("0123456789abcdef", digest_prefix.size()) == std::string_view::npos;
}

/// One character shorter than a GUID.
constexpr std::size_t max_token_size = 35;

bool has_syntax(std::string_view text, ValueSyntax syntax) {
  switch (syntax) {
    case ValueSyntax::TestId:
      return is_test_or_instance_id(text);
    case ValueSyntax::Token:
      // Dots are allowed only after a leading digit, as in a version or a time, which excludes a domain name.
      return text.size() <= max_token_size && has_only_alphanumerics_or(text, is_ascii_digit(text[0]) ? ".:+-_" : "-_");
    case ValueSyntax::Label:
      // Excludes sign-in names and absolute paths, which a block with -ForEach can have in its name.
      return !text.contains('@') && !text.contains('\\') && !text.starts_with('/') && !text.contains(":/");
  }
  std::unreachable();
}

/// Removes the indexes, and /Tenants and /Partitions, whose items have the members of a result.
std::string remove_indexes(std::string_view pointer) {
  std::string path;
  // The keys of an id-keyed object are its indexes.
  bool is_id_key = false;
  for (const std::string_view token : view_tokens(pointer)) {
    if (std::exchange(is_id_key, false) || is_index_token(token)) continue;
    if (path.empty() && (token == "Tenants" || token == "Partitions")) continue;
    is_id_key = contains(id_keyed_objects, path.append("/").append(token));
  }
  return path;
}

bool is_public_key(std::string_view parent_pointer, std::string_view key) {
  if (is_index_token(key) || is_text_digest(key)) return true;
  const bool is_id_keyed =
      std::ranges::any_of(id_keyed_objects, [&](std::string_view object) { return parent_pointer.ends_with(object); });
  if (is_id_keyed) return classify_value(test_id_pointer, key) == Sensitivity::Public;
  return key.size() <= max_token_size ? has_only_alphanumerics_or(key, "-_$") : has_only_alphanumerics_or(key, "");
}

}  // namespace

Sensitivity classify_value(std::string_view pointer, std::string_view text) {
  if (text.empty()) return Sensitivity::Public;
  if (find_embedded_credential(text)) return Sensitivity::Secret;
  // Fast path: this pointer is classified once per finding.
  if (pointer == test_id_pointer)
    return has_syntax(text, ValueSyntax::TestId) ? Sensitivity::Public : Sensitivity::Private;
  if (find_named_credential(pointer.substr(pointer.rfind('/') + 1), text)) return Sensitivity::Secret;
  static const AllowList allow_list = build_allow_list();
  const auto entry = allow_list.find(remove_indexes(pointer));
  if (entry != allow_list.end() && has_syntax(text, entry->second)) return Sensitivity::Public;
  static const CaseInsensitiveSet secret_key_set(secret_keys.begin(), secret_keys.end());
  const auto is_secret = [](std::string_view token) { return secret_key_set.contains(token); };
  return std::ranges::any_of(view_tokens(pointer), is_secret) ? Sensitivity::Secret : Sensitivity::Private;
}

void set_reveal(bool reveal) { is_reveal_enabled = reveal; }

bool can_show(Sensitivity sensitivity) {
  return sensitivity == Sensitivity::Public || (sensitivity == Sensitivity::Private && is_reveal_enabled);
}

bool can_show(std::string_view pointer, std::string_view text) { return can_show(classify_value(pointer, text)); }

std::string show_or_redact(std::string_view pointer, std::string_view text) {
  return can_show(pointer, text) ? truncate_text(text) : std::string(withheld_text);
}

std::string quote_or_redact(std::string_view pointer, std::string_view text) {
  return can_show(pointer, text) ? '"' + truncate_text(text) + '"' : std::string(withheld_text);
}

std::string format_named(std::string_view noun, std::string_view pointer, std::string_view text) {
  return can_show(pointer, text) ? std::format("{} \"{}\"", noun, truncate_text(text)) : std::string(noun);
}

std::string format_mismatch(std::string_view pointer, std::string_view actual, std::string_view expected) {
  const Sensitivity sensitivity = std::max(classify_value(pointer, actual), classify_value(pointer, expected));
  if (can_show(sensitivity))
    return std::format(R"(found "{}", expected "{}")", truncate_text(actual), truncate_text(expected));
  const auto is_continuation_byte = [](char byte) { return (byte & 0xC0) == 0x80; };
  const auto* const difference = std::ranges::mismatch(actual, expected).in1;
  // If the difference is inside a character, its first byte is already counted.
  const bool is_inside_character = difference != actual.end() && is_continuation_byte(*difference);
  const auto column =
      std::count_if(actual.begin(), difference, std::not_fn(is_continuation_byte)) + (is_inside_character ? 0 : 1);
  return std::format("the values are withheld, and first differ at character {}{}", column,
                     sensitivity == Sensitivity::Private ? " (--reveal shows both)" : "");
}

std::string compute_text_digest(std::string_view text) {
  if (is_text_digest(text)) return std::string(text);
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  SHA256Data(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), digits.data());
  return std::string(digest_prefix).append(digits.data(), digest_digit_count);
}

std::string redact_test_id(std::string_view id) {
  return can_show(test_id_pointer, id) ? std::string(id) : compute_text_digest(id);
}

std::string format_test_id(std::string_view id) {
  return can_show(test_id_pointer, id) ? truncate_text(id) : compute_text_digest(id);
}

std::string digest_private_keys(std::string_view pointer) {
  std::string digested;
  for (std::size_t start = 0; start < pointer.size();) {
    const std::string_view segment = pointer.substr(start, pointer.find('/', start + 1) - start);
    if (is_public_key(digested, segment.substr(1))) {
      digested += segment;
    } else {
      digested.append("/").append(compute_text_digest(split_pointer(segment).front()));
    }
    start += segment.size();
  }
  return digested;
}

std::string redact_pointer(std::string_view pointer) {
  return can_show(Sensitivity::Private) ? std::string(pointer) : digest_private_keys(pointer);
}

std::string format_key(std::string_view parent_pointer, std::string_view key) {
  return can_show(Sensitivity::Private) || is_public_key(parent_pointer, key) ? truncate_text(key)
                                                                              : compute_text_digest(key);
}

}  // namespace conform
