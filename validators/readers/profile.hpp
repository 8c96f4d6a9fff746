#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/reader_summary.hpp"
#include "validators/input/source.hpp"
#include "validators/model/xml_outcome.hpp"
#include "validators/readers/needs_typos.hpp"
#include "validators/readers/row_field.hpp"

namespace conform::readers {

class RequiredSchema;

/// A property of the input that a reader's parser may reject.
enum class ParserLimit : std::uint8_t {
  Bom,
  Utf16,
  CaseCollidingKeys,
  EmptyKeys,
  ReservedKeys,
  ScriptEndTag,
  MultipleTenants,
  NoTestCases
};
constexpr auto get_enum_names(ParserLimit) {
  return std::to_array<std::string_view>({"bom", "utf-16", "case-colliding-keys", "empty-keys", "reserved-keys",
                                          "script-end-tag", "several-tenants", "no-test-cases"});
}

enum class QueryKind : std::uint8_t {
  Filter,   ///< The tests that `filter` selects.
  Group,    ///< The values of the field for each test.
  Content,  ///< The tests in which the field is not empty.
  Key,      ///< The key under which the history of each test is stored.
  Length,   ///< The tests in which the field is longer than `max_length`.
  Lookup,   ///< The tests whose value of the field is listed at `lookup_path`.
};
constexpr auto get_enum_names(QueryKind) {
  return std::to_array<std::string_view>({"filter", "group", "content", "key", "length", "lookup"});
}

/// One computation that a reader performs on the rows. Equal queries are evaluated once for all readers.
struct Query {
  QueryKind kind;
  /// Only a Filter or a Key query can have more than one field.
  std::vector<std::string> fields;
  Filter filter;
  /// Replaces `filter` on the new result.
  std::optional<Filter> new_filter;
  /// In UTF-16 code units, which .NET and JavaScript count.
  std::size_t max_length = 0;
  /// A dotted path into the result, such as Blocks.Name.
  std::string lookup_path;
  /// If set, the query applies only to an XML file of this format.
  std::optional<XmlDialect> xml_format;
  /// True for --filter and --key, for which it is a usage error if there are no values to compare.
  bool is_from_command_line = false;

  const Filter& get_new_filter() const { return new_filter ? *new_filter : filter; }
  /// Returns `fields` and the fields of `new_filter`.
  std::vector<std::string> get_all_fields() const;
  bool reads_xml() const;
  /// True for a key that ends a test's history when its id is missing.
  bool is_keyed_on_id() const;
  auto operator<=>(const Query&) const = default;
};

/// A reader, as schemas/reader-profile.schema.json describes it.
struct Profile {
  std::string name, title;
  std::vector<ParserLimit> parser_limits;
  std::optional<std::size_t> max_depth;
  /// Null if the reader requires no schema.
  std::shared_ptr<const RequiredSchema> required_schema;
  /// The members that `required_schema` names and no result schema has. Each is a typo unless a result has it.
  std::vector<MemberPath> unknown_members;
  /// Empty if the reader accepts every format.
  std::vector<XmlDialect> xml_formats;
  std::vector<Query> queries;
  std::vector<BuildSignal> gates;

  bool has_limit(ParserLimit limit) const { return std::ranges::contains(parser_limits, limit); }
  bool reads_xml() const;
  /// True if `required_schema` names the top-level member `name`.
  bool reads_result_member(std::string_view name) const;
  /// True if `required_schema` or a query names the row member `name`.
  bool reads_row_member(std::string_view name) const;
};

std::vector<Profile> load_built_in_profiles();
/// Throws InputError if `source` is not a valid profile.
Profile read_profile(const Source& source);

// The profiles for --filter and --key. Both throw std::invalid_argument for a malformed argument.
Profile make_filter_profile(std::string_view filter, std::optional<std::string_view> new_filter);
Profile make_key_profile(std::string_view fields);

}  // namespace conform::readers
