#include "validators/schema/uri.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace conform {
namespace {

/// Returns the length of the scheme including its colon, or 0 if `uri` has no scheme.
std::size_t get_scheme_length(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/?");
  return end != std::string_view::npos && uri[end] == ':' ? end + 1 : 0;
}

}  // namespace

std::string resolve_uri(std::string_view base, std::string_view reference) {
  if (reference.empty()) return std::string(base);
  if (get_scheme_length(reference) > 0) return std::string(reference);
  base = base.substr(0, base.find('?'));
  const std::size_t scheme_length = get_scheme_length(base);
  if (reference.starts_with('?')) return std::string(base).append(reference);
  if (reference.starts_with("//")) return std::string(base.substr(0, scheme_length)).append(reference);
  const bool has_host = base.substr(scheme_length).starts_with("//");
  const std::size_t path_start = has_host ? std::min(base.find('/', scheme_length + 2), base.size()) : scheme_length;
  const std::filesystem::path path = has_host && path_start == base.size() ? "/" : base.substr(path_start);
  return std::string(base.substr(0, path_start)) + (path.parent_path() / reference).lexically_normal().generic_string();
}

std::string decode_percent_escapes(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = 0;
    const char* digits = text.data() + i + 1;
    const bool is_escape =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

}  // namespace conform
