#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "validators/json/json_value.hpp"

namespace conform::shape_diff {

/// All that a shape records of a value: its JSON type, whether it is empty, and the format of a string.
enum class ValueKind : std::uint8_t {
  Object,
  EmptyObject,
  Array,
  EmptyArray,
  Text,
  EmptyString,
  Url,
  LowerCase,
  UpperCase,
  Seconds,
  Milliseconds,
  Ticks,
  OtherDuration,
  Timestamp,
  OtherTimestamp,
  Date,
  Integer,
  Fraction,
  Boolean,
  Null,
  /// The member is present, but its value says nothing about the producer.
  Unknown,
  /// An object lacks the member.
  Absent,
};
/// Snapshots store these names.
constexpr auto get_enum_names(ValueKind) {
  return std::to_array<std::string_view>({"object",
                                          "empty-object",
                                          "array",
                                          "empty-array",
                                          "text",
                                          "empty-string",
                                          "url",
                                          "lower-case",
                                          "upper-case",
                                          "duration-seconds",
                                          "duration-milliseconds",
                                          "duration-ticks",
                                          "duration-other",
                                          "timestamp",
                                          "timestamp-other",
                                          "date",
                                          "integer",
                                          "fraction",
                                          "boolean",
                                          "null",
                                          "unknown",
                                          "absent"});
}

struct KindSet {
  std::uint32_t bits = 0;

  constexpr KindSet() = default;
  constexpr KindSet(std::initializer_list<ValueKind> kinds) {
    for (const ValueKind kind : kinds) bits |= 1U << get_index(kind);
  }
  static constexpr KindSet from_bits(std::uint32_t bits) {
    KindSet kinds;
    kinds.bits = bits;
    return kinds;
  }

  constexpr bool empty() const { return bits == 0; }
  constexpr bool contains(ValueKind kind) const { return (bits >> get_index(kind) & 1U) != 0; }
  constexpr bool intersects(KindSet other) const { return (bits & other.bits) != 0; }
  /// Returns true if the set is not empty and has no kind outside `other`.
  constexpr bool has_only(KindSet other) const { return !empty() && (*this - other).empty(); }
  constexpr KindSet operator|(KindSet other) const { return from_bits(bits | other.bits); }
  constexpr KindSet operator&(KindSet other) const { return from_bits(bits & other.bits); }
  constexpr KindSet operator-(KindSet other) const { return from_bits(bits & ~other.bits); }
  constexpr KindSet& operator|=(KindSet other) { return *this = *this | other; }
  bool operator==(const KindSet&) const = default;
};

inline constexpr KindSet object_kinds{ValueKind::Object, ValueKind::EmptyObject};
inline constexpr KindSet array_kinds{ValueKind::Array, ValueKind::EmptyArray};
inline constexpr KindSet number_kinds{ValueKind::Integer, ValueKind::Fraction};
inline constexpr KindSet text_formats{ValueKind::Text,           ValueKind::Url,           ValueKind::LowerCase,
                                      ValueKind::UpperCase,      ValueKind::Seconds,       ValueKind::Milliseconds,
                                      ValueKind::Ticks,          ValueKind::OtherDuration, ValueKind::Timestamp,
                                      ValueKind::OtherTimestamp, ValueKind::Date};
inline constexpr KindSet string_kinds = text_formats | KindSet{ValueKind::EmptyString};
inline constexpr KindSet empty_kinds{ValueKind::Null, ValueKind::EmptyString, ValueKind::EmptyArray,
                                     ValueKind::EmptyObject};
/// The kinds that have a JSON type other than null.
inline constexpr KindSet typed_kinds =
    object_kinds | array_kinds | string_kinds | number_kinds | KindSet{ValueKind::Boolean};
inline constexpr KindSet non_empty_kinds = typed_kinds - empty_kinds;

/// Which formats a string member can have.
enum class TextSyntax : std::uint8_t {
  /// Only a URL is recognized, because free text can resemble any format.
  Free,
  /// Durations, dates and times.
  Formatted,
  /// An enum value in PascalCase.
  Identifier,
};

ValueKind classify_kind(JsonValue value, TextSyntax syntax);

/// Returns the kinds of the values that JSON Schema accepts as `type`.
KindSet get_type_kinds(JsonType type);
/// Returns every kind that has the JSON type of one of `kinds`, except null. All numbers have one type.
KindSet expand_to_types(KindSet kinds);

/// Returns, for example, "a string or an array".
std::string describe_types(KindSet kinds);
/// Returns, for example, "hh:mm:ss" or "null or an empty string".
std::string describe_kinds(KindSet kinds);

}  // namespace conform::shape_diff
