add_layer(conform_reference)

target_link_libraries(conform_reference PUBLIC
  conform_parsers
  conform_model
  conform_json
  conform_findings
  conform_support
  conform_text
)

target_sources(conform_reference PRIVATE
  member_rewrites.hpp
  merged_catalogs.cpp
  merged_catalogs.hpp
  merged_result.cpp
  merged_result.hpp
  merged_steps.cpp
  merged_steps.hpp
  planner.cpp
  planner.hpp
  sample_catalog.hpp
  sample_scenario.cpp
  sample_scenario.hpp
  sample_steps.cpp
  sample_steps.hpp
  scenario.hpp
  serialize_xml.cpp
  serialize_xml.hpp
  simulated_catalogs.cpp
  simulated_catalogs.hpp
  simulated_config.cpp
  simulated_config.hpp
  simulated_result.cpp
  simulated_result.hpp
  simulated_row.cpp
  simulated_row.hpp
  simulated_run.cpp
  simulated_run.hpp
  simulated_steps.cpp
  simulated_steps.hpp
  write_counters.cpp
  write_counters.hpp
  write_steps.cpp
  write_steps.hpp
)

add_test_sources(
  merged_steps_test.cpp
  planner_test.cpp
)
