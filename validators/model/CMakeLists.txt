add_layer(conform_model)

target_link_libraries(conform_model PUBLIC
  conform_json
  conform_findings
  conform_support
  conform_text
)

target_sources(conform_model PRIVATE
  applicability_check.cpp
  applicability_check.hpp
  conventions.cpp
  conventions.hpp
  counters.hpp
  detect_version.cpp
  detect_version.hpp
  document_kind.cpp
  document_kind.hpp
  identity_redaction.hpp
  invocation.cpp
  invocation.hpp
  merge.cpp
  merge.hpp
  reason_code.cpp
  reason_code.hpp
  result.hpp
  result_traces.cpp
  result_traces.hpp
  row.hpp
  run_options.cpp
  run_options.hpp
  schema_version.cpp
  schema_version.hpp
  step.hpp
  step_computation.cpp
  step_computation.hpp
  step_graph.cpp
  step_graph.hpp
  step_status.cpp
  step_status.hpp
  xml_outcome.cpp
  xml_outcome.hpp
)

add_test_sources(
  invocation_test.cpp
  step_graph_test.cpp
  step_status_test.cpp
)
