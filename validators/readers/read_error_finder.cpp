#include "validators/readers/read_error_finder.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "generated/input_rules.hpp"
#include "generated/readers_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/required_schema.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

constexpr std::array structure_limits{ParserLimit::CaseCollidingKeys, ParserLimit::EmptyKeys, ParserLimit::ReservedKeys,
                                      ParserLimit::ScriptEndTag};

/// The names of the intrinsic members of a PSObject, which ConvertFrom-Json cannot add as properties.
constexpr auto reserved_keys =
    std::to_array<std::string_view>({"psobject", "psbase", "psadapted", "psextended", "pstypenames"});

bool is_reserved_key(std::string_view key) {
  return key.size() > 2 && (key[1] == 's' || key[1] == 'S') && contains_ignore_case(reserved_keys, key);
}

/// True if an HTML parser ends a script element inside `text`. In JSON, only these three terminators stay unescaped.
bool has_script_end_tag(std::string_view text) {
  for (std::size_t offset = text.find("</"); offset != std::string_view::npos; offset = text.find("</", offset + 2)) {
    const auto rest = strip_prefix_ignore_case(text.substr(offset), "</script");
    if (rest && !rest->empty() && std::string_view(" />").contains(rest->front())) return true;
  }
  return false;
}

}  // namespace

void ReadErrorFinder::check_result(JsonValue envelope, const std::function<JsonValue()>& load_full_result) {
  for (const Profile* profile : profiles_) {
    if (!profile->required_schema) continue;
    schema_reporter_.validate(&profile->required_schema->get_root_node(),
                              profile->required_schema->can_split_rows() ? envelope : load_full_result());
    flush_violations(*profile);
  }
}

void ReadErrorFinder::check_row(JsonValue row, std::size_t row_index) {
  for (const Profile* profile : profiles_) {
    const RequiredSchema* required_schema = profile->required_schema.get();
    if (required_schema == nullptr || required_schema->get_row_node() == nullptr ||
        required_schema->passes_fast_check(walker_, row))
      continue;
    schema_reporter_.validate_row(required_schema->get_row_node(), row, row_index);
    flush_violations(*profile);
  }
}

void ReadErrorFinder::flush_violations(const Profile& profile) {
  for (Finding& violation : violations_.get_items()) {
    // `check` reports these risks; they are not violations of the required schema.
    if (violation.rule == &rule::near_miss || violation.rule == &rule::repeated_key) continue;
    violation.discriminator = profile.name;
    findings_.get_items().push_back(std::move(violation));
  }
  violations_.get_items().clear();
}

bool ReadErrorFinder::has_structure_limits(Profiles profiles) {
  return std::ranges::any_of(profiles, [](const Profile* profile) {
    return profile->max_depth ||
           std::ranges::find_first_of(profile->parser_limits, structure_limits) != profile->parser_limits.end();
  });
}

void ReadErrorFinder::check_structure(JsonValue value, std::size_t depth,
                                      const std::function<std::string()>& get_base_pointer) {
  scan_result_ = {};
  for (const Profile* profile : profiles_) {
    depth_limit_ = std::min(depth_limit_, profile->max_depth.value_or(SIZE_MAX));
    scans_text_ = scans_text_ || profile->has_limit(ParserLimit::ScriptEndTag);
  }
  scan_value(value, depth);
  for (const Profile* profile : profiles_) {
    const auto report_error = [&](const std::string& relative_pointer, const std::string& message) {
      findings_.add(rule::reader_breaks, get_base_pointer() + relative_pointer, message).discriminator = profile->name;
    };
    for (const auto& [limit, violation] : scan_result_.violations) {
      if (profile->has_limit(limit)) report_error(violation.pointer, violation.message);
    }
    if (scan_result_.max_depth > profile->max_depth.value_or(SIZE_MAX))
      report_error(scan_result_.deepest_pointer, std::format("the nesting depth is {}, but the reader's limit is {}",
                                                             scan_result_.max_depth, *profile->max_depth));
  }
}

void ReadErrorFinder::scan_value(JsonValue value, std::size_t depth) {
  const auto scan_child = [&](auto segment, JsonValue child) {
    const bool is_container = child.is_object() || child.is_array();
    if (!is_container && !(scans_text_ && child.is_string())) return;
    path_.emplace_back(segment);
    if (is_container) {
      scan_value(child, depth + 1);
    } else {
      scan_text(as_string(child));
    }
    path_.pop_back();
  };
  if (depth + 1 > std::max(depth_limit_, scan_result_.max_depth)) {
    scan_result_.max_depth = depth + 1;
    scan_result_.deepest_pointer = format_current_pointer();
  }
  if (value.is_object()) {
    scan_keys(value);
    for (const auto [key, member] : as_object(value)) scan_child(key, member);
  } else if (value.is_array()) {
    std::size_t index = 0;
    for (const JsonValue item : as_array(value)) scan_child(index++, item);
  }
}

void ReadErrorFinder::scan_keys(JsonValue object) {
  hashed_keys_.clear();
  for (const auto [key, member] : as_object(object)) {
    if (key.empty()) add_violation(ParserLimit::EmptyKeys, "an object has an empty key");
    if (is_reserved_key(key))
      add_violation(ParserLimit::ReservedKeys, std::format("an object has the key {}, which PowerShell reserves", key));
    if (scans_text_) scan_text(key);
    hashed_keys_.emplace_back(hash_ignore_case(key), key);
  }
  if (scan_result_.violations.contains(ParserLimit::CaseCollidingKeys)) return;
  std::ranges::sort(hashed_keys_);
  const auto is_collision = [](const auto& left, const auto& right) {
    return left.first == right.first && left.second != right.second && equals_ignore_case(left.second, right.second);
  };
  if (std::ranges::adjacent_find(hashed_keys_, is_collision) != hashed_keys_.end())
    add_violation(ParserLimit::CaseCollidingKeys, "an object has keys that differ only in case");
}

void ReadErrorFinder::scan_text(std::string_view text) {
  if (!has_script_end_tag(text)) return;
  std::string_view member;
  for (const auto& segment : path_) {
    if (const auto* key = std::get_if<std::string_view>(&segment)) member = *key;
  }
  add_violation(ParserLimit::ScriptEndTag,
                std::format("{} contains </script>, which ends the script element that embeds the result",
                            member.empty() ? "a key" : format_key("", member)));
}

void ReadErrorFinder::add_violation(ParserLimit limit, std::string message) {
  if (!scan_result_.violations.contains(limit))
    scan_result_.violations[limit] = {format_current_pointer(), std::move(message)};
}

std::string ReadErrorFinder::format_current_pointer() const {
  std::string pointer;
  for (const auto& segment : path_) {
    const auto* key = std::get_if<std::string_view>(&segment);
    pointer += key != nullptr ? to_pointer_segment(*key) : std::format("/{}", std::get<std::size_t>(segment));
  }
  return pointer;
}

}  // namespace conform::readers
