#include "validators/shape_diff/snapshot.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <ranges>
#include <stdexcept>
#include <unordered_map>
#include <utility>
#include <vector>

#include "validators/findings/log_text.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/schema/versioned_file.hpp"
#include "validators/text/strings.hpp"

namespace conform::shape_diff {
namespace {

constexpr FileFormat snapshot_format{.name = "the snapshot",
                                     .description = "a shape snapshot",
                                     .version_member = "format",
                                     .version = 1,
                                     .schema_file = "shape-snapshot.schema.json"};
constexpr std::string_view snapshot_label = "maester-conform shape snapshot";

/// Sorted by path, so a parent precedes its children.
using KindsByPath = std::map<std::string, std::uint32_t>;

void write_kinds_by_path(JsonWriter& out, const KindsByPath& members) {
  out.write_object([&] {
    for (const auto& [path, bits] : members) {
      const auto has_kind = [&](ValueKind kind) { return KindSet::from_bits(bits).contains(kind); };
      // One line per member keeps the diff of a committed snapshot short.
      out.write_key(path).write_raw(to_json_line([&](JsonWriter& line) {
        line.write_array([&] {
          for (const ValueKind kind : get_enum_values<ValueKind>()) {
            if (has_kind(kind)) line.write_value(get_name(kind));
          }
        });
      }));
    }
  });
}

class SnapshotWriter {
 public:
  explicit SnapshotWriter(const Shape& shape) : shape_(shape) {
    add_members(shape.result, "", result_members_);
    add_members(shape.wrapper, "", wrapper_members_);
  }

  void write(JsonWriter& out) const {
    out.write_object([&] {
      out.write_member("kind", snapshot_label);
      out.write_member(snapshot_format.version_member, snapshot_format.version);
      out.write_member("schema", get_name(shape_.version));
      write_kinds_by_path(out.write_key("members"), result_members_);
      write_kinds_by_path(out.write_key("wrapper"), wrapper_members_);
      out.write_key("outcomes").write_objects(unite_by_outcome(), [&](const OutcomeShape& rows) {
        out.write_member("result", rows.outcome.result ? get_name(*rows.outcome.result) : "");
        out.write_member("reason", rows.outcome.reason);
        out.write_member("pester", rows.outcome.is_pester_test);
        write_kinds_by_path(out.write_key("members"), list_row_members(rows.shape));
      });
      out.write_key("metadata").write_objects(group_tests_by_metadata(), [&](const auto& group) {
        write_kinds_by_path(out.write_key("members"), group.members);
        out.write_key("tests").write_values(group.tests);
      });
    });
  }

 private:
  struct MetadataGroup {
    KindsByPath members;
    std::vector<std::string> tests;
  };

  /// An undeclared object may be a map whose keys look like names, so only their digests are stored.
  void add_members(const ShapeNode& node, const std::string& path, KindsByPath& members) {
    if (!node.is_present()) return;
    members[path] = node.kinds.bits;
    paths_[node.id] = path;
    for (const auto& [segment, child] : node.children) {
      const bool is_public = node.traits->is_declared || !is_member_segment(segment);
      add_members(child, std::format("{}/{}", path, is_public ? segment : compute_text_digest(segment)), members);
    }
  }

  KindsByPath list_row_members(const RowShape& shape) const {
    KindsByPath members;
    for (const RowMember& member : shape) members[paths_.at(member.id)] = member.get_kinds().bits;
    return members;
  }

  OutcomeShapes unite_by_outcome() const {
    if (shape_.snapshot_outcomes) return *shape_.snapshot_outcomes;
    OutcomeShapes united;
    for (const OutcomeShapes& rows : shape_.tests | std::views::values) {
      for (const OutcomeShape& row : rows) add_outcome_shape(united, row);
    }
    for (OutcomeShape& rows : united)
      std::erase_if(rows.shape, [](const RowMember& member) { return member.is_test_metadata; });
    std::ranges::sort(united, {}, &OutcomeShape::outcome);
    return united;
  }

