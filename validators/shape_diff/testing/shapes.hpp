#pragma once

#include <format>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/shape_diff/collect_shape.hpp"
#include "validators/shape_diff/compare_shapes.hpp"
#include "validators/shape_diff/snapshot.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::shape_diff::testing {

using Json = nlohmann::ordered_json;

inline Json parse_example(const std::string& name) { return Json::parse(conform::testing::read_example(name)); }

inline Shape compute_shape(const std::vector<Json>& results) {
  Shape shape;
  for (const Json& result : results) {
    const auto source = Source::from_bytes("result.json", result.dump(2));
    shape.merge(collect_shape(std::make_shared<const JsonDocument>(source, RowSplitMode::Exact), {}).shape);
  }
  shape.mark_absent_members();
  return shape;
}

inline Shape compute_shape(const Json& result) { return compute_shape(std::vector<Json>(1, result)); }

inline Shape convert_to_snapshot(const Shape& shape) {
  return parse_snapshot(Source::from_bytes("shape.json", format_snapshot(shape)));
}

/// Returns "RULE PATH" for each change of at least `min_severity`.
inline std::vector<std::string> list_changes(const Shape& old_shape, const Shape& new_shape,
                                             Severity min_severity = Severity::Note) {
  std::vector<std::string> lines;
  for (const ShapeChange& change : compare_shapes(old_shape, new_shape).changes) {
    if (change.rule->severity <= min_severity) lines.push_back(std::format("{} {}", change.rule->id, change.path));
  }
  return lines;
}

}  // namespace conform::shape_diff::testing
