add_layer(conform_text)

target_link_libraries(conform_text PUBLIC
  dependency::icu
)

target_sources(conform_text PRIVATE
  case_insensitive_map.hpp
  collation.cpp
  collation.hpp
  format_instantiation.cpp
  format_instantiation.hpp
  key_table.hpp
  short_string.hpp
  sparse_string.hpp
  strings.cpp
  strings.hpp
  time.cpp
  time.hpp
  wildcard.cpp
  wildcard.hpp
)

add_test_sources(
  collation_test.cpp
  strings_test.cpp
  strip_prefix_test.cpp
  time_test.cpp
  truncated_list_test.cpp
  wildcard_test.cpp
)
