add_layer(conform_reports)

target_link_libraries(conform_reports PUBLIC
  conform_json
  conform_input
  conform_findings
  conform_support
  conform_text
  dependency::re2
)

target_sources(conform_reports PRIVATE
  annotations.cpp
  certification.cpp
  certification.hpp
  group_result.cpp
  group_result.hpp
  html.cpp
  json.cpp
  junit.cpp
  markdown.cpp
  reader_summary.cpp
  reader_summary.hpp
  recognition.cpp
  recognition.hpp
  report_format.hpp
  rule_reference.cpp
  rule_reference.hpp
  sarif.cpp
  summary.cpp
  summary.hpp
  text.cpp
)

add_test_sources(
  formats_test.cpp
  recognition_test.cpp
)
