add_layer(conform_schema_diff)

target_link_libraries(conform_schema_diff PUBLIC
  conform_check
  conform_schema
  conform_model
  conform_json
  conform_findings
  conform_support
  conform_text
  dependency::icu
)

target_sources(conform_schema_diff PRIVATE
  array_search.cpp
  compatible_additions.cpp
  compatible_additions.hpp
  container_search.hpp
  diff_schemas.cpp
  diff_schemas.hpp
  explain_change.cpp
  explain_change.hpp
  ignored_keywords.hpp
  match_counts.cpp
  match_counts.hpp
  object_search.cpp
  scalar_search.cpp
  scalar_search.hpp
  schema_locations.cpp
  schema_locations.hpp
  schema_translator.cpp
  schema_translator.hpp
  solver.cpp
  solver.hpp
  string_search.cpp
  string_search.hpp
  term_table.cpp
  term_table.hpp
  validate_corpus.cpp
  validate_corpus.hpp
)

add_test_sources(
  diff_schemas_test.cpp
  released_schemas_test.cpp
  soundness_test.cpp
  testing/run_diff.hpp
)
