#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/json_value.hpp"
#include "validators/schema/normalize_schema.hpp"
#include "validators/schema/schema_validator.hpp"
#include "validators/text/key_table.hpp"

namespace conform {

/// The keywords that remain in a schema after its member and item schemas are split off. Values repeat across rows, so
/// results are cached: by value, or by type if the keywords constrain only the type.
class LeafSchema {
 public:
  /// A location inside a rejected value, and the keywords that it fails.
  struct NestedViolation {
    std::string pointer;
    /// nullptr if the violation is that the object at `pointer` lacks `missing_member`.
    std::shared_ptr<const LeafSchema> leaf_schema;
    std::string missing_member;
  };

  /// References in `keywords` are resolved against `root_schema`.
  LeafSchema(const nlohmann::json& keywords, NormalizedSchema root_schema);

  bool accepts(JsonValue value, JsonType type) const {
    const CachedResult cached = results_by_type_[get_index(type)].load(std::memory_order_relaxed);
    if (cached != CachedResult::Unknown) return cached == CachedResult::Accepted;
    return (type == JsonType::String && enum_strings_.find(PaddedString{as_string(value)}) != KeyTable::not_found) ||
           validate_and_cache(value, type);
  }
  /// Returns true if `accepts` is already known to be true for every value of `type`.
  bool accepts_every_value(JsonType type) const {
    return results_by_type_[get_index(type)].load(std::memory_order_relaxed) == CachedResult::Accepted;
  }

  /// Returns whether some value of `type` could be valid, based only on `type`, `enum`, `const` and `anyOf`.
  bool can_accept_type(JsonType type) const { return acceptable_types_[get_index(type)]; }
  bool is_enumeration() const;
  /// Returns true only if `other` accepts the same values.
  bool has_same_keywords(const LeafSchema& other) const;
  /// Returns the value of `enum` that equals `text`, ignoring case and surrounding white space.
  std::optional<std::string> find_equivalent_enum_value(std::string_view text) const;
  /// Returns whether the result is the same for all values of `type`.
  bool is_decided_by_type(JsonType type) const { return decided_by_type_[get_index(type)]; }
  /// Returns whether a violation can be nested in the value or in the keywords, so that a description of the top-level
  /// keywords would not identify it.
  bool is_compound() const { return is_compound_; }
  /// Returns the violations inside a rejected `value`. Empty for simple keywords, which describe_expected covers fully.
  std::vector<NestedViolation> find_nested_violations(JsonValue value) const;
  /// Describes the valid values for a message. `actual` selects the closest value of a long enum.
  std::string describe_expected(JsonValue actual) const;
  /// Returns why a value of an acceptable `type` was rejected, as a clause that follows "a string that".
  std::string_view describe_violation(JsonType type) const;

 private:
  enum class CachedResult : std::uint8_t { Unknown, Accepted, Rejected };

  bool validate_and_cache(JsonValue value, JsonType type) const;
  bool run_validator(const nlohmann::json& value) const;

  std::shared_ptr<const nlohmann::json> keywords_;
  NormalizedSchema root_schema_;
  std::array<bool, enum_names<JsonType>.size()> decided_by_type_{}, acceptable_types_{};
  bool is_compound_;
  /// The strings of a short `enum` that no other keyword restricts.
  KeyTable enum_strings_;
  /// Index of this schema's value cache in each thread's list of caches.
  std::size_t cache_index_;
  mutable std::array<std::atomic<CachedResult>, enum_names<JsonType>.size()> results_by_type_{};
  mutable std::once_flag validator_once_, description_once_;
  /// The cached result of describe_expected, unless that depends on the value.
  mutable std::string description_;
  mutable std::optional<SchemaValidator> validator_;
};

}  // namespace conform
