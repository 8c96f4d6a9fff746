#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

#include "validators/text/short_string.hpp"

// To use these functions, an enum declares `get_enum_names(Enum)`, which returns its enumerators' names in order.
namespace conform {

template <class Enum>
inline constexpr auto enum_names = get_enum_names(Enum{});

template <class Enum>
constexpr std::size_t get_index(Enum value) {
  return static_cast<std::size_t>(value);
}

template <class Enum>
constexpr std::string_view get_name(Enum value) {
  return enum_names<Enum>[get_index(value)];
}

template <class Enum>
constexpr auto get_enum_values() {
  std::array<Enum, enum_names<Enum>.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

template <class Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
  for (std::size_t i = 0; i < enum_names<Enum>.size(); ++i) {
    const std::string_view candidate = enum_names<Enum>[i];
    if (std::is_constant_evaluated() ? candidate == name : equals_fast(candidate, name)) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace conform
