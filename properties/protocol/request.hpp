#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "validators/json/json_value.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/model/xml_outcome.hpp"
#include "validators/reference/scenario.hpp"

// The requests of the adapter protocol, which schemas/adapter.schema.json describes.
namespace conform {

inline constexpr int protocol_version = 1;

/// The enumerators are in the same order as the alternatives of Request.
enum class Operation : std::uint8_t { Merge, Xml, Plan };
constexpr auto get_enum_names(Operation) { return std::to_array<std::string_view>({"merge", "xml", "plan"}); }

struct MergeRequest {
  /// The results to merge, each as one line of JSON.
  Strings parts;
  /// The JSON value of stepCatalog, or empty if the parts have schema 2.1.
  std::string step_catalog;

  bool operator==(const MergeRequest&) const = default;
};

struct XmlRequest {
  std::string result;
  XmlDialect dialect = XmlDialect::NUnit;
  bool errors_as_failures = false;
  std::map<std::string, bool, std::less<>> return_values;

  ReturnValue get_return_value(const Row& row) const;
  bool operator==(const XmlRequest&) const = default;
};

/// A plan request uses only the tests, steps, packs, configuration, context and version of its Scenario.
using Request = std::variant<MergeRequest, XmlRequest, Scenario>;

inline Operation get_operation(const Request& request) { return static_cast<Operation>(request.index()); }

/// Returns the schema that a producer must know to set up `request`. The XML does not depend on the members of 2.2.
SchemaVersion get_required_version(const Request& request);

/// Writes every member of `request` except `id`.
void write_request_members(JsonWriter& out, const Request& request);
/// Throws std::invalid_argument with a description of the problem if `value` is not a valid request.
Request read_request(JsonValue value);

/// If `omit_defaults` is true, omits the attributes that have their default value.
void write_planned_test(JsonWriter& out, const TestSpec& test, SchemaVersion version, bool omit_defaults = false);
void write_planned_config(JsonWriter& out, const Scenario& scenario);
/// Throws std::invalid_argument.
Scenario read_plan_request(JsonValue value);

}  // namespace conform
