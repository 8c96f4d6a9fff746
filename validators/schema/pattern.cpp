#include "validators/schema/pattern.hpp"

#include <re2/re2.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

CharacterSet merge_ranges(CharacterSet ranges) {
  std::ranges::sort(ranges);
  CharacterSet set;
  for (const auto& range : ranges) {
    if (set.empty() || range.first > set.back().second + 1) set.push_back(range);
    set.back().second = std::max(set.back().second, range.second);
  }
  return set;
}

CharacterSet compute_complement(const CharacterSet& set) {
  CharacterSet gaps;
  char32_t gap_start = 0;
  for (const auto& [first, last] : set) {
    if (first > gap_start) gaps.emplace_back(gap_start, first - 1);
    gap_start = last + 1;
  }
  if (gap_start <= max_code_point) gaps.emplace_back(gap_start, max_code_point);
  return gaps;
}

CharacterSet make_singleton_set(char32_t code_point) { return {{code_point, code_point}}; }
bool is_singleton(const CharacterSet& set) { return set.size() == 1 && set[0].first == set[0].second; }

CharacterSet make_whitespace_set() {
  CharacterSet set{{9, 13}, {0x2000, 0x200A}};
  for (const char32_t code_point : std::u32string_view(U" \u00A0\u1680\u2028\u2029\u202F\u205F\u3000\uFEFF")) {
    set.emplace_back(code_point, code_point);
  }
  return merge_ranges(set);
}

class RegexParser {
 public:
  explicit RegexParser(std::string_view text) : remaining_(text) {}

  RegexNode parse() {
    RegexNode tree = parse_alternation(0);
    if (!remaining_.empty()) throw_unsupported("an unmatched )");
    return tree;
  }

  /// Returns nothing unless the text starts with `^` and a lookahead.
  std::vector<Pattern::Conjunct> split_leading_lookaheads() {
    std::vector<Pattern::Conjunct> conjuncts;
    if (!consume_prefix("^")) return conjuncts;
    while (remaining_.starts_with("(?=") || remaining_.starts_with("(?!")) {
      const std::string_view group = remaining_;
      remaining_.remove_prefix(3);
      parse_alternation(1);
      if (!consume_prefix(")")) throw_unsupported("an unmatched (");
      conjuncts.emplace_back(std::format("^(?:{}", group.substr(3, group.size() - remaining_.size() - 3)),
                             group[2] == '!');
    }
    if (conjuncts.empty()) return conjuncts;
    conjuncts.emplace_back(std::format("^{}", remaining_));
    if (parse().children.size() > 1) throw_unsupported("a lookahead in only one alternative");
    return conjuncts;
  }

 private:
  [[noreturn]] static void throw_unsupported(const std::string& construct) { throw std::invalid_argument(construct); }

  bool consume_prefix(std::string_view prefix) {
    if (!remaining_.starts_with(prefix)) return false;
    remaining_.remove_prefix(prefix.size());
    return true;
  }

  char32_t read_code_point() {
    if (remaining_.empty()) throw_unsupported("an unterminated character class or escape");
    std::size_t length = 0;
    const char32_t code_point = decode_code_point(remaining_, length);
    remaining_.remove_prefix(length);
    return code_point;
  }

  RegexNode parse_alternation(int depth) {
    if (depth > 100) throw_unsupported("groups nested more than 100 levels deep");
    RegexNode alternation{RegexNodeKind::Alternation};
    do {
      RegexNode& sequence = alternation.children.emplace_back();
      while (!remaining_.empty() && remaining_[0] != '|' && remaining_[0] != ')') {
        sequence.children.push_back(parse_repetition(parse_atom(depth)));
      }
    } while (consume_prefix("|"));
    return alternation;
  }

  /// Returns the minimum and maximum count, or std::nullopt if no quantifier follows. A `{` that does not start a
  /// quantifier is a literal character.
  std::optional<std::pair<int, int>> parse_quantifier() {
    if (consume_prefix("*")) return {{0, RegexNode::unbounded}};
    if (consume_prefix("+")) return {{1, RegexNode::unbounded}};
    if (consume_prefix("?")) return {{0, 1}};
    if (!remaining_.starts_with('{')) return std::nullopt;
    const std::size_t end = remaining_.find_first_not_of("0123456789,", 1);
    if (end == std::string_view::npos || remaining_[end] != '}' || end == 1) return std::nullopt;
    const std::vector<std::string_view> numbers = split(remaining_.substr(1, end - 1), ',');
    if (numbers.size() > 2) return std::nullopt;
    if (numbers[0].empty()) throw_unsupported("the ambiguous quantifier {,n}");
    const auto parse_count = [](std::string_view digits) {
      int value = 1001;
      std::from_chars(digits.data(), digits.data() + digits.size(), value);
      if (value > 1000) throw_unsupported("a repetition count greater than 1000");
      return value;
    };
    const bool is_unbounded = remaining_[end - 1] == ',';
    remaining_.remove_prefix(end + 1);
    return {{parse_count(numbers[0]), is_unbounded ? RegexNode::unbounded : parse_count(numbers.back())}};
  }

