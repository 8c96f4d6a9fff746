#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "validators/json/json_value.hpp"

namespace conform::shape_diff {

/// Identifies a test across runs. The id alone does not: two suites can use one id for different tests.
struct TestKey {
  /// The digits of `compute_text_digest` for the case-folded id.
  std::uint64_t id_digest = 0;
  /// Hashes of Title and ScriptBlock, or 0 for no text. They are too short to confirm a guess of the text.
  std::uint16_t title_hash = 0;
  std::uint16_t source_hash = 0;

  /// Returns std::nullopt for a row without an id or a name.
  static std::optional<TestKey> from_row(JsonValue row);
  /// Precondition: `text` has the syntax that `to_string` returns.
  static TestKey parse(std::string_view text);
  std::string to_string() const;

  /// A missing text matches any, because its loss may be what changed.
  bool matches(const TestKey& other) const;
  auto operator<=>(const TestKey&) const = default;
};

/// Like `get_string_member`, without a copy.
std::string_view view_string_member(JsonValue object, std::string_view key);

}  // namespace conform::shape_diff
