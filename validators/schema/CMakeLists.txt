add_layer(conform_schema)

target_link_libraries(conform_schema PUBLIC
  conform_model
  conform_json
  conform_input
  conform_findings
  conform_support
  conform_text
  dependency::re2
  dependency::valijson
)

target_sources(conform_schema PRIVATE
  custom_constraints.cpp
  custom_constraints.hpp
  decimal.cpp
  decimal.hpp
  failed_keyword_finder.cpp
  failed_keyword_finder.hpp
  html_omissions.cpp
  html_omissions.hpp
  keywords.cpp
  keywords.hpp
  leaf_schema.cpp
  leaf_schema.hpp
  normalize_schema.cpp
  normalize_schema.hpp
  pattern.cpp
  pattern.hpp
  result_schemas.hpp
  schema.cpp
  schema.hpp
  schema_file.cpp
  schema_file.hpp
  schema_reporter.cpp
  schema_reporter.hpp
  schema_validator.cpp
  schema_validator.hpp
  schema_walker.cpp
  schema_walker.hpp
  uri.cpp
  uri.hpp
  valijson_adapter.hpp
  valijson_value.cpp
  valijson_value.hpp
  versioned_file.cpp
  versioned_file.hpp
)

add_test_sources(
  custom_constraints_test.cpp
  normalize_schema_test.cpp
  schema_test.cpp
)
