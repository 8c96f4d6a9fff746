#include "validators/shape_diff/test_key.hpp"

#include <charconv>
#include <format>
#include <limits>
#include <memory>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform::shape_diff {
namespace {

/// Ignores white space, because line endings differ between the checkouts of one test. Snapshots store the hash.
std::uint16_t compute_short_hash(std::string_view text) {
  std::string visible(text);
  std::erase_if(visible, [](unsigned char character) { return character <= ' '; });
  if (visible.empty()) return 0;
  return static_cast<std::uint16_t>(compute_stable_hash(visible) % std::numeric_limits<std::uint16_t>::max() + 1);
}

/// Parses the hexadecimal digits of `text`, which follow the colon in a digest.
template <class Hash>
Hash parse_hash(std::string_view text) {
  const std::string_view digits = text.substr(text.find(':') + 1);
  Hash hash = 0;
  std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), hash, 16);
  return hash;
}

}  // namespace

std::string_view view_string_member(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> member = find_member(object, key);
  return member && member->is_string() ? as_string(*member) : "";
}

std::optional<TestKey> TestKey::from_row(JsonValue row) {
  std::string_view id = view_string_member(row, "Id");
  // Maester 1.0 has no Id. Later versions take it from the start of Name.
  if (id.empty()) {
    const std::string_view name = view_string_member(row, "Name");
    id = trim(name.substr(0, name.find(':')));
  }
  if (id.empty()) return std::nullopt;
  return TestKey{parse_hash<std::uint64_t>(compute_text_digest(fold_case(id))),
                 compute_short_hash(view_string_member(row, "Title")),
                 compute_short_hash(view_string_member(row, "ScriptBlock"))};
}

TestKey TestKey::parse(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '-');
  return {parse_hash<std::uint64_t>(parts.at(0)), parse_hash<std::uint16_t>(parts.at(1)),
          parse_hash<std::uint16_t>(parts.at(2))};
}

std::string TestKey::to_string() const {
  return std::format("sha256:{:016x}-{:04x}-{:04x}", id_digest, title_hash, source_hash);
}

bool TestKey::matches(const TestKey& other) const {
  const auto are_compatible = [](std::uint16_t first, std::uint16_t second) {
    return first == second || first == 0 || second == 0;
  };
  return id_digest == other.id_digest && are_compatible(title_hash, other.title_hash) &&
         are_compatible(source_hash, other.source_hash);
}

}  // namespace conform::shape_diff
