add_layer(conform_input)

target_link_libraries(conform_input PUBLIC
  conform_findings
  conform_support
  conform_text
  dependency::icu
  dependency::md
)

target_sources(conform_input PRIVATE
  binary_content.cpp
  binary_content.hpp
  byte_block.hpp
  current_exception.cpp
  current_exception.hpp
  encoding.cpp
  encoding.hpp
  input_digests.cpp
  input_digests.hpp
  limits.cpp
  limits.hpp
  paths.cpp
  paths.hpp
  position.cpp
  position.hpp
  source.cpp
  source.hpp
  text_problems.cpp
  text_problems.hpp
  utf16.cpp
  utf16.hpp
  xml_encoding.cpp
  xml_encoding.hpp
)

add_test_sources(
  position_test.cpp
  text_problems_test.cpp
  utf16_test.cpp
  xml_encoding_test.cpp
)
