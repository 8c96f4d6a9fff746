#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace conform {

/// Streaming JSON writer that uses PowerShell 7's layout. A document of any size is written without building a tree.
class JsonWriter {
 public:
  enum class Layout : std::uint8_t {
    Indented,
    OneLine,
    /// Indented, with escapes for control characters and CI workflow commands.
    LogSafe,
  };

  explicit JsonWriter(std::ostream& stream, Layout layout = Layout::Indented) : stream_(stream), layout_(layout) {}

  JsonWriter& write_key(std::string_view name);
  void write_value(std::string_view text);
  void write_value(const char* text) { write_value(std::string_view(text)); }
  void write_value(std::nullptr_t) { write_raw("null"); }
  void write_value(bool flag) { write_raw(flag ? "true" : "false"); }
  void write_value(std::integral auto number) { write_raw(std::to_string(number)); }
  template <class T>
  void write_value(const std::optional<T>& optional_value) {
    if (optional_value) {
      write_value(*optional_value);
    } else {
      write_value(nullptr);
    }
  }
  /// Writes `json`, an already serialized value, verbatim.
  void write_raw(std::string_view json);

  template <class T>
  void write_member(std::string_view name, const T& content) {
    write_key(name).write_value(content);
  }

  void write_object(std::invocable auto write_members) {
    open_container('{');
    write_members();
    close_container('}');
  }

  void write_array(std::invocable auto write_items) {
    open_container('[');
    write_items();
    close_container(']');
  }

  void write_values(const auto& range) {
    write_array([&] {
      for (const auto& item : range) write_value(item);
    });
  }

  /// Writes an array with one object per item of `range`; `write_members(item)` writes its members.
  void write_objects(const auto& range, auto write_members) {
    write_array([&] {
      for (const auto& item : range) write_object([&] { write_members(item); });
    });
  }

 private:
  void open_container(char bracket);
  void close_container(char bracket);
  void begin_value();
  /// Flushes the buffer when it is large. After the root value, appends a newline and flushes.
  void end_value();
  void write_line_break();
  void write_string(std::string_view text);

  std::ostream& stream_;
  Layout layout_;
  std::string buffer_;
  std::size_t depth_ = 0;
  bool has_items_ = false;
  bool is_after_key_ = false;
};

/// Returns the output of `write`, with a trailing newline.
std::string to_json_string(const std::function<void(JsonWriter&)>& write,
                           JsonWriter::Layout layout = JsonWriter::Layout::Indented);
/// Returns the output of `write` on one line, without a trailing newline.
std::string to_json_line(const std::function<void(JsonWriter&)>& write);

}  // namespace conform
