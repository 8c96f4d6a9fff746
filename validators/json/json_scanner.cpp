#include "validators/json/json_scanner.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "validators/input/byte_block.hpp"
#include "validators/json/json_document.hpp"

namespace conform {
namespace {

bool is_space(char character) {
  return character == ' ' || character == '\n' || character == '\r' || character == '\t';
}

/// Returns the newline and indentation before `offset`, or an empty string if other text precedes `offset` on its line.
std::string_view get_indentation_before(std::string_view text, std::size_t offset) {
  std::size_t start = offset;
  while (start > 0 && (text[start - 1] == ' ' || text[start - 1] == '\t')) --start;
  return start > 0 && text[start - 1] == '\n' ? text.substr(start - 1, offset - start + 1) : std::string_view();
}

}  // namespace

char JsonScanner::skip_white_space() {
  std::size_t next_offset = offset_;
  while (next_offset < text_.size() && is_space(text_[next_offset])) ++next_offset;
  offset_ = next_offset;
  return offset_ < text_.size() ? text_[offset_] : '\0';
}

void JsonScanner::mark_failed() {
  has_failed_ = true;
  offset_ = text_.size();
}

void JsonScanner::skip_string() {
  for (std::size_t end = offset_; (end = text_.find('"', end + 1)) != std::string_view::npos;) {
    std::size_t backslash_count = 0;
    while (text_[end - 1 - backslash_count] == '\\') ++backslash_count;
    if (backslash_count % 2 == 0) {
      offset_ = end + 1;
      return;
    }
  }
  mark_failed();
}

void JsonScanner::skip_value() {
  const char first_character = peek();
  const auto is_delimiter = [](char character) {
    return character == ',' || character == ']' || character == '}' || is_space(character);
  };
  if (first_character == '"') {
    skip_string();
  } else if (text_.substr(offset_).starts_with("[]")) {
    offset_ += 2;
  } else if (first_character == '{' || first_character == '[') {
    skip_container();
  } else if (first_character == '}' || first_character == ']') {
    mark_failed();
  } else {
    offset_ = std::find_if(text_.begin() + offset_, text_.end(), is_delimiter) - text_.begin();
  }
}

void JsonScanner::skip_container() {
  std::size_t depth = 0;
  bool in_string = false;
  std::uint64_t escape_carry = 0;
  for (std::size_t start = offset_; start < text_.size(); start += ByteBlock::size) {
    const ByteBlock block(text_.substr(start));
    std::uint64_t quote_mask = block.compute_match_mask([](auto bytes) { return bytes == '"'; }) & ~escape_carry;
    // Matches [ \ ] and { | }, which differ only in bit 0x20.
    std::uint64_t structural_mask =
        block.compute_match_mask([](auto bytes) { return (bytes | 0x20) - '{' < 3; }) & ~std::exchange(escape_carry, 0);
    const auto consume_quotes = [&](std::uint64_t bits) {
      in_string = in_string != (__builtin_parityll(quote_mask & bits) != 0);
      quote_mask &= ~bits;
    };
    for (; structural_mask != 0; structural_mask &= structural_mask - 1) {
      const int bit_index = std::countr_zero(structural_mask);
      const std::uint64_t bit = std::uint64_t{1} << bit_index;
      const char character = text_[start + bit_index];
      consume_quotes(bit - 1);
      if (in_string) {
        if (character != '\\') continue;
        quote_mask &= ~(bit << 1);
        structural_mask &= ~(bit << 1);
        escape_carry = bit >> 63;
      } else if (character == '{' || character == '[') {
        ++depth;
      } else if ((character == '}' || character == ']') && --depth == 0) {
        offset_ = start + bit_index + 1;
        return;
      }
    }
    consume_quotes(UINT64_MAX);
  }
  mark_failed();
}

bool JsonScanner::skip_by_indentation() {
  const std::string_view remaining = text_.substr(offset_);
  const std::string_view indentation = get_indentation_before(text_, offset_);
  if (indentation.size() < 2 || !(remaining.starts_with("{\n") || remaining.starts_with("{\r"))) return false;
  for (std::size_t end = 0; (end = remaining.find('}', end + 1)) != std::string_view::npos;) {
    if (remaining.substr(0, end).ends_with(indentation)) {
      offset_ += end + 1;
      return true;
    }
  }
  return false;
}

std::string_view JsonScanner::read_key(std::string& unescaped) {
  if (peek() != '"') {
    mark_failed();
    return {};
  }
  const std::size_t start = offset_;
  skip_string();
  const std::string_view quoted = text_.substr(start, offset_ - start);
  if (!accept(':')) {
    mark_failed();
    return {};
  }
  peek();
  if (!quoted.contains('\\')) return quoted.substr(1, quoted.size() - 2);
  FragmentParser parser;
  std::string_view key;
  if (parser.parse_copy(quoted).get(key) != simdjson::SUCCESS) mark_failed();
  return unescaped = key;
}

}  // namespace conform
