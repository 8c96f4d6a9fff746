# One libFuzzer program for all targets, under ASan and UBSan. ./dev fuzz configures it with clang.
cmake_minimum_required(VERSION 4.4)
project(maester-conform-fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_BUILD_TYPE Fuzz)
set(BUILD_TESTING OFF)
set(CONFORM_STATIC_RUNTIME OFF)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  -D_GLIBCXX_ASSERTIONS -Wno-c23-extensions)
add_subdirectory(.. product EXCLUDE_FROM_ALL)

add_executable(conform-fuzz)
target_link_libraries(conform-fuzz PRIVATE
  conform_shape_diff
  conform_schema_diff
  conform_readers
  conform_check
  conform_parsers
  conform_schema
  conform_model
  conform_json
  conform_support
  conform_text
)

target_sources(conform-fuzz PRIVATE
  html_reports.cpp
  input_files.cpp
  legacy_tables.cpp
  main.cpp
  shape_files.cpp
  string_formats.cpp
  fuzz_target.hpp
  user_files.cpp
)

target_link_options(conform-fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
