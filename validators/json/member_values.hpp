#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "validators/json/json_value.hpp"
#include "validators/text/key_table.hpp"

namespace conform {

/// The values of an object's members, each in the slot that is the index of its key in a fixed list. One traversal of
/// the object fills all slots, and the last value of a duplicate key remains.
class MemberValues {
 public:
  /// The slot of every key that is not in the list.
  static constexpr std::size_t discarded_slot = 63;

  /// `keys` must outlive this object, and have at most `discarded_slot` keys.
  explicit MemberValues(const KeyTable& keys) : keys_(&keys) {}

  std::size_t find_slot(std::string_view key) const { return std::min(keys_->find(key), discarded_slot); }
  bool has_value(std::size_t slot) const { return (occupied_slots_ >> slot & 1) != 0; }
  /// Precondition: `has_value(slot)`.
  JsonValue operator[](std::size_t slot) const { return values_[slot]; }

  void clear() { occupied_slots_ = 0; }
  void set_value(std::size_t slot, JsonValue value) {
    values_[slot] = value;
    occupied_slots_ |= std::uint64_t{1} << slot;
  }

 private:
  const KeyTable* keys_;
  std::uint64_t occupied_slots_ = 0;
  std::array<JsonValue, discarded_slot + 1> values_;
};

}  // namespace conform
