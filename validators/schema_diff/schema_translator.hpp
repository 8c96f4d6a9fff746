#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "validators/schema_diff/ignored_keywords.hpp"
#include "validators/schema_diff/term_table.hpp"

namespace conform::schema_diff {

/// Translates a normalized schema into terms.
class SchemaTranslator {
 public:
  /// `ignored` is required only for relaxed translations. It can grow between calls.
  SchemaTranslator(const nlohmann::json& document, TermTable& terms, const IgnoredKeywords* ignored = nullptr)
      : document_(document), terms_(terms), ignored_(ignored) {}

  /// These functions throw StepLimitExceeded. translate_relaxed omits the ignored keywords, and translate_remainder
  /// also omits the `delegated` parts of `schema`, which must not have `$ref`.
  Literal translate_exact(const nlohmann::json& schema) { return translate_schema(schema, nullptr); }
  Literal translate_relaxed(const nlohmann::json& schema);
  Literal translate_remainder(const nlohmann::json& schema, const DelegatedParts& delegated);

  /// Returns the cost of the translations since the last call, in the steps of a Solver.
  std::size_t take_step_count() { return std::exchange(step_count_, 0); }

 private:
  struct Translation {
    std::optional<Literal> literal;
    /// Set if the schema refers to itself, directly or indirectly.
    std::optional<Literal> forward_reference;
  };

  void invalidate_relaxed_translations();
  Literal translate_schema(const nlohmann::json& entry, const IgnoredKeywords* ignored);
  Literal translate_keyword(const nlohmann::json& schema, const std::string& name, const IgnoredKeywords* ignored);
  Literal translate_numeric_keyword(const std::string& name, const nlohmann::json& argument);
  Literal translate_object_keyword(const nlohmann::json& schema, const std::string& name,
                                   const IgnoredKeywords* ignored);
  Literals translate_schemas(const nlohmann::json& schemas, const IgnoredKeywords* ignored);
  std::string compute_fingerprint(const nlohmann::json& schema, const IgnoredKeywords* ignored) const;

  const nlohmann::json& document_;
  TermTable& terms_;
  const IgnoredKeywords* ignored_;
  std::map<const nlohmann::json*, Translation> exact_cache_, relaxed_cache_;
  /// For each subschema, the subschemas whose relaxed translations contain its own.
  std::map<const nlohmann::json*, std::vector<const nlohmann::json*>> dependents_;
  /// The subschema whose relaxed translation is in progress, or nullptr.
  const nlohmann::json* current_schema_ = nullptr;
  /// The length of the history of `ignored_` that `relaxed_cache_` reflects.
  std::size_t history_length_ = 0;
  std::size_t step_count_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace conform::schema_diff
