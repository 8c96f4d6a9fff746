add_layer(conform_shape_diff)

target_link_libraries(conform_shape_diff PUBLIC
  conform_check
  conform_parsers
  conform_schema
  conform_model
  conform_json
  conform_input
  conform_findings
  conform_support
  conform_text
)

target_sources(conform_shape_diff PRIVATE
  built_in_schema.hpp
  collect_shape.cpp
  collect_shape.hpp
  compare_shapes.cpp
  compare_shapes.hpp
  diff_sides.cpp
  diff_sides.hpp
  draft_schema.cpp
  draft_schema.hpp
  find_renames.cpp
  find_renames.hpp
  member_traits.cpp
  member_traits.hpp
  read_side.cpp
  read_side.hpp
  row_shape.cpp
  row_shape.hpp
  shape.cpp
  shape.hpp
  snapshot.cpp
  snapshot.hpp
  test_evidence.cpp
  test_evidence.hpp
  test_key.cpp
  test_key.hpp
  value_kind.cpp
  value_kind.hpp
)

add_test_sources(
  compare_shapes_test.cpp
  corpus_test.cpp
  snapshot_test.cpp
  testing/shapes.hpp
)
