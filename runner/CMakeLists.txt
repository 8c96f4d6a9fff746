add_layer(conform_runner)

target_link_libraries(conform_runner PUBLIC
  conform_reports
  conform_reader_command
  conform_certify
  conform_protocol
  conform_baseline
  conform_shape_diff
  conform_schema_diff
  conform_readers
  conform_check
  conform_reference
  conform_schema
  conform_model
  conform_json
  conform_input
  conform_findings
  conform_support
  conform_text
)

target_sources(conform_runner PRIVATE
  certify.cpp
  check.cpp
  command_line.cpp
  commands.hpp
  export.cpp
  generate.cpp
  given_options.cpp
  given_options.hpp
  options.cpp
  options.hpp
  outputs.cpp
  outputs.hpp
  progress_indicator.hpp
  provenance.cpp
  provenance.hpp
  readers.cpp
  reference.cpp
  rules.cpp
  saved_parts.cpp
  saved_parts.hpp
  schema_diff.cpp
  shape_diff.cpp
  write_reports.cpp
)

add_test_sources(
  action_test.cpp
  bad_input_test.cpp
  baseline_test.cpp
  causes_test.cpp
  certify_test.cpp
  check_test.cpp
  cross_file_test.cpp
  discovery_test.cpp
  docs_test.cpp
  every_command_test.cpp
  fixtures_test.cpp
  generated_steps_test.cpp
  html_input_test.cpp
  layers_test.cpp
  maester_adapter_test.cpp
  outputs_test.cpp
  patterns_test.cpp
  readers_command_test.cpp
  readers_corpus_test.cpp
  readers_fleet_test.cpp
  readers_test.cpp
  readers_upgrade_test.cpp
  result_rules_test.cpp
  schema_diff_test.cpp
  shape_diff_test.cpp
  tenant_data_test.cpp
  testing/readers_fixture.hpp
  xml_input_test.cpp
)

add_executable(maester-conform main.cpp)
target_link_libraries(maester-conform PRIVATE conform_runner)
if(TARGET mimalloc)
  target_sources(maester-conform PRIVATE allocator.cpp)
  target_link_libraries(maester-conform PRIVATE mimalloc)
endif()
set_target_properties(maester-conform PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
