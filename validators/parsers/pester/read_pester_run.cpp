#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <format>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/parsers/pester/read_pester_run.hpp"
#include "validators/parsers/read_counters.hpp"
#include "validators/schema/integer_ranges.hpp"
#include "validators/schema/schema_reporter.hpp"
#include "validators/schema/serialization_causes.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using Kind = PesterNode::Kind;

constexpr auto outcome_prefixes = std::to_array<std::pair<std::string_view, Outcome>>({{"[+] ", Outcome::Passed},
                                                                                       {"[-] ", Outcome::Failed},
                                                                                       {"[!] ", Outcome::Skipped},
                                                                                       {"[?] ", Outcome::Inconclusive},
                                                                                       {"[ ] ", Outcome::NotRun}});
constexpr auto node_kind_descriptions = std::to_array<std::string_view>({"the run", "containers", "blocks", "tests"});

/// A TimeSpan is an object within the export's depth limit, and a string at the limit.
Field<Ticks> read_ticks(const FieldReader& node) {
  std::int64_t ticks = 0;
  if (node.is_object() && node.is_valid() && node.get_value()["Ticks"].get(ticks) == simdjson::SUCCESS) {
    return std::clamp(ticks, -max_ticks_magnitude, max_ticks_magnitude);
  }
  const Field<Duration> duration = node.is_string() ? node.read_duration() : Field<Duration>();
  return duration.is_set() ? Field<Ticks>(duration->ticks) : Field<Ticks>();
}

std::array<Field<Ticks>, 3> read_phase_durations(const FieldReader& node, Kind kind) {
  return {kind == Kind::Test ? Field<Ticks>(0) : read_ticks(node["DiscoveryDuration"]),
          read_ticks(node["UserDuration"]), read_ticks(node["FrameworkDuration"])};
}

class PesterRunReader {
 public:
  PesterRunReader(const JsonDocument& document, PesterRun& run, Findings& findings)
      : document_(document), run_(run), findings_(findings), schema_reporter_(findings, false) {}

  void read() {
    const SchemaNode& schema = Schema::get_built_in("pester-result.schema.json").get_root();
    const FieldReader node = validate_value(schema, document_.get_root(), "");
    run_.root = read_node<PesterGroup>(node, schema, Kind::Run, "");
    run_.phase_durations = read_phase_durations(node, Kind::Run);
    for (const Outcome outcome : pester_outcomes) {
      run_.by_outcome[get_index(outcome)] = read_list<PesterNode>(node, schema, get_name(outcome), Kind::Test, "");
    }
    run_.failed_blocks = read_list<PesterGroup>(node, schema, "FailedBlocks", Kind::Block, "");
    run_.failed_containers = read_list<PesterGroup>(node, schema, "FailedContainers", Kind::Container, "");
    run_.failed_blocks_count = node["FailedBlocksCount"].read_integer();
    run_.failed_containers_count = node["FailedContainersCount"].read_integer();
    // Every export of Pester's cyclic object is cut at some depth, so a flattened one is not invalid.
    for (Finding& finding : findings_.get_items()) {
      if (finding.rule != &rule::flattened) continue;
      finding.warn_unless(false).message = describe_flattened_node(finding.pointer);
    }
  }

 private:
  static std::string describe_flattened_node(std::string_view pointer) {
    return std::format(
        "{} is a string instead of an array or object, because ConvertTo-Json -Depth was too small, so its content was "
        "not checked; save an export without cycles with -Depth 100",
        to_dotted_path(pointer));
  }

  FieldReader validate_value(const SchemaNode& schema, JsonValue value, const std::string& pointer) {
    const InvalidPaths* violations = schema_reporter_.validate(&schema, value, pointer);
    InvalidPaths invalid_paths = violations == nullptr ? InvalidPaths() : *violations;
    check_integer_ranges(schema, value, pointer, invalid_paths, findings_);
    enforce_finding_limit(findings_.get_items().size());
    const bool is_valid = !invalid_paths.is_invalid && invalid_paths.children.empty();
    return {value, is_valid ? nullptr : &invalid_paths_.emplace_back(std::move(invalid_paths)), *run_.arena};
  }

