add_layer(conform_certify)

target_link_libraries(conform_certify PUBLIC
  conform_laws
  conform_generators
  conform_protocol
  conform_findings
  conform_text
)

target_sources(conform_certify PRIVATE
  certify.cpp
  certify.hpp
)

add_test_sources(
  certify_test.cpp
  compatibility_test.cpp
  coverage_test.cpp
  difference_test.cpp
  generated_cases_test.cpp
)
