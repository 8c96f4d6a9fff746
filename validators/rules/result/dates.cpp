#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/document_rules.hpp"
#include "validators/schema/serialization_causes.hpp"
#include "validators/text/time.hpp"

namespace conform {
namespace {

/// The schema's patterns accept dates that do not exist, such as February 30.
class DateValidator {
 public:
  DateValidator(InvalidPaths& invalid_paths, Findings& findings) : invalid_paths_(invalid_paths), findings_(findings) {}

  /// Validates the member `key` of `object`, whose pointer `get_pointer()` returns.
  void validate_time(std::optional<JsonValue> object, std::string_view key, auto get_pointer) const {
    const std::optional<JsonValue> time = object ? find_member(*object, key) : std::nullopt;
    if (time && time->is_string() && !parse_instant(as_string(*time)))
      report(*time, get_pointer(), key, "date and time");
  }

  void validate_runs(JsonValue envelope) const {
    validate_time(envelope, "ExecutedAt", [] { return std::string(); });
    validate_time(find_member(envelope, "Previous"), "ExecutedAt", [] { return std::string("/Previous"); });
    for (const std::string_view pointer : {"/Previous/History", "/Partitions"}) {
      const std::vector<JsonValue> runs = get_array_items(envelope, pointer);
      for (std::size_t i = 0; i < runs.size(); ++i)
        validate_time(runs[i], "ExecutedAt", [&] { return std::format("{}/{}", pointer, i); });
    }
  }

  void validate_steps(JsonValue envelope) const {
    if (simdjson::dom::object entries; envelope.at_pointer("/Previous/LastKnown").get(entries) == simdjson::SUCCESS) {
      for (const auto entry : entries)
        validate_time(entry.value, "ExecutedAt", [&] { return "/Previous/LastKnown" + to_pointer_segment(entry.key); });
    }
    const std::vector<JsonValue> steps = get_array_items(envelope, "/Steps");
    for (std::size_t i = 0; i < steps.size(); ++i) {
      validate_time(find_member(steps[i], "Earlier"), "ExecutedAt",
                    [&] { return std::format("/Steps/{}/Earlier", i); });
      validate_time(find_member(steps[i], "Measure"), "ReadAt", [&] { return std::format("/Steps/{}/Measure", i); });
      const std::vector<JsonValue> sources = get_array_items(steps[i], "/Sources");
      for (std::size_t j = 0; j < sources.size(); ++j) {
        const std::optional<JsonValue> date = find_member(sources[j], "Reviewed");
        if (date && date->is_string() && !parse_instant(std::string(as_string(*date)) + "T00:00:00Z"))
          report(*date, std::format("/Steps/{}/Sources/{}", i, j), "Reviewed", "date");
      }
    }
  }

 private:
  void report(JsonValue value, const std::string& object_pointer, std::string_view key, std::string_view noun) const {
    const std::string pointer = object_pointer + to_pointer_segment(key);
    if (!invalid_paths_.add(pointer)) return;
    if (const auto cause = explain_timestamp(pointer, value)) {
      cause->report(rule::timestamp, pointer, key, findings_);
      return;
    }
    findings_.add(rule::timestamp, pointer,
                  std::format("{} is {}, which is not a valid calendar {}", key,
                              quote_or_redact(pointer, as_string(value)), noun));
  }

  InvalidPaths& invalid_paths_;
  Findings& findings_;
};

}  // namespace

void check_dates(JsonValue envelope, SchemaVersion version, InvalidPaths& invalid_paths, Findings& findings) {
  const DateValidator validator(invalid_paths, findings);
  validator.validate_runs(envelope);
  if (version >= SchemaVersion::V2_2) validator.validate_steps(envelope);
}

}  // namespace conform
