// Fuzz targets for the inputs of shape-diff: snapshots and results.
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/fuzz_target.hpp"
#include "validators/shape_diff/collect_shape.hpp"
#include "validators/shape_diff/compare_shapes.hpp"
#include "validators/shape_diff/draft_schema.hpp"
#include "validators/shape_diff/snapshot.hpp"

namespace conform::shape_diff {
namespace {

/// Throws InputError.
Shape compute_result_shape(std::string_view text) {
  const auto source = Source::from_bytes("result", std::string(text));
  Shape shape = collect_shape(std::make_shared<const JsonDocument>(source, RowSplitMode::Exact), {}).shape;
  shape.mark_absent_members();
  return shape;
}

void compare_with_example(const Shape& shape) {
  static const Shape example = compute_result_shape(get_example_text("run.json"));
  compare_shapes(shape, example);
  compare_shapes(example, shape);
  format_draft_schema(shape);
}

void fuzz_snapshots(std::string_view input) {
  std::optional<Shape> shape;
  try {
    shape = parse_snapshot(Source::from_bytes("snapshot", std::string(input)));
  } catch (const std::runtime_error&) {
    return;
  }
  compare_with_example(*shape);
  format_snapshot(*shape);
}

/// The snapshot of any result must be readable, and have the members of that result.
void fuzz_result_shapes(std::string_view input) {
  std::optional<Shape> shape;
  try {
    shape = compute_result_shape(input);
  } catch (const InputError&) {
    return;
  }
  compare_with_example(*shape);
  const std::string text = format_snapshot(*shape);
  if (!shape->find_rows()) return;
  require(format_snapshot(parse_snapshot(Source::from_bytes("snapshot", text))) == text);
}

std::vector<std::string> get_example_results() {
  return {get_example_text("run.json"), get_example_text("tenants.json"), get_example_text("maester-1.0.json")};
}

std::vector<std::string> make_example_snapshots() {
  std::vector<std::string> texts = get_example_results();
  for (std::string& text : texts) text = format_snapshot(compute_result_shape(text));
  return texts;
}

const FuzzTarget snapshot_target("snapshots", fuzz_snapshots, make_example_snapshots);
const FuzzTarget result_shape_target("shapes", fuzz_result_shapes, get_example_results);

}  // namespace
}  // namespace conform::shape_diff