  RegexNode parse_repetition(RegexNode child) {
    const auto range = parse_quantifier();
    if (!range) return child;
    consume_prefix("?");
    RegexNode repeat{RegexNodeKind::Repeat, {}, {}, range->first, range->second};
    repeat.children.push_back(std::move(child));
    return repeat;
  }

  RegexNode parse_atom(int depth) {
    if (parse_quantifier()) throw_unsupported("a quantifier with nothing to repeat");
    if (consume_prefix("^")) return {RegexNodeKind::Start};
    if (consume_prefix("$")) return {RegexNodeKind::End};
    if (consume_prefix("\\b")) return {RegexNodeKind::WordBoundary};
    if (consume_prefix("\\B")) return {RegexNodeKind::NonWordBoundary};
    if (consume_prefix("."))
      return {RegexNodeKind::CharacterClass, compute_complement({{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}})};
    if (consume_prefix("[")) return {RegexNodeKind::CharacterClass, parse_character_class()};
    if (consume_prefix("(")) return parse_group(depth);
    return {RegexNodeKind::CharacterClass, parse_character()};
  }

  RegexNode parse_group(int depth) {
    if (consume_prefix("?=") || consume_prefix("?!")) throw_unsupported("a lookahead that does not follow a leading ^");
    if (consume_prefix("?<=") || consume_prefix("?<!")) throw_unsupported("a lookbehind");
    if (consume_prefix("?<")) {
      while (!consume_prefix(">")) read_code_point();
    } else if (!consume_prefix("?:") && consume_prefix("?")) {
      throw_unsupported("a group with inline flags or non-ECMAScript syntax");
    }
    RegexNode inner = parse_alternation(depth + 1);
    if (!consume_prefix(")")) throw_unsupported("an unmatched (");
    return inner;
  }

  CharacterSet parse_character_class() {
    const bool is_negated = consume_prefix("^");
    CharacterSet ranges;
    while (!consume_prefix("]")) {
      CharacterSet element = parse_character();
      if (is_singleton(element) && !remaining_.starts_with("-]") && consume_prefix("-")) {
        const CharacterSet range_end = parse_character();
        if (!is_singleton(range_end) || range_end[0].first < element[0].first) {
          throw_unsupported("a character range that is out of order");
        }
        element[0].second = range_end[0].first;
      }
      ranges.append_range(element);
    }
    return is_negated ? compute_complement(merge_ranges(ranges)) : merge_ranges(ranges);
  }

  char32_t parse_hex_digits(std::size_t length) {
    std::uint32_t value = 0;
    const std::string digits(remaining_.substr(0, length));
    const char* end = digits.data() + digits.size();
    const auto parsed = std::from_chars(digits.data(), end, value, 16);
    if (length > remaining_.size() || parsed.ec != std::errc() || parsed.ptr != end || value > max_code_point) {
      throw_unsupported("a malformed \\x or \\u escape");
    }
    remaining_.remove_prefix(length);
    return value;
  }

  char32_t parse_unicode_escape() {
    const bool has_braces = consume_prefix("{");
    const char32_t code_point = parse_hex_digits(has_braces ? remaining_.find('}') : 4);
    if (has_braces) read_code_point();
    if (code_point < 0xD800 || code_point > 0xDFFF) return code_point;
    const char32_t low_surrogate = code_point < 0xDC00 && consume_prefix("\\u") ? parse_hex_digits(4) : 0;
    if (low_surrogate < 0xDC00 || low_surrogate > 0xDFFF) throw_unsupported("an unpaired surrogate");
    return 0x10000 + ((code_point - 0xD800) << 10) + (low_surrogate - 0xDC00);
  }

  /// Parses the rest of `\p{`: a general category or a script.
  CharacterSet parse_unicode_property() {
    const std::string_view text = remaining_.substr(0, remaining_.find('}'));
    remaining_.remove_prefix(text.size());
    read_code_point();
    const std::vector<std::string_view> parts = split(text, '=');
    const std::string_view name = parts.size() == 2 ? parts[0] : "gc";
    icu::UnicodeSet characters;
    UErrorCode status = U_ILLEGAL_ARGUMENT_ERROR;
    if (!text.empty() && parts.size() <= 2 && !parts.back().empty() &&
        (name == "gc" || name == "General_Category" || name == "sc" || name == "Script")) {
      status = U_ZERO_ERROR;
      characters.applyPropertyAlias(icu::UnicodeString::fromUTF8(std::string(name)),
                                    icu::UnicodeString::fromUTF8(std::string(parts.back())), status);
    }
    if (status > U_ZERO_ERROR) throw_unsupported("a \\p escape that is not a general category or a script");
    CharacterSet set;
    for (std::int32_t i = 0; i < characters.getRangeCount(); ++i) {
      set.emplace_back(static_cast<char32_t>(characters.getRangeStart(i)),
                       static_cast<char32_t>(characters.getRangeEnd(i)));
    }
    return set;
  }

