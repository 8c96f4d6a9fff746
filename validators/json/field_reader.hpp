#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "validators/json/json_value.hpp"
#include "validators/support/arena.hpp"
#include "validators/support/field.hpp"
#include "validators/support/tribool.hpp"
#include "validators/text/time.hpp"

namespace conform {

/// Parsers clamp integers to these bounds, which no real count or duration approaches, so that sums cannot overflow.
inline constexpr std::int64_t max_integer_magnitude = 1'000'000'000'000;
inline constexpr Ticks max_ticks_magnitude = 1'000'000'000'000'000;

/// A trie of the JSON Pointers within a value that already have a finding.
struct InvalidPaths {
  bool is_invalid = false;
  std::map<std::string, InvalidPaths, std::less<>> children;

  /// Marks `pointer` as invalid. Returns false if it was already marked.
  bool add(std::string_view pointer);
  /// Returns nullptr if nothing at or below `key` is invalid.
  const InvalidPaths* find_child(std::string_view key) const;
};

/// Reads typed fields from a JSON value that may be absent or invalid. A value of the wrong type reads as invalid.
class FieldReader {
 public:
  FieldReader(JsonValue value, const InvalidPaths* invalid_paths, Arena& arena)
      : value_(value),
        invalid_paths_(invalid_paths),
        arena_(&arena),
        presence_(value.is_null() ? Presence::Null : Presence::Set) {
    if (invalid_paths != nullptr && invalid_paths->is_invalid) presence_ = Presence::Invalid;
  }

  Presence get_presence() const { return presence_; }
  bool is_set() const { return presence_ == Presence::Set; }
  bool is_array() const { return is_set() && value_.is_array(); }
  bool is_object() const { return is_set() && value_.is_object(); }
  bool is_string() const { return is_set() && value_.is_string(); }
  /// True if neither the value nor any of its descendants is invalid.
  bool is_valid() const { return invalid_paths_ == nullptr && presence_ != Presence::Invalid; }
  /// Precondition: the value is not absent.
  JsonValue get_value() const { return value_; }
  Arena& get_arena() const { return *arena_; }

  FieldReader operator[](std::string_view key) const { return find_child(key, false); }
  /// Case-insensitive lookup, for the configuration, whose keys keep the user's capitalization.
  FieldReader find_ignore_case(std::string_view key) const { return find_child(key, true); }

  void for_each_member(auto visit) const {
    if (!is_object()) return;
    for (const auto [key, member] : as_object(value_))
      visit(key, FieldReader(member, find_invalid_paths(key), *arena_));
  }

  /// Calls `visit(key, invalid_paths)` for each member that is invalid or has an invalid descendant, including missing
  /// members.
  void for_each_invalid_key(auto visit) const {
    if (invalid_paths_ == nullptr) return;
    for (const auto& [key, invalid_paths] : invalid_paths_->children) visit(key, invalid_paths);
  }

  StringField read_string() const {
    return is_string() ? StringField(arena_->copy_string(as_string(value_))) : StringField(get_fallback_presence());
  }
  /// Like `read_string`, for a string that many rows repeat.
  StringField read_interned_string() const {
    return is_string() ? StringField(intern_string(value_)) : StringField(get_fallback_presence());
  }
  Field<bool> has_text() const {
    return is_string() ? Field(!as_string(value_).empty()) : Field<bool>(get_fallback_presence());
  }
  Field<bool> has_items() const {
    return is_array() ? Field(as_array(value_).size() > 0) : Field<bool>(get_fallback_presence());
  }
  Field<bool> read_boolean() const;
  Field<std::int64_t> read_integer() const;
  Field<Duration> read_duration() const { return parse_string(parse_duration); }
  Field<Instant> read_instant() const { return parse_string(parse_instant); }
  /// Converts the value as a PowerShell condition does. Returns `default_value` if it is absent or null.
  Tribool read_truthiness(bool default_value) const;

  template <class Enum>
  Field<Enum> read_enum() const {
    return parse_string(parse_enum<Enum>);
  }

  /// Reads an object with `read(reader)`.
  template <class ReadFunction>
  auto read_object(ReadFunction read) const -> Field<decltype(read(*this))> {
    if (!is_object()) return get_fallback_presence();
    return read(*this);
  }

  /// Reads each array item with `read(reader)`, even if some items are invalid.
  template <class ReadFunction>
  auto read_items(ReadFunction read) const -> ListField<decltype(read(*this))> {
    using Item = decltype(read(*this));
    if (!is_array()) return get_fallback_presence();
    const std::span<Item> items = arena_->allocate_array<Item>(count_items());
    std::size_t index = 0;
    for (const JsonValue item : as_array(value_)) {
      const InvalidPaths* invalid_paths =
          invalid_paths_ == nullptr ? nullptr : find_invalid_paths(std::to_string(index));
      std::construct_at(&items[index++], read(FieldReader(item, invalid_paths, *arena_)));
    }
    return std::span<const Item>(items);
  }

  /// Like `read_items`, but the entire list is invalid if any descendant is.
  template <class ReadFunction>
  auto read_list(ReadFunction read) const -> ListField<decltype(read(*this))> {
    if (!is_valid()) return Presence::Invalid;
    return read_items(read);
  }

  /// Reads an object as a list of `read(key, reader)`. The entire list is invalid if any descendant is.
  template <class ReadFunction>
  auto read_entries(ReadFunction read) const -> ListField<decltype(read(std::string_view(), *this))> {
    using Item = decltype(read(std::string_view(), *this));
    if (!is_valid()) return Presence::Invalid;
    if (!is_object()) return get_fallback_presence();
    std::size_t count = 0;
    for_each_member([&](std::string_view, const FieldReader&) { ++count; });
    const std::span<Item> items = arena_->allocate_array<Item>(count);
    Item* next_item = items.data();
    for_each_member([&](std::string_view key, const FieldReader& member) {
      std::construct_at(next_item++, read(arena_->copy_string(key), member));
    });
    return std::span<const Item>(items);
  }

  /// Reads an array of strings, or a single string as a list of one item.
  StringListField read_string_list() const {
    const bool is_empty_list = is_array() && is_valid() && as_array(value_).size() == 0;
    return is_empty_list ? StringListField(StringSpan()) : read_non_empty_string_list();
  }

 private:
  FieldReader(Presence presence, Arena& arena) : arena_(&arena), presence_(presence) {}

  /// The presence of a field that cannot be read as the requested type: a set value becomes invalid.
  Presence get_fallback_presence() const { return is_set() ? Presence::Invalid : presence_; }
  FieldReader find_child(std::string_view key, bool ignore_case) const;
  std::size_t count_items() const;
  StringListField read_non_empty_string_list() const;
  const std::string_view& intern_string(JsonValue text) const {
    return arena_->intern_string(PaddedString{as_string(text)});
  }

  const InvalidPaths* find_invalid_paths(std::string_view key) const {
    return invalid_paths_ == nullptr ? nullptr : invalid_paths_->find_child(key);
  }

  template <class T>
  Field<T> parse_string(std::optional<T> (*parse)(std::string_view)) const {
    const std::optional<T> value = is_string() ? parse(as_string(value_)) : std::nullopt;
    return value ? Field<T>(*value) : Field<T>(get_fallback_presence());
  }

  JsonValue value_;
  const InvalidPaths* invalid_paths_ = nullptr;
  Arena* arena_;
  Presence presence_;
};

}  // namespace conform
