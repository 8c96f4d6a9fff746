#include "validators/parsers/read_row.hpp"

#include <array>
#include <cstddef>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/text/key_table.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Reads into `row.*Member` with the FieldReader method that matches its type.
template <auto Member>
void read_into(const FieldReader& reader, Row& row) {
  auto& field = row.*Member;
  using FieldType = std::remove_reference_t<decltype(field)>;
  if constexpr (std::is_same_v<FieldType, StringField>) {
    field = reader.read_interned_string();
  } else if constexpr (std::is_same_v<FieldType, StringListField>) {
    field = reader.read_string_list();
  } else if constexpr (std::is_same_v<FieldType, FieldState>) {
    field = reader.get_presence();
  } else {
    field = reader.read_enum<std::remove_reference_t<decltype(*field)>>();
  }
}

/// Reads a string that differs between rows, and is therefore not interned.
template <StringField Row::* Member>
void read_unique_string(const FieldReader& reader, Row& row) {
  row.*Member = reader.read_string();
}

ResultDetail read_detail(const FieldReader& reader) {
  ResultDetail detail;
  const auto read_member = [&](std::string_view key, const FieldReader& member) {
    if (key == "TestTitle") detail.has_title = member.has_text();
    if (key == "TestInvestigate") detail.investigate = member.read_boolean();
    if (key == "TestSkipped") detail.skip_code = member.read_interned_string();
    if (key == "SkippedReason") detail.skipped_reason = member.read_interned_string();
    if (key == "Severity") detail.severity = member.read_interned_string();
    if (key == "Service") detail.service = member.get_presence();
  };
  reader.for_each_member(read_member);
  // Lookup by key also covers the invalid members that are missing.
  reader.for_each_invalid_key([&](std::string_view key, const InvalidPaths&) { read_member(key, reader[key]); });
  return detail;
}

/// PowerShell accepts any unambiguous prefix of a parameter name, such as -TestT for -TestTitle.
bool has_title_parameter(std::string_view script) {
  constexpr std::string_view prefix = "testt";
  for (std::size_t dash = script.find('-'); dash != std::string_view::npos; dash = script.find('-', dash + 1)) {
    if (equals_ignore_case(script.substr(dash + 1, prefix.size()), prefix)) return true;
  }
  return false;
}

void read_script(const FieldReader& reader, Row& row) {
  row.has_script = reader.has_text();
  row.may_be_retitled = row.has_script.equals(true) && has_title_parameter(as_string(reader.get_value()));
}

void read_benchmark(const FieldReader& reader, Row& row) {
  static constexpr auto excluded_keys = std::to_array<std::string_view>({"Framework", "Version", "Requirement"});
  row.benchmark = reader.read_object([](const FieldReader& object) {
    return object.get_arena().copy_value(
        Benchmark{*object["Framework"].read_interned_string(), *object["Version"].read_interned_string(),
                  *object["Requirement"].read_string(), read_member_digests(object, excluded_keys)});
  });
  if (!reader.is_valid()) row.benchmark.mark_invalid();
}

void read_package(const FieldReader& reader, Row& row) {
  row.package = reader.read_object([](const FieldReader& object) {
    return object.get_arena().copy_value(Package{object["Id"].read_string(), object["Name"].read_string(),
                                                 object["Version"].read_string(), object["Publisher"].read_string(),
                                                 object["BuiltIn"].read_boolean()});
  });
}

void read_parameters(const FieldReader& reader, Row& row) {
  row.parameters = reader.read_list([](const FieldReader& item) {
    return Parameter{item["Name"].read_string(), item["Source"].read_enum<ParameterSource>(),
                     item["Value"].read_integer(), item["Setting"].read_interned_string()};
  });
}

void read_tags(const FieldReader& reader, Row& row) {
  row.tags = reader.read_string_list();
  row.tags_are_scalar = row.tags.is_known() && !reader.is_array();
}

void read_row_reason(const FieldReader& reader, Row& row) {
  row.reason = read_reason(reader);
  row.reason_is_empty_string = reader.has_text().equals(false);
}

struct MemberReader {
  std::string_view key;
  void (*read)(const FieldReader&, Row&);
};

