#include "validators/schema/leaf_schema.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <format>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/json/json_tree.hpp"
#include "validators/schema/failed_keyword_finder.hpp"
#include "validators/support/arena.hpp"
#include "validators/text/key_table.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;

/// One thread's validation results for the strings and small values that one LeafSchema has checked.
struct ValueCache {
  static constexpr std::size_t max_entries = 4096;
  static constexpr std::size_t max_key_length = 128;

  struct KeyEqual {
    bool operator()(std::string_view a, std::string_view b) const { return equals_fast(a, b); }
  };
  struct KeyHash {
    std::size_t operator()(std::string_view text) const {
      return text.size() <= 16 ? compute_key_hash(StringEnds(text)) : hash_ignore_case(text);
    }
  };

  Arena key_storage;
  tsl::robin_map<std::string_view, bool, KeyHash, KeyEqual> strings, non_strings;
};

ValueCache& get_value_cache(std::size_t cache_index) {
  thread_local std::vector<std::unique_ptr<ValueCache>> caches;
  if (cache_index >= caches.size()) caches.resize(cache_index + 1);
  if (!caches[cache_index]) caches[cache_index] = std::make_unique<ValueCache>();
  return *caches[cache_index];
}

/// Returns whether `keywords` gives the same result for all values of `type`.
bool depends_only_on_type(const Json& keywords, JsonType type) {
  if (!keywords.is_object() || type == JsonType::Null) return true;
  const bool is_number = type == JsonType::Integer || type == JsonType::Number;
  for (const auto& [name, argument] : keywords.get_ref<const Json::object_t&>()) {
    const std::string_view keyword = name;
    const auto branch_depends_only_on_type = [&](const Json& branch) { return depends_only_on_type(branch, type); };
    const bool ignores_value = keyword == "type" || keyword == "description" || keyword == "examples" ||
                               (keyword == "anyOf" && std::ranges::all_of(argument, branch_depends_only_on_type)) ||
                               (keyword == "items" && type != JsonType::Array) ||
                               (keyword == "minimum" && !is_number) ||
                               (keyword == "pattern" && type != JsonType::String);
    if (!ignores_value) return false;
  }
  return true;
}

bool has_only_keywords(const Json& keywords, std::initializer_list<std::string_view> names) {
  return keywords.is_object() && std::ranges::all_of(keywords.get_ref<const Json::object_t&>(),
                                                     [&](const auto& entry) { return contains(names, entry.first); });
}

/// Returns whether `keywords` gives the same result for all arrays of one size.
bool depends_only_on_array_size(const Json& keywords) {
  return has_only_keywords(keywords, {"type", "minItems", "maxItems"});
}

/// Integer and Number count as one type, so that 1.5 against an enum of integers is a wrong value, not a wrong type.
bool has_type(const Json& value, JsonType type) {
  const auto widen_integer = [](JsonType exact) { return exact == JsonType::Integer ? JsonType::Number : exact; };
  return widen_integer(get_tree_type(value)) == widen_integer(type);
}

bool has_compound_keyword(const Json& keywords) {
  const auto is_reference = [](const Json& branch) { return branch.contains("$ref"); };
  for (const char* keyword :
       {"allOf", "oneOf", "if", "dependencies", "patternProperties", "items", "minContains", "maxContains"}) {
    if (keywords.contains(keyword)) return true;
  }
  return keywords.contains("anyOf") && std::ranges::any_of(keywords["anyOf"], is_reference);
}

bool keywords_allow_type(const Json& keywords, JsonType type) {
  if (!keywords.is_object() || keywords.contains("$ref")) return true;
  const auto is_absent_or_any = [&](const char* keyword, auto predicate) {
    const auto argument = keywords.find(keyword);
    return argument == keywords.end() || std::ranges::any_of(*argument, predicate);
  };
  const auto matches_type = [&](const Json& name) {
    const std::string_view text = name.get_ref<const std::string&>();
    return text == get_name(type) || (text == "number" && type == JsonType::Integer);
  };
  return is_absent_or_any("type", matches_type) &&
         is_absent_or_any("enum", [&](const Json& value) { return has_type(value, type); }) &&
         is_absent_or_any("anyOf", [&](const Json& branch) { return keywords_allow_type(branch, type); }) &&
         (!keywords.contains("const") || has_type(keywords["const"], type));
}

/// Returns whether `keywords` or one of its `anyOf` branches has `keyword`.
bool has_keyword(const Json& keywords, const char* keyword) {
  const auto branch_has_keyword = [&](const Json& branch) { return has_keyword(branch, keyword); };
  return keywords.contains(keyword) ||
         (keywords.contains("anyOf") && std::ranges::any_of(keywords["anyOf"], branch_has_keyword));
}

std::string join_json_values(const Json& values, std::string_view conjunction) {
  std::vector<std::string> texts;
  for (const Json& value : values) texts.push_back(value.dump());
  return format_list(texts, conjunction);
}

