add_layer(conform_readers)

target_link_libraries(conform_readers PUBLIC
  conform_check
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

target_sources(conform_readers PRIVATE
  check_readers.cpp
  check_readers.hpp
  columns.cpp
  columns.hpp
  comparison.cpp
  comparison.hpp
  difference.hpp
  evaluate_gate.cpp
  evaluate_gate.hpp
  evaluate_query.cpp
  evaluate_query.hpp
  evaluate_readers.cpp
  evaluate_readers.hpp
  html_input.cpp
  html_input.hpp
  legacy_contract.cpp
  legacy_contract.hpp
  profile.cpp
  profile.hpp
  read_error_finder.cpp
  read_error_finder.hpp
  required_schema.cpp
  required_schema.hpp
  rewritten_field.cpp
  rewritten_field.hpp
  row_field.cpp
  row_field.hpp
  run_file.cpp
  run_file.hpp
  suggestions.cpp
  suggestions.hpp
  xml_cases.cpp
  xml_cases.hpp
)

add_test_sources(
  result_form_test.cpp
)
