#include "validators/json/json_writer.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "validators/findings/log_text.hpp"
#include "validators/support/write_to_string.hpp"

namespace conform {

JsonWriter& JsonWriter::write_key(std::string_view name) {
  begin_value();
  write_string(name);
  buffer_ += layout_ == Layout::OneLine ? ":" : ": ";
  is_after_key_ = true;
  return *this;
}

void JsonWriter::write_value(std::string_view text) {
  begin_value();
  write_string(text);
  end_value();
}

void JsonWriter::write_raw(std::string_view json) {
  begin_value();
  buffer_ += json;
  end_value();
}

void JsonWriter::open_container(char bracket) {
  begin_value();
  buffer_ += bracket;
  ++depth_;
  has_items_ = false;
}

void JsonWriter::close_container(char bracket) {
  --depth_;
  if (has_items_) write_line_break();
  buffer_ += bracket;
  end_value();
}

void JsonWriter::begin_value() {
  if (std::exchange(is_after_key_, false) || depth_ == 0) return;
  if (has_items_) buffer_ += ',';
  write_line_break();
}

void JsonWriter::end_value() {
  has_items_ = true;
  if (depth_ == 0) buffer_ += '\n';
  if (depth_ == 0 || buffer_.size() > 1 << 16) {
    stream_ << buffer_;
    buffer_.clear();
  }
}

void JsonWriter::write_line_break() {
  if (layout_ == Layout::OneLine) return;
  buffer_ += '\n';
  buffer_.append(2 * depth_, ' ');
}

void JsonWriter::write_string(std::string_view text) {
  const auto is_unescaped_ascii = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  const std::size_t start = buffer_.size();
  if (std::ranges::all_of(text, is_unescaped_ascii)) {
    buffer_.append(1, '"').append(text).append(1, '"');
  } else {
    buffer_ += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  if (layout_ == Layout::LogSafe)
    buffer_.replace(start, std::string::npos, escape_for_log(std::string_view(buffer_).substr(start)));
}

std::string to_json_string(const std::function<void(JsonWriter&)>& write, JsonWriter::Layout layout) {
  return write_to_string([&](std::ostream& stream) {
    JsonWriter writer(stream, layout);
    write(writer);
  });
}

std::string to_json_line(const std::function<void(JsonWriter&)>& write) {
  std::string line = to_json_string(write, JsonWriter::Layout::OneLine);
  line.pop_back();
  return line;
}

}  // namespace conform