/// Returns no strings for a large enum, which would be slow to search for each finding.
std::vector<std::string_view> get_enum_strings(const Json& values) {
  constexpr std::size_t max_searched_values = 200;
  std::vector<std::string_view> strings;
  for (std::size_t i = 0; values.size() <= max_searched_values && i < values.size(); ++i) {
    if (values[i].is_string()) strings.emplace_back(values[i].get_ref<const std::string&>());
  }
  return strings;
}

constexpr std::size_t max_listed_enum_values = 8;

/// Returns whether `describe_keywords` may name the enum value that is closest to the actual string.
bool has_long_enum(const Json& keywords) {
  return (keywords.contains("enum") && keywords["enum"].size() > max_listed_enum_values) ||
         (keywords.contains("anyOf") && std::ranges::any_of(keywords["anyOf"], has_long_enum));
}

std::string describe_enum_values(const Json& values, JsonValue actual) {
  if (values.size() <= max_listed_enum_values) return join_json_values(values, "or");
  const auto closest_match =
      actual.is_string() ? find_closest_match(as_string(actual), get_enum_strings(values)) : std::nullopt;
  return closest_match ? std::format("\"{}\"", *closest_match)
                       : std::format("one of {} values, such as {}", values.size(), values[0].dump());
}

std::string describe_keywords(const Json& keywords, JsonValue actual, const NormalizedSchema& root_schema) {
  if (!keywords.is_object()) return keywords == true ? "a value" : "no value at this location";
  if (keywords.contains("$ref")) {
    return std::format("a value that #{} allows",
                       root_schema.get_source_pointer(get_reference_target(keywords, *root_schema.document).pointer));
  }
  if (keywords.contains("enum") && keywords["enum"].empty()) return "no value at this location";
  if (keywords.contains("const")) return keywords["const"].dump();
  if (keywords.contains("enum")) return describe_enum_values(keywords["enum"], actual);
  std::vector<std::string> alternatives;
  for (const Json& branch : keywords.value("anyOf", Json::array())) {
    alternatives.push_back(describe_keywords(branch, actual, root_schema));
  }
  if (alternatives.empty()) {
    for (const Json& name : keywords.value("type", Json::array())) {
      alternatives.push_back(format_json_type(*parse_enum<JsonType>(name.get<std::string>())));
    }
  }
  std::string description = alternatives.empty() ? "a value" : format_list(alternatives, "or");
  for (const auto& [keyword, argument] : keywords.items()) {
    if ((keyword == "pattern" && keywords.contains("examples")) ||
        (find_keyword(keyword) == nullptr && keyword != "examples")) {
      continue;
    }
    if (keyword == "examples") {
      description += " such as " + join_json_values(argument, "or");
    } else if (keyword == "required") {
      description += " with " + join_json_values(argument, "and");
    } else if (keyword == "items" && argument.contains("type") && argument["type"].is_string()) {
      description += std::format(" of {}s", argument["type"].get<std::string>());
    } else if (keyword == "minimum") {
      description += keywords.contains("maximum")
                         ? std::format(" from {} to {}", argument.dump(), keywords["maximum"].dump())
                         : " of at least " + argument.dump();
    } else if (keyword == "maximum") {
      if (!keywords.contains("minimum")) description += " of at most " + argument.dump();
    } else if (keyword == "minItems" || keyword == "maxItems" || keyword.ends_with("Length")) {
      description += std::format(" with at {} {}", keyword.starts_with("min") ? "least" : "most",
                                 format_count(argument, keyword.ends_with("Length") ? "character" : "item"));
    } else if (keyword == "minContains" || keyword == "maxContains") {
      if (keyword == "minContains" && argument == 0) continue;
      description += std::format(" with at {} {} matching contains", keyword == "minContains" ? "least" : "most",
                                 format_count(argument, "item"));
    } else if (keyword == "dependencies" && root_schema.origin) {
      description += " that satisfies dependentRequired";
    } else if (keyword == "contains" && keywords.contains("minContains")) {
      continue;
    } else if (keyword != "type" && keyword != "anyOf" && keyword != "properties") {
      description +=
          std::format(" that satisfies {}{}", keyword, argument.is_structured() ? "" : ' ' + argument.dump());
    }
  }
  return description;
}

}  // namespace

LeafSchema::LeafSchema(const Json& keywords, NormalizedSchema root_schema)
    : keywords_(std::make_shared<const Json>(keywords)),
      root_schema_(std::move(root_schema)),
      is_compound_(has_compound_keyword(keywords)) {
  static std::atomic<std::size_t> next_cache_index = 0;
  cache_index_ = next_cache_index++;
  // For these keywords, `keywords_allow_type` is exact if the type decides. Most leaves then never need a validator.
  const bool is_plain = has_only_keywords(keywords, {"type", "enum", "minimum", "pattern", "examples"});
  for (const JsonType type : get_enum_values<JsonType>()) {
    decided_by_type_[get_index(type)] = depends_only_on_type(keywords, type);
    acceptable_types_[get_index(type)] = keywords_allow_type(keywords, type);
    if (is_plain && is_decided_by_type(type) && can_accept_type(type))
      results_by_type_[get_index(type)] = CachedResult::Accepted;
  }
  if (is_enumeration() && has_only_keywords(keywords, {"type", "enum"}) && can_accept_type(JsonType::String))
    enum_strings_ = KeyTable(get_enum_strings(keywords_->at("enum")));
}

