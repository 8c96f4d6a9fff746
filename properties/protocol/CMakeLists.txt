add_layer(conform_protocol)

target_link_libraries(conform_protocol PUBLIC
  conform_process
  conform_rules
  conform_reference
  conform_parsers
  conform_schema
  conform_model
  conform_json
  conform_input
  conform_findings
  conform_support
  conform_text
  dependency::pugixml
)

target_sources(conform_protocol PRIVATE
  case.cpp
  case.hpp
  describe.cpp
  describe.hpp
  difference.cpp
  difference.hpp
  plan_request.cpp
  producer.cpp
  producer.hpp
  protocol_client.cpp
  protocol_client.hpp
  request.cpp
  request.hpp
  serve.cpp
  serve.hpp
  xml_outline.cpp
  xml_outline.hpp
)
