#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "validators/support/enum.hpp"

namespace conform {

enum class Severity : std::uint8_t { Error, Warning, Note };
constexpr auto get_enum_names(Severity) { return std::to_array<std::string_view>({"error", "warning", "note"}); }

enum class RuleKind : std::uint8_t {
  Rule,
  Deviation,       ///< Maester differs from the specification; fails only with --pedantic.
  CannotValidate,  ///< The input could not be validated.
  Law,             ///< A property of a producer's behavior, not of one file.
};
constexpr auto get_enum_names(RuleKind) {
  return std::to_array<std::string_view>({"rule", "departure", "refusal", "law"});
}

/// An entry of schemas/rules/NAME.json. Code refers to it through generated/NAME_rules.hpp.
struct Rule {
  std::string_view id;
  Severity severity;
  RuleKind kind;
  std::string_view group;
  std::string_view source;
  std::string_view explanation;
  /// The values that a deviation tolerates, if it is restricted to a list.
  std::span<const std::string_view> tolerated_values;
  /// The first schema version that the rule applies to, such as "2.1"; empty for every version.
  std::string_view since;
};

std::span<const Rule* const> get_all_rules();

inline const Rule* find_rule(std::string_view id) {
  for (const Rule* rule : get_all_rules()) {
    if (rule->id == id) return rule;
  }
  return nullptr;
}

}  // namespace conform
