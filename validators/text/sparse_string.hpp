#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace conform {

/// A string that is usually empty, and then takes only the space of a pointer.
class SparseString {
 public:
  SparseString() = default;
  SparseString(const SparseString& other) { *this = other.get(); }
  SparseString(SparseString&&) = default;
  ~SparseString() = default;

  SparseString& operator=(std::string_view text) {
    text_ = text.empty() ? nullptr : std::make_unique<const std::string>(text);
    return *this;
  }
  SparseString& operator=(const SparseString& other) {
    if (this != &other) *this = other.get();
    return *this;
  }
  SparseString& operator=(SparseString&&) = default;

  bool empty() const { return text_ == nullptr; }
  std::string_view get() const { return text_ ? std::string_view(*text_) : std::string_view(); }

 private:
  std::unique_ptr<const std::string> text_;
};

}  // namespace conform
