#include "validators/json/field_reader.hpp"

#include <algorithm>
#include <utility>

#include "validators/json/json_pointer.hpp"
#include "validators/text/strings.hpp"

namespace conform {

bool InvalidPaths::add(std::string_view pointer) {
  InvalidPaths* node = this;
  for_each_pointer_token(pointer, [&](std::string_view token) { node = &node->children[std::string(token)]; });
  return !std::exchange(node->is_invalid, true);
}

const InvalidPaths* InvalidPaths::find_child(std::string_view key) const {
  if (children.size() == 1) return equals_fast(children.begin()->first, key) ? &children.begin()->second : nullptr;
  const auto child = children.find(key);
  return child == children.end() ? nullptr : &child->second;
}

FieldReader FieldReader::find_child(std::string_view key, bool ignore_case) const {
  if (!is_object()) return {presence_ == Presence::Null ? Presence::Absent : get_fallback_presence(), *arena_};
  for (const auto [name, member] : as_object(value_)) {
    if (equals_fast(name, key) || (ignore_case && equals_ignore_case(name, key))) {
      return {member, find_invalid_paths(name), *arena_};
    }
  }
  return {find_invalid_paths(key) == nullptr ? Presence::Absent : Presence::Invalid, *arena_};
}

std::size_t FieldReader::count_items() const {
  // simdjson's array size saturates at this value.
  constexpr std::size_t max_reported_size = 0xFFFFFF;
  const simdjson::dom::array items = as_array(value_);
  if (items.size() < max_reported_size) return items.size();
  std::size_t count = 0;
  for (auto item = items.begin(); item != items.end(); ++item) ++count;
  return count;
}

Field<bool> FieldReader::read_boolean() const {
  if (!is_set() || !value_.is_bool()) return get_fallback_presence();
  return value_.get_bool().value_unsafe();
}

Field<std::int64_t> FieldReader::read_integer() const {
  if (!is_set() || get_json_type(value_) != JsonType::Integer) return get_fallback_presence();
  constexpr auto max_magnitude = static_cast<double>(max_integer_magnitude);
  return static_cast<std::int64_t>(std::clamp(value_.get_double().value_unsafe(), -max_magnitude, max_magnitude));
}

Tribool FieldReader::read_truthiness(bool default_value) const {
  if (presence_ == Presence::Invalid) return Tribool::Unknown;
  if (!is_set()) return to_tribool(default_value);
  if (value_.is_bool()) return to_tribool(*read_boolean());
  if (value_.is_string()) return to_tribool(*has_text());
  return value_.is_number() ? to_tribool(value_.get_double().value_unsafe() != 0) : Tribool::Unknown;
}

StringListField FieldReader::read_non_empty_string_list() const {
  const auto make_single_item_list = [&](JsonValue text) { return StringSpan(&intern_string(text), 1); };
  if (is_string()) return make_single_item_list(value_);
  if (is_array() && is_valid() && as_array(value_).size() == 1) {
    if (const JsonValue item = *as_array(value_).begin(); item.is_string()) return make_single_item_list(item);
  }
  bool all_strings = true;
  const StringListField items = read_list([&](const FieldReader& item) {
    all_strings = all_strings && item.is_string();
    return *item.read_interned_string();
  });
  return all_strings ? items : Presence::Invalid;
}

}  // namespace conform
