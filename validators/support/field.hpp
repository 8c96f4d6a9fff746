#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace conform {

/// Invalid marks a value that already has a finding. Rules skip it, so that one error produces one finding.
enum class Presence : std::uint8_t { Absent, Null, Set, Invalid };

/// The presence of a document member, without its value.
class FieldState {
 public:
  FieldState() = default;
  FieldState(Presence presence) : presence_(presence) {}

  bool is_absent() const { return presence_ == Presence::Absent; }
  bool is_null() const { return presence_ == Presence::Null; }
  bool is_set() const { return presence_ == Presence::Set; }
  bool is_invalid() const { return presence_ == Presence::Invalid; }
  /// True if set or null, that is, neither absent nor invalid.
  bool is_known() const { return is_set() || is_null(); }
  void mark_invalid() { presence_ = Presence::Invalid; }

 private:
  Presence presence_ = Presence::Absent;
};

template <class T>
class Field : public FieldState {
 public:
  using FieldState::FieldState;
  Field(T value) : FieldState(Presence::Set), value_(value) {}

  const T& operator*() const { return value_; }
  T& operator*() { return value_; }
  const T* operator->() const { return &value_; }
  T* operator->() { return &value_; }
  bool equals(const T& value) const { return is_set() && value_ == value; }
  std::optional<T> to_optional() const { return is_set() ? std::optional(value_) : std::nullopt; }

 private:
  T value_{};
};

/// A 16-byte field that holds a non-owning view. It reads as empty unless it is set.
template <class View>
class ViewField : public FieldState {
 public:
  using FieldState::FieldState;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is stored in size_.
  ViewField(View view)
      : FieldState(Presence::Set), size_(static_cast<std::uint32_t>(view.size())), data_(view.data()) {}

  View operator*() const { return View(data_, size()); }
  std::size_t size() const { return is_set() ? size_ : 0; }
  auto begin() const { return data_; }
  auto end() const { return data_ + size(); }
  const auto& operator[](std::size_t index) const { return data_[index]; }
  bool equals(View view) const { return is_set() && **this == view; }
  bool is_non_empty() const { return size() > 0; }
  /// True if null, or set and empty; false if absent or invalid.
  bool is_null_or_empty() const { return is_known() && size() == 0; }

 private:
  std::uint32_t size_ = 0;
  const View::value_type* data_ = nullptr;
};

using StringField = ViewField<std::string_view>;
template <class T>
using ListField = ViewField<std::span<const T>>;
using StringListField = ListField<std::string_view>;
using StringSpan = std::span<const std::string_view>;

}  // namespace conform