bool LeafSchema::is_enumeration() const { return keywords_->contains("enum"); }

bool LeafSchema::has_same_keywords(const LeafSchema& other) const {
  // Equal references can have different targets in two documents.
  return *keywords_ == *other.keywords_ && !keywords_->dump().contains("\"$ref\"");
}

std::optional<std::string> LeafSchema::find_equivalent_enum_value(std::string_view text) const {
  if (!is_enumeration()) return std::nullopt;
  const std::string_view trimmed_text = trim(text);
  for (const Json& value : keywords_->at("enum")) {
    if (value.is_string() && equals_ignore_case(value.get_ref<const std::string&>(), trimmed_text))
      return value.get<std::string>();
  }
  return std::nullopt;
}

std::string_view LeafSchema::describe_violation(JsonType type) const {
  if (has_keyword(*keywords_, "enum") || has_keyword(*keywords_, "const")) return "is none of the allowed values";
  const bool has_only_pattern = has_keyword(*keywords_, "pattern") && !has_keyword(*keywords_, "minLength") &&
                                !has_keyword(*keywords_, "maxLength");
  return type == JsonType::String && has_only_pattern ? "does not match the required format"
                                                      : "the schema does not allow";
}

std::string LeafSchema::describe_expected(JsonValue actual) const {
  if (actual.is_string() && has_long_enum(*keywords_)) return describe_keywords(*keywords_, actual, root_schema_);
  std::call_once(description_once_, [&] { description_ = describe_keywords(*keywords_, actual, root_schema_); });
  return description_;
}

std::vector<LeafSchema::NestedViolation> LeafSchema::find_nested_violations(JsonValue value) const {
  std::vector<NestedViolation> violations;
  if (!is_compound_) return violations;
  for (const FailedKeyword& failure :
       FailedKeywordFinder(*root_schema_.document).find_failures({keywords_.get()}, to_tree(value))) {
    const auto& [entry, location, pointer, keyword] = failure.get_last_step();
    const bool is_missing = keyword == "required";
    const auto is_duplicate = [&](const NestedViolation& other) {
      return other.pointer == failure.get_last_step().value_pointer &&
             (other.leaf_schema || (is_missing && other.missing_member == failure.member_name));
    };
    if (std::ranges::any_of(violations, is_duplicate)) continue;
    const Json failed_keywords =
        location.has_key(keyword) ? isolate_keyword(*location.schema, keyword) : *location.schema;
    violations.push_back({pointer, is_missing ? nullptr : std::make_shared<LeafSchema>(failed_keywords, root_schema_),
                          failure.member_name});
  }
  return violations;
}

bool LeafSchema::validate_and_cache(JsonValue value, JsonType type) const {
  if (decided_by_type_[get_index(type)]) {
    // Any value of the type gives the same result, and copying a whole Tests array would be slow.
    const bool is_valid = run_validator(type == JsonType::Object  ? Json::object()
                                        : type == JsonType::Array ? Json::array()
                                                                  : to_tree(value));
    results_by_type_[get_index(type)].store(is_valid ? CachedResult::Accepted : CachedResult::Rejected,
                                            std::memory_order_relaxed);
    return is_valid;
  }
  // Nulls stand in for the objects of an array such as Steps, which would be slow to copy.
  if (type == JsonType::Array && value.at(0).is_object() && depends_only_on_array_size(*keywords_)) {
    const simdjson::dom::array items = as_array(value);
    return run_validator(Json::array_t(std::distance(items.begin(), items.end())));
  }
  ValueCache& cache = get_value_cache(cache_index_);
  const bool is_string = type == JsonType::String;
  const std::string minified = is_string          ? std::string()
                               : value.is_int64() ? std::to_string(value.get_int64().value_unsafe())
                                                  : simdjson::minify(value);
  const std::string_view key = is_string ? as_string(value) : minified;
  auto& results = is_string ? cache.strings : cache.non_strings;
  if (const auto cached = results.find(key); cached != results.end()) return cached->second;
  const bool is_valid = run_validator(to_tree(value));
  if (key.size() <= ValueCache::max_key_length && results.size() < ValueCache::max_entries) {
    results.emplace(cache.key_storage.copy_string(key), is_valid);
  }
  return is_valid;
}

bool LeafSchema::run_validator(const Json& value) const {
  std::call_once(validator_once_, [&] { validator_.emplace(*keywords_, *root_schema_.document); });
  return validator_->accepts(value);
}

}  // namespace conform