  CharacterSet parse_character() {
    if (!consume_prefix("\\")) return make_singleton_set(read_code_point());
    if (consume_prefix("d")) return {{'0', '9'}};
    if (consume_prefix("D")) return compute_complement({{'0', '9'}});
    if (consume_prefix("w")) return get_word_characters();
    if (consume_prefix("W")) return compute_complement(get_word_characters());
    if (consume_prefix("s")) return make_whitespace_set();
    if (consume_prefix("S")) return compute_complement(make_whitespace_set());
    if (consume_prefix("p{")) return parse_unicode_property();
    if (consume_prefix("P{")) return compute_complement(parse_unicode_property());
    if (consume_prefix("x")) return make_singleton_set(parse_hex_digits(2));
    if (consume_prefix("u")) return make_singleton_set(parse_unicode_escape());
    const auto next_byte_satisfies = [&](int (*predicate)(int)) {
      return !remaining_.empty() && predicate(static_cast<unsigned char>(remaining_[0]));
    };
    if (!next_byte_satisfies(std::isalnum)) return make_singleton_set(read_code_point());
    const auto letter = static_cast<char>(read_code_point());
    if (const std::size_t escape_index = std::string_view("btnvfr").find(letter);
        escape_index != std::string_view::npos) {
      return make_singleton_set(static_cast<char32_t>('\b' + escape_index));
    }
    if (letter == 'c' && next_byte_satisfies(std::isalpha)) return make_singleton_set(read_code_point() % 32);
    if (letter == '0' && !next_byte_satisfies(std::isdigit)) return make_singleton_set(0);
    throw_unsupported(std::format("the {} \\{}", letter == 'k' || letter <= '9' ? "backreference" : "escape", letter));
  }

  std::string_view remaining_;
};

void append_re2_syntax(const RegexNode& regex, std::string& text) {
  switch (regex.kind) {
    case RegexNodeKind::CharacterClass:
      text += regex.characters.empty() ? "[^\\x00-\\x{10FFFF}" : "[";
      for (const auto& [first, last] : regex.characters) {
        text += std::format("\\x{{{:X}}}-\\x{{{:X}}}", std::uint32_t{first}, std::uint32_t{last});
      }
      text += ']';
      break;
    case RegexNodeKind::Sequence:
      for (const RegexNode& child : regex.children) append_re2_syntax(child, text);
      break;
    case RegexNodeKind::Alternation:
    case RegexNodeKind::Repeat:
      for (const RegexNode& child : regex.children) {
        text += &child == regex.children.data() ? "(?:" : "|";
        append_re2_syntax(child, text);
      }
      text += ')';
      if (regex.kind == RegexNodeKind::Alternation) break;
      text += std::format("{{{},{}}}", regex.min_count,
                          regex.max_count == RegexNode::unbounded ? "" : std::to_string(regex.max_count));
      break;
    default:
      text += regex.kind == RegexNodeKind::Start          ? "^"
              : regex.kind == RegexNodeKind::End          ? "$"
              : regex.kind == RegexNodeKind::WordBoundary ? "\\b"
                                                          : "\\B";
  }
}

}  // namespace

const CharacterSet& get_word_characters() {
  static const CharacterSet set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  return set;
}

std::size_t count_code_points(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

const Pattern& Pattern::get_cached(const std::string& text) {
  static std::mutex mutex;
  // Intentionally leaked: destruction would only delay process exit.
  static auto& patterns = *new std::map<std::string, Pattern>;
  const std::scoped_lock lock(mutex);
  return patterns.try_emplace(text, text).first->second;
}

Pattern::Pattern(std::string_view text) : conjuncts_(RegexParser(text).split_leading_lookaheads()) {
  for (const Conjunct& conjunct : conjuncts_) conjunct_patterns_.emplace_back(conjunct.text);
  if (!conjuncts_.empty()) return;
  syntax_tree_ = RegexParser(text).parse();
  // Without this prefix, RE2 matches \B between the bytes of a multi-byte character.
  std::string translated = text.contains("\\B") ? "^(?s:.)*" : "";
  append_re2_syntax(syntax_tree_, translated);
  compiled_ = std::make_shared<RE2>(translated, RE2::Quiet);
  if (compiled_->error_code() == RE2::ErrorPatternTooLarge) {
    throw std::invalid_argument("a compiled size of more than 8 MiB");
  }
  if (!compiled_->ok())
    throw std::invalid_argument("repetition counts that are out of order or whose product exceeds 1000");
}

bool Pattern::is_found_in(std::string_view text) const {
  for (std::size_t i = 0; i < conjuncts_.size(); ++i) {
    if (conjunct_patterns_[i].is_found_in(text) == conjuncts_[i].is_negated) return false;
  }
  return !conjuncts_.empty() || RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), *compiled_);
}

}  // namespace conform
