add_layer(conform_process)

target_link_libraries(conform_process PUBLIC
  conform_support
  conform_text
  dependency::uv
)

target_sources(conform_process PRIVATE
  subprocess.cpp
  subprocess.hpp
)

add_test_sources(
  subprocess_test.cpp
)