  void report_flattened_list(const std::string& pointer) {
    explain_flattened_value("an array").report(rule::flattened, pointer, "", findings_);
  }

  static void add_unique(std::vector<std::string>& list, std::string description) {
    if (!contains(list, description)) list.push_back(std::move(description));
  }

  template <class Node>
  PesterList<Node> read_split_list(const RowArray& array, const SchemaNode& item_schema, Kind kind) {
    PesterList<Node> list{.is_complete = true};
    list.items.reserve(array.rows.size());
    for (const IndexRange item : array.rows) {
      const std::string pointer = std::format("/{}/{}", array.key, list.items.size());
      const FieldReader node = validate_value(item_schema, document_.parse_row(parser_, item), pointer);
      list.items.push_back(read_node<Node>(node, item_schema, kind, pointer));
    }
    return list;
  }

  template <class Node>
  PesterList<Node> read_list(const FieldReader& parent, const SchemaNode& schema, std::string_view key, Kind kind,
                             const std::string& pointer) {
    const FieldReader node = parent[key];
    const SchemaNode& item_schema = *schema.find_member_schema(key)->items;
    if (const RowArray* array = pointer.empty() ? document_.find_row_array("", key) : nullptr)
      return read_split_list<Node>(*array, item_schema, kind);
    const std::string list_pointer = std::format("{}/{}", pointer, key);
    if (const auto cause = node.is_object() ? explain_wrapped_array(node.get_value()) : std::nullopt) {
      cause->report(rule::schema_type, list_pointer, to_dotted_path(list_pointer), findings_);
      return {};
    }
    if (const std::string_view text = *node.read_string();
        !text.empty() && (is_flattened_object(text) || is_flattened_blank(text))) {
      report_flattened_list(list_pointer);
      return {};
    }
    // An empty string is a flattened list of either no items or one PSCustomObject.
    if (node.has_text().equals(false)) return {};
    // A PowerShell pipeline converts an empty list to null, and a single-item list to its item.
    PesterList<Node> list{.is_complete = node.get_presence() == Presence::Null || node.is_array() || node.is_object()};
    if (node.is_object()) {
      list.items.push_back(read_node<Node>(validate_value(item_schema, node.get_value(), list_pointer), item_schema,
                                           kind, list_pointer));
    }
    if (node.is_array()) list.items.reserve(as_array(node.get_value()).size());
    node.read_items([&](const FieldReader& item) {
      list.items.push_back(
          read_node<Node>(item, item_schema, kind, std::format("{}/{}", list_pointer, list.items.size())));
      return true;
    });
    if (!list.is_complete && node.get_presence() != Presence::Invalid) {
      add_unique(node.is_string() ? run_.stringified_members : run_.omitted_members,
                 std::format("{}{}", pointer.empty() ? "" : "nested ", key));
    }
    return list;
  }

  void read_stringified_node(const FieldReader& node, PesterNode& parsed) {
    parsed.is_stringified = true;
    const std::string_view text = *node.read_string();
    for (const auto& [prefix, outcome] : outcome_prefixes) {
      if (!text.starts_with(prefix)) continue;
      parsed.result = outcome;
      parsed.name = text.substr(prefix.size());
    }
    if (node.is_string())
      add_unique(run_.stringified_members, std::string(node_kind_descriptions[get_index(parsed.kind)]));
  }

  template <class Node>
  Node read_node(const FieldReader& node, const SchemaNode& schema, Kind kind, const std::string& pointer) {
    Node parsed;
    parsed.kind = kind;
    parsed.pointer = run_.arena->copy_string(pointer);
    if (node.is_object()) {
      read_common_members(node, parsed);
      if constexpr (std::is_same_v<Node, PesterGroup>) read_group_members(node, schema, pointer, parsed);
    } else {
      read_stringified_node(node, parsed);
    }
    return parsed;
  }