constexpr auto member_readers = std::to_array<MemberReader>({
    {"Index", [](const FieldReader& member, Row& target) { target.index = member.read_integer(); }},
    {"Id", read_unique_string<&Row::id>},
    {"Title", read_unique_string<&Row::title>},
    {"Name", read_unique_string<&Row::name>},
    {"HelpUrl", [](const FieldReader& member, Row& target) { target.has_help_url = member.has_text(); }},
    {"Severity", read_into<&Row::severity>},
    {"Tag", read_tags},
    {"Result", read_into<&Row::result>},
    {"ScriptBlock", read_script},
    {"ScriptBlockFile", read_unique_string<&Row::script_file>},
    {"ErrorRecord", [](const FieldReader& member, Row& target) { target.has_error_record = member.has_items(); }},
    {"Block", read_into<&Row::block>},
    {"Duration", [](const FieldReader& member, Row& target) { target.duration = member.read_duration(); }},
    {"ResultDetail", [](const FieldReader& member, Row& target) { target.detail = member.read_object(read_detail); }},
    {"Source", read_into<&Row::source>},
    {"Suite", read_into<&Row::suite>},
    {"Product", read_into<&Row::product>},
    {"RelatedProduct", read_into<&Row::related_products>},
    {"Feature", read_into<&Row::feature>},
    {"Area", read_into<&Row::area>},
    {"ResourceType", read_into<&Row::resource_type>},
    {"UserImpact", read_into<&Row::user_impact>},
    {"ImplementationCost", read_into<&Row::implementation_cost>},
    {"Mitre", read_into<&Row::mitre>},
    {"Control", read_into<&Row::controls>},
    {"Lifecycle", read_into<&Row::lifecycle>},
    {"ReplacedBy", read_into<&Row::replaced_by>},
    {"Service", read_into<&Row::services>},
    {"License", read_into<&Row::licenses>},
    {"Permission", read_into<&Row::permissions>},
    {"Step", read_into<&Row::steps>},
    {"Benchmark", read_benchmark},
    {"Format", read_into<&Row::format>},
    {"ReasonCode", read_row_reason},
    {"ReasonDetail", read_into<&Row::reason_detail>},
    {"ParentId", read_into<&Row::parent_id>},
    {"InstanceId", read_unique_string<&Row::instance_id>},
    {"Parameters", read_parameters},
    {"SettingsRead", read_into<&Row::settings_read>},
    {"Diagnostics", [](const FieldReader& member, Row& target) { target.has_diagnostics = member.has_items(); }},
    {"Package", read_package},
    {"Fields", read_into<&Row::fields>},
    {"ShimOf", read_into<&Row::shim_of>},
});
static_assert(member_readers.size() <= MemberValues::discarded_slot);

/// Unrolls `member_readers` into direct calls.
template <std::size_t... Slots>
void read_members_as_valid(const MemberValues& members, Arena& arena, Row& row,
                           std::index_sequence<Slots...> /*slots*/) {
  ((members.has_value(Slots) ? member_readers[Slots].read(FieldReader(members[Slots], nullptr, arena), row) : void()),
   ...);
}

}  // namespace

std::span<const MemberDigest> read_member_digests(const FieldReader& reader, StringSpan excluded_keys) {
  const auto is_included = [&](std::string_view key, const FieldReader& member) {
    return member.is_set() && !contains(excluded_keys, key);
  };
  std::size_t count = 0;
  reader.for_each_member(
      [&](std::string_view key, const FieldReader& member) { count += is_included(key, member) ? 1 : 0; });
  const std::span<MemberDigest> digests = reader.get_arena().allocate_array<MemberDigest>(count);
  MemberDigest* next_digest = digests.data();
  reader.for_each_member([&](std::string_view key, const FieldReader& member) {
    // Maester serializes five levels, so Frameworks contains nothing deeper than this value's direct members.
    if (is_included(key, member))
      std::construct_at(next_digest++,
                        MemberDigest{reader.get_arena().intern_string(key), compute_digest(member.get_value(), 2)});
  });
  return digests;
}

Field<ReasonCode> read_reason(const FieldReader& reader) {
  return reader.has_text().equals(false) ? Presence::Null : reader.read_enum<ReasonCode>();
}

MemberValues make_row_members() {
  static const KeyTable keys(member_readers | std::views::transform(&MemberReader::key) |
                             std::ranges::to<std::vector>());
  return MemberValues(keys);
}

void read_row(const FieldReader& reader, const MemberValues& members, Row& row) {
  if (reader.is_object()) {
    read_members_as_valid(members, reader.get_arena(), row, std::make_index_sequence<member_readers.size()>());
    reader.for_each_invalid_key([&](std::string_view key, const InvalidPaths& invalid_paths) {
      const std::size_t slot = members.find_slot(key);
      if (slot == MemberValues::discarded_slot) return;
      member_readers[slot].read(
          members.has_value(slot) ? FieldReader(members[slot], &invalid_paths, reader.get_arena()) : reader[key], row);
    });
  } else {
    for (const MemberReader& member_reader : member_readers) member_reader.read(reader[member_reader.key], row);
  }
  row.display_id = row.id.is_non_empty() ? *row.id : split_test_name(*row.name).id;
}

void read_row(const FieldReader& reader, Row& row) {
  MemberValues members = make_row_members();
  reader.for_each_member([&](std::string_view key, const FieldReader& member) {
    members.set_value(members.find_slot(key), member.get_value());
  });
  read_row(reader, members, row);
}

}  // namespace conform
