add_layer(conform_laws)

target_link_libraries(conform_laws PUBLIC
  conform_generators
  conform_protocol
  conform_process
  conform_check
  conform_rules
  conform_reference
  conform_parsers
  conform_model
  conform_json
  conform_findings
  conform_text
)

target_sources(conform_laws PRIVATE
  allowed_codes.cpp
  allowed_codes.hpp
  coverage.cpp
  coverage.hpp
  law_checker.cpp
  law_checker.hpp
  merge.cpp
  merge_output.cpp
  merge_output.hpp
  order.cpp
  xml.cpp
)
