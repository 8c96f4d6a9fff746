#include "validators/rules/common/credentials.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "validators/json/credential.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Top-level members that are checked separately, or that are large and hold no data from the user or a service.
constexpr auto unscanned_members = std::to_array<std::string_view>(
    {"Tenants", "Taxonomy", "Frameworks", "Blocks", "Previous", "Steps", "Goals", "TenantLogos"});
/// TestSettings repeats these members for every row.
constexpr auto repeated_row_members = std::to_array<std::string_view>({"Id", "Title", "Severity", "DefaultSeverity"});

constexpr std::string_view credential_advice =
    "anyone who can read the file can use it. Revoke it, and remove it from the file";

struct CredentialLocation {
  std::string pointer;
  CredentialKind kind;
  /// Used only to recognize a repeated credential.
  std::string value;
};

/// Collects the first `max_count` distinct strings that are or contain a credential.
class CredentialScanner {
 public:
  CredentialScanner(std::size_t max_count, StringSpan ignored_keys)
      : max_count_(max_count), ignored_keys_(ignored_keys) {}

  void scan_member(std::string_view key, JsonValue value) { scan_child(key, key, value); }
  /// Scans item `index` of the top-level array `key`.
  void scan_item(std::string_view key, std::size_t index, JsonValue value) {
    path_.emplace_back(key);
    scan_child(index, key, value);
    path_.pop_back();
  }
  const std::vector<CredentialLocation>& get_locations() const { return locations_; }

 private:
  using PathSegment = std::variant<std::string_view, std::size_t>;

  /// `name` is the key or parameter name under which `value` is stored.
  void scan_child(PathSegment segment, std::string_view name, JsonValue value) {
    if (locations_.size() == max_count_) return;
    path_.push_back(segment);
    if (value.is_string()) {
      scan_string(name, as_string(value));
    } else if (value.is_object()) {
      scan_object(value);
    } else if (value.is_array()) {
      std::size_t index = 0;
      for (const JsonValue item : as_array(value)) scan_child(index++, name, item);
    }
    path_.pop_back();
  }

  void scan_object(JsonValue object) {
    // A parameter is {Name, Value}, and an HTTP header is {Key, Value}.
    std::string_view pair_name;
    for (const auto [key, member] : as_object(object)) {
      if (!member.is_string() && !member.is_object() && !member.is_array() && key != "Value") continue;
      if ((key == "Name" || key == "Key") && member.is_string()) pair_name = as_string(member);
      if (!contains(ignored_keys_, key)) scan_child(key, key == "Value" ? std::exchange(pair_name, {}) : key, member);
    }
  }

  void scan_string(std::string_view name, std::string_view text) {
    std::optional<CredentialKind> kind = name == "InvokeCommand" ? find_credential_argument(text) : std::nullopt;
    if (!kind) kind = find_embedded_credential(text);
    // The limit keeps the scan linear, because each item of an array has the array's name.
    constexpr std::size_t max_name_size = 128;
    if (!kind && name.size() <= max_name_size) kind = find_named_credential(name, text);
    if (kind && !std::ranges::contains(locations_, text, &CredentialLocation::value))
      locations_.push_back({build_pointer(), *kind, std::string(text)});
  }

  std::string build_pointer() const {
    std::string pointer;
    for (const PathSegment& segment : path_) {
      const auto* key = std::get_if<std::string_view>(&segment);
      pointer += key != nullptr ? to_pointer_segment(*key) : '/' + std::to_string(std::get<std::size_t>(segment));
    }
    return pointer;
  }

  std::size_t max_count_;
  StringSpan ignored_keys_;
  std::vector<PathSegment> path_;
  std::vector<CredentialLocation> locations_;
};

/// Returns true if the TargetObject of an error, which can be a request or its body, has a key with a credential name.
bool has_credential_in_error_target(JsonValue row) {
  const auto has_credential_key = [](this const auto& self, JsonValue value) -> bool {
    if (!value.is_object()) return false;
    bool is_found = false;
    for (const auto [key, member] : as_object(value)) is_found = is_found || is_credential_name(key) || self(member);
    return is_found;
  };
  return std::ranges::any_of(get_array_items(row, "/ErrorRecord"), [&](JsonValue error) {
    const std::optional<JsonValue> target = find_member(error, "TargetObject");
    return target && has_credential_key(*target);
  });
}

/// A prefilter that avoids visiting every value of every row.
bool may_contain_credential(const Row& row, JsonValue value, std::string_view json_text) {
  const auto has_credential_name = [](const Parameter& parameter) { return is_credential_name(*parameter.name); };
  return find_embedded_credential(json_text) || std::ranges::any_of(row.parameters, has_credential_name) ||
         (row.has_error_record.equals(true) && has_credential_in_error_target(value));
}

std::string format_credential_path(const CredentialLocation& location) {
  return truncate_text(to_dotted_path(redact_pointer(location.pointer)));
}

/// Calls `scan_member(scanner, key, value)` for the top-level members, and reports what the scanner has found.
void check_top_level_members(JsonValue root, Findings& findings, auto scan_member) {
  if (!root.is_object()) return;
  constexpr std::size_t max_reported_count = 100;
  CredentialScanner scanner(max_reported_count, repeated_row_members);
  for (const auto [key, member] : as_object(root)) {
    if (!contains(unscanned_members, key)) scan_member(scanner, key, member);
  }
  for (const CredentialLocation& location : scanner.get_locations()) {
    FindingReporter(findings).report(rule::credential, location.pointer.substr(1), "{} contains {}; {}",
                                     format_credential_path(location), get_name(location.kind), credential_advice);
  }
}

}  // namespace

void check_credentials(JsonValue root, Findings& findings) {
  check_top_level_members(root, findings, std::mem_fn(&CredentialScanner::scan_member));
}

void check_credentials(const JsonDocument& document, Findings& findings) {
  FragmentParser parser;
  const auto scan_with_rows = [&](CredentialScanner& scanner, std::string_view key, JsonValue member) {
    scanner.scan_member(key, member);
    const RowArray* row_array = document.find_row_array("", key);
    for (std::size_t i = 0; row_array != nullptr && i < row_array->rows.size(); ++i)
      scanner.scan_item(key, i, document.parse_row(parser, row_array->rows[i]));
  };
  check_top_level_members(document.get_root(), findings, scan_with_rows);
}

void check_row_credentials(const Row& row, JsonValue value, std::string_view json_text,
                           const FindingReporter& reporter) {
  if (!value.is_object() || !may_contain_credential(row, value, json_text)) return;
  CredentialScanner scanner(1, {});
  for (const auto [key, member] : as_object(value)) scanner.scan_member(key, member);
  for (const CredentialLocation& location : scanner.get_locations()) {
    reporter.report(rule::credential, location.pointer.substr(1), "has {} in {}; {}", get_name(location.kind),
                    format_credential_path(location), credential_advice);
  }
}

}  // namespace conform