  static void read_common_members(const FieldReader& node, PesterNode& parsed) {
    parsed.name = node["ExpandedName"].is_string() ? node["ExpandedName"].read_string() : node["Name"].read_string();
    parsed.path = node["ExpandedPath"].read_string();
    parsed.result = node["Result"].read_enum<Outcome>();
    parsed.passed = node["Passed"].read_boolean();
    parsed.executed = node["Executed"].read_boolean();
    parsed.has_errors =
        node["ErrorRecord"].is_string() ? node["ErrorRecord"].has_text() : node["ErrorRecord"].has_items();
    parsed.duration = read_ticks(node["Duration"]);
    parsed.duration_text = node["Duration"].read_string();
    const auto [discovery, user, framework] = read_phase_durations(node, parsed.kind);
    if (discovery.is_set() && user.is_set() && framework.is_set())
      parsed.phase_duration_sum = *discovery + *user + *framework;
    if (parsed.kind != Kind::Test) return;
    parsed.skipped = node["Skipped"].read_boolean();
    parsed.inconclusive = node["Inconclusive"].read_boolean();
  }

  void read_group_members(const FieldReader& node, const SchemaNode& schema, const std::string& pointer,
                          PesterGroup& parsed) {
    const Kind kind = parsed.kind;
    parsed.counts = read_counters(node, pester_outcomes);
    if (kind == Kind::Block) parsed.own_counts = read_counters(node, pester_outcomes, "Own");
    parsed.children = kind == Kind::Run ? read_list<PesterGroup>(node, schema, "Containers", Kind::Container, pointer)
                                        : read_list<PesterGroup>(node, schema, "Blocks", Kind::Block, pointer);
    if (kind != Kind::Container) parsed.tests = read_list<PesterNode>(node, schema, "Tests", Kind::Test, pointer);
    const std::string_view children_key = kind == Kind::Run ? "Containers" : "Blocks";
    if (parsed.counts.total.is_set() && *parsed.counts.total > 0 && node[children_key].has_text().equals(false) &&
        (kind != Kind::Block || node["Tests"].has_text().equals(false))) {
      report_flattened_list(std::format("{}/{}", pointer, children_key));
    }
    // ErrorRecord is at the same level, so an empty string may be one flattened error too.
    if (node["ErrorRecord"].has_text().equals(false)) parsed.has_errors.mark_invalid();
  }

  const JsonDocument& document_;
  PesterRun& run_;
  Findings& findings_;
  FragmentParser parser_;
  SchemaReporter schema_reporter_;
  /// Storage for the paths that the FieldReaders point to.
  std::deque<InvalidPaths> invalid_paths_;
};

}  // namespace

PesterRun read_pester_run(const JsonDocument& document, Findings& findings) {
  PesterRun run;
  PesterRunReader(document, run, findings).read();
  return run;
}

void reject_partial_pester_export(const JsonDocument& document) {
  const JsonValue root = document.get_root();
  const auto is_set = [&](std::string_view key) {
    return find_member(root, key) && !find_member(root, key)->is_null();
  };
  const auto has_items = [&](std::string_view key) {
    if (const RowArray* array = document.find_row_array("", key)) return !array->rows.empty();
    return is_set(key) && (!find_member(root, key)->is_array() || as_array(*find_member(root, key)).size() > 0);
  };
  if ((is_set("TotalCount") && is_set("PassedCount") && is_set("FailedCount")) || has_items("Tests") ||
      has_items("Containers"))
    return;
  throw InputError(
      rule::partial_result,
      "the file has only part of a result, with nothing to check; a Pester export needs Tests, Containers, "
      "or all of TotalCount, PassedCount and FailedCount",
      {1, 1});
}

void reject_unsupported_pester_formats(JsonValue root) {
  if (find_member(root, "TestResult") && find_member(root, "PendingCount")) {
    throw InputError(rule::unsupported_form,
                     "the file is a Pester 4 result; only results of Pester 5 and 6 are supported");
  }
  JsonValue test = root;
  if (root.is_array() && root.at(0).get(test) != simdjson::SUCCESS) return;
  const bool has_name =
      find_member(test, "ExpandedPath") || find_member(test, "ExpandedName") || find_member(test, "Name");
  if (has_name && find_member(test, "Result") && !find_member(test, "TotalCount")) {
    throw InputError(rule::unsupported_form,
                     "the file contains only tests, without the enclosing run; export the whole result object");
  }
}

}  // namespace conform
