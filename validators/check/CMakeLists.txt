add_layer(conform_check)

target_link_libraries(conform_check PUBLIC
  conform_rules
  conform_parsers
  conform_schema
  conform_model
  conform_json
  conform_input
  conform_findings
  conform_support
  conform_text
)

target_sources(conform_check PRIVATE
  check_files.cpp
  check_files.hpp
  error_response.cpp
  error_response.hpp
  html_files.cpp
  html_files.hpp
  invisible_characters.cpp
  invisible_characters.hpp
  latest_results.cpp
  latest_results.hpp
  leading_findings.cpp
  leading_findings.hpp
  missing_results.cpp
  missing_results.hpp
  preload_schema.cpp
  preload_schema.hpp
  related_files.cpp
  related_files.hpp
  rule_inputs.cpp
  rule_inputs.hpp
  run_summary.cpp
  run_summary.hpp
  serialization_depth.cpp
  serialization_depth.hpp
  unrelated_file.cpp
  unrelated_file.hpp
  validate_file.cpp
  validate_file.hpp
  validate_result.cpp
  validate_result.hpp
  xml_pairing.cpp
  xml_pairing.hpp
)

add_test_sources(
  corpus_test.cpp
  exceptions_test.cpp
  mutation_test.cpp
  schema_version_test.cpp
)
