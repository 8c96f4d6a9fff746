add_layer(conform_json)

target_link_libraries(conform_json PUBLIC
  conform_input
  conform_findings
  conform_support
  conform_text
  dependency::md
  simdjson::simdjson
)

target_sources(conform_json PRIVATE
  credential.cpp
  credential.hpp
  field_reader.cpp
  field_reader.hpp
  finding_key.cpp
  finding_key.hpp
  json_comments.cpp
  json_comments.hpp
  json_document.cpp
  json_document.hpp
  json_pointer.cpp
  json_pointer.hpp
  json_scanner.cpp
  json_scanner.hpp
  json_tree.cpp
  json_tree.hpp
  json_value.cpp
  json_value.hpp
  json_writer.cpp
  json_writer.hpp
  locate_findings.cpp
  locate_findings.hpp
  member_values.hpp
  redaction.cpp
  redaction.hpp
  row_split.cpp
  row_split.hpp
  surrounding_text.cpp
  surrounding_text.hpp
  syntax_error.cpp
  syntax_error.hpp
  visible_finding.hpp
)

add_test_sources(
  credential_test.cpp
  json_pointer_test.cpp
  json_value_test.cpp
  redaction_test.cpp
  row_split_test.cpp
)