  /// Returns the groups in the order of their first tests.
  std::vector<MetadataGroup> group_tests_by_metadata() const {
    std::map<std::vector<std::pair<MemberId, std::uint32_t>>, MetadataGroup> groups;
    for (const auto& [test, rows] : shape_.tests) {
      RowShape metadata = rows.front().shape;
      for (const OutcomeShape& row : rows | std::views::drop(1)) metadata = unite_row_shapes(metadata, row.shape);
      std::erase_if(metadata, [](const RowMember& member) { return !member.is_test_metadata; });
      std::vector<std::pair<MemberId, std::uint32_t>> key;
      key.reserve(metadata.size());
      for (const RowMember& member : metadata) key.emplace_back(MemberId{member.id}, member.get_kinds().bits);
      MetadataGroup& group = groups[std::move(key)];
      if (group.tests.empty()) group.members = list_row_members(metadata);
      group.tests.push_back(test.to_string());
    }
    auto sorted = groups | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
    std::ranges::sort(sorted, {}, &MetadataGroup::tests);
    return sorted;
  }

  const Shape& shape_;
  KindsByPath result_members_, wrapper_members_;
  std::unordered_map<MemberId, std::string> paths_;
};

using NodesByPath = std::unordered_map<std::string_view, ShapeNode*>;

KindSet read_kinds(JsonValue names) {
  KindSet kinds;
  for (const JsonValue name : as_array(names)) kinds |= {parse_enum<ValueKind>(as_string(name)).value()};
  return kinds;
}

ShapeNode& find_listed_node(const NodesByPath& nodes, std::string_view path) {
  const auto node = nodes.find(path);
  if (node == nodes.end()) {
    throw std::runtime_error(std::format("the snapshot refers to the path \"{}\", but does not list it",
                                         truncate_text(digest_private_keys(path))));
  }
  return *node->second;
}

NodesByPath read_nodes(JsonValue members, ShapeNode& root) {
  std::map<std::string_view, JsonValue> sorted_members;
  for (const auto member : as_object(members)) sorted_members.emplace(member.key, member.value);
  NodesByPath nodes;
  for (const auto& [path, kinds] : sorted_members) {
    if (std::cmp_greater(std::ranges::count(path, '/'), max_shape_depth))
      throw std::runtime_error(std::format("a path in the snapshot has more than {} segments", max_shape_depth));
    const std::size_t separator = path.rfind('/');
    ShapeNode& node =
        path.empty() ? root : find_listed_node(nodes, path.substr(0, separator)).add_child(path.substr(separator + 1));
    node.kinds = read_kinds(kinds);
    if (!node.is_present()) throw std::runtime_error("a path in the snapshot has no kind except \"absent\"");
    nodes[path] = &node;
  }
  return nodes;
}

RowShape read_row_shape(JsonValue group, const NodesByPath& nodes) {
  RowShape shape;
  for (const auto member : as_object(*find_member(group, "members")))
    shape.push_back(make_row_member(find_listed_node(nodes, member.key), read_kinds(member.value)));
  normalize_row_shape(shape);
  return shape;
}

}  // namespace

bool is_snapshot(JsonValue root) { return get_string_member(root, "kind") == snapshot_label; }

std::string format_snapshot(const Shape& shape) {
  return to_json_string([&](JsonWriter& out) { SnapshotWriter(shape).write(out); });
}

Shape parse_snapshot(const Source& source) {
  const auto document = parse_versioned_file(source, snapshot_format);
  const JsonValue root = document->get_root();
  Shape shape;
  shape.version = parse_enum<SchemaVersion>(get_string_member(root, "schema")).value_or(latest_version);
  const NodesByPath nodes = read_nodes(*find_member(root, "members"), shape.result);
  read_nodes(*find_member(root, "wrapper"), shape.wrapper);
  shape.snapshot_outcomes.emplace();
  for (const JsonValue group : get_array_items(root, "/outcomes")) {
    const auto outcome = RowOutcome::parse(get_string_member(group, "result"), get_string_member(group, "reason"),
                                           group["pester"].get_bool().value());
    add_outcome_shape(*shape.snapshot_outcomes, {outcome, read_row_shape(group, nodes)});
  }
  for (const JsonValue group : get_array_items(root, "/metadata")) {
    RowShape metadata = read_row_shape(group, nodes);
    // Only declared members are metadata, which bounds the size of each test's copy.
    std::erase_if(metadata, [](const RowMember& member) { return !member.is_test_metadata; });
    for (const JsonValue test : get_array_items(group, "/tests"))
      add_outcome_shape(shape.tests[TestKey::parse(as_string(test))], {{}, metadata});
  }
  return shape;
}

}  // namespace conform::shape_diff
