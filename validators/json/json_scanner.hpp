#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace conform {

/// Scans JSON text by its brackets and quotation marks only. It finds offsets and does not validate: the parser still
/// reads every byte. On malformed text it moves to the end and `has_failed` returns true.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : text_(text) {}

  /// Skips white space and returns the next character, or NUL at the end.
  char peek() { return offset_ < text_.size() && text_[offset_] > ' ' ? text_[offset_] : skip_white_space(); }
  std::size_t get_offset() const { return offset_; }
  void seek(std::size_t offset) { offset_ = offset; }
  bool has_failed() const { return has_failed_; }

  void skip_value();
  /// Skips an object by searching for the closing brace with the same indentation as the opening one. This is a
  /// heuristic, which only parsing the skipped text confirms. Returns false without advancing if the text is not
  /// indented that way.
  bool skip_by_indentation();

  /// Must be called at an object. Calls `visit(key)` at each member's value, which `visit` must skip.
  void for_each_member(auto visit) {
    for_each_element('}', [&] {
      std::string unescaped;
      const std::string_view key = read_key(unescaped);
      if (!has_failed_) visit(key);
    });
  }

  /// Must be called at an array. Calls `visit()` at each item, which `visit` must skip.
  void for_each_item(auto visit) { for_each_element(']', visit); }

 private:
  void for_each_element(char closing_bracket, auto visit) {
    ++offset_;
    if (accept(closing_bracket)) return;
    do {
      peek();
      visit();
    } while (accept(','));
    if (!accept(closing_bracket)) mark_failed();
  }

  bool accept(char character) {
    if (peek() != character) return false;
    ++offset_;
    return true;
  }
  /// Returns the next character, as `peek` does.
  char skip_white_space();
  void mark_failed();
  void skip_string();
  void skip_container();
  /// If the key contains escapes, the returned view points into `unescaped`.
  std::string_view read_key(std::string& unescaped);

  std::string_view text_;
  std::size_t offset_ = 0;
  bool has_failed_ = false;
};

}  // namespace conform
