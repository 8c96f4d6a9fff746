add_layer(conform_parsers)

target_link_libraries(conform_parsers PUBLIC
  conform_schema
  conform_model
  conform_json
  conform_input
  conform_findings
  conform_support
  conform_text
  dependency::expat
  dependency::pugixml
)

target_sources(conform_parsers PRIVATE
  loaded_parts.cpp
  loaded_parts.hpp
  pester/pester_run.cpp
  pester/pester_run.hpp
  pester/read_pester_run.cpp
  pester/read_pester_run.hpp
  read_config.cpp
  read_config.hpp
  read_counters.cpp
  read_counters.hpp
  read_envelope.cpp
  read_envelope.hpp
  read_result.cpp
  read_result.hpp
  read_row.cpp
  read_row.hpp
  xml/declared_encoding.cpp
  xml/declared_encoding.hpp
  xml/junit.cpp
  xml/nunit.cpp
  xml/oversized_text.cpp
  xml/oversized_text.hpp
  xml/pester_data.cpp
  xml/pester_data.hpp
  xml/well_formed.cpp
  xml/well_formed.hpp
  xml/xml_element.cpp
  xml/xml_element.hpp
  xml/xml_file.cpp
  xml/xml_file.hpp
)
