#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/member_values.hpp"
#include "validators/schema/schema.hpp"

namespace conform {

enum class SchemaViolationKind : std::uint8_t {
  InvalidValue,   ///< `leaf_schema` rejects `value`.
  MissingMember,  ///< The object at `pointer` lacks `member`; `actual_key`, if set, is its misspelling.
  MisspelledKey,  ///< The object at `pointer` has the unknown `actual_key`, which is close to `member`.
  DuplicateKey,   ///< The object at `pointer` has `member` more than once.
};

/// A structural error in a value. It holds views into the value, and must not outlive it.
struct SchemaViolation {
  SchemaViolationKind kind;
  std::string pointer;
  /// For InvalidValue, the name of the nearest enclosing member.
  std::string_view member;
  std::string_view actual_key;
  JsonValue value;
  const LeafSchema* leaf_schema = nullptr;
  /// For MisspelledKey, whether the object also has `member`.
  bool has_member = false;
};

/// Validates values against a SchemaNode tree. It caches typo lookups, so reuse one instance for many rows. Not
/// thread-safe.
class SchemaWalker {
 public:
  /// Also finds duplicate keys anywhere in `value`. The result is valid until the next call.
  const std::vector<SchemaViolation>& find_violations(const SchemaNode* schema, JsonValue value);
  /// Also stores the members of `value` in `members`, which saves the caller a second traversal. Every call must pass
  /// the same `schema`, and `members` with the same keys.
  const std::vector<SchemaViolation>& find_violations(const SchemaNode* schema, JsonValue value, MemberValues& members);

 private:
  /// The path from the root, as a linked list on the call stack. An array item has an `index` and no `key`.
  struct PathNode {
    const PathNode* parent;
    std::string_view key;
    std::size_t index = KeyTable::not_found;
  };

  struct RootMember {
    /// Its slot in the MemberValues.
    std::size_t slot;
    /// The member that followed it last time. Rows have their members in the same order, so this saves a hash lookup.
    std::size_t next_index = KeyTable::not_found;
  };

  void visit_value(const SchemaNode* schema, JsonValue value, const PathNode* path);
  void check_leaf(const SchemaNode* schema, JsonValue value, JsonType type, const PathNode* path);
  void add_invalid_value(const SchemaNode& schema, JsonValue value, const PathNode* path);
  void visit_items(const SchemaNode* schema, JsonValue array, const PathNode* path);
  void visit_items_in_parallel(const SchemaNode* schema, simdjson::dom::array items, const PathNode* path);
  /// Calls `find_index(key, value)` for each member, which returns its index in `schema` or KeyTable::not_found.
  void visit_members(const SchemaNode& schema, JsonValue object, const PathNode* path, auto find_index);
  void visit_object(const SchemaNode* schema, JsonValue object, const PathNode* path);
  void check_spelling(const SchemaNode& schema, JsonValue object, std::string_view key, const PathNode* path);
  void check_required_members(const SchemaNode& schema, JsonValue object, const PathNode* path);
  void check_duplicate_keys(JsonValue object, const PathNode* path);
  std::optional<std::string_view> find_intended_key(const SchemaNode& schema, std::string_view key);
  SchemaViolation& add_violation(SchemaViolationKind kind, const PathNode* path, std::string_view member);

  std::vector<SchemaViolation> violations_;
  std::vector<std::size_t> key_hashes_;
  /// One for each member of the root schema, and one that precedes the first member of an object.
  std::vector<RootMember> root_members_;
  std::map<const SchemaNode*, std::map<std::string, std::optional<std::string_view>, std::less<>>> intended_keys_;
};

}  // namespace conform
