cmake_minimum_required(VERSION 4.4)
project(maester-conform VERSION 0.2.0 LANGUAGES CXX)
include(cmake/compiler.cmake)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(BUILD_TESTING "Build the tests" ON)
option(CONFORM_STATIC_RUNTIME "Link libstdc++ and libgcc statically; sanitizer builds need the shared ones" ON)
set(CONFORM_CORPUS "${PROJECT_SOURCE_DIR}/../shared/corpus" CACHE PATH "Directory of real results; optional")

add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
# In a unity build, GCC treats each included source file as a header.
add_compile_options($<$<AND:$<CXX_COMPILER_ID:GNU>,$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>>:-Wno-subobject-linkage>)
include(cmake/source_packages.cmake)
if(CONFORM_SOURCE_PACKAGES)
  # Not -static-pie, with which libstdc++ cannot start a thread: it refers to the pthread functions weakly.
  add_link_options(-static LINKER:--gc-sections)
  if(NOT WIN32)
    # The start-up code would read all unwind tables, unless these weak references stay undefined. The unwinder then uses
    # the index that the linker builds.
    add_link_options(LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
  endif()
elseif(CONFORM_STATIC_RUNTIME)
  # The libstdc++ of Debian 12 is older than the compiler's.
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

if(WIN32)
  include(cmake/windows.cmake)
endif()
include(cmake/dependencies.cmake)
include(cmake/generate.cmake)
include(cmake/layers.cmake)
include(cmake/targets.cmake)

foreach(layer ${layers})
  add_subdirectory(${layer})
endforeach()

add_executable(bare-parse EXCLUDE_FROM_ALL bench/bare_parse.cpp)
target_link_libraries(bare-parse PRIVATE simdjson::simdjson)

include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_subdirectory(validators/testing)
  add_subdirectory(properties/testing)
  add_subdirectory(properties/reference_model)
  add_executable(conform-tests EXCLUDE_FROM_ALL)
  # Tests spend their time in the library, and compile several times faster unoptimised.
  target_compile_options(conform-tests PRIVATE -O0)
  target_link_libraries(conform-tests PRIVATE conform_test_inputs GTest::gmock GTest::gtest_main
    dependency::rapidcheck)
  target_precompile_headers(conform-tests PRIVATE ${common_headers} <gmock/gmock.h> <nlohmann/json.hpp>)
  set_target_properties(conform-tests PROPERTIES UNITY_BUILD ON)
  set_unity_groups(conform-tests conform_test_inputs INTERFACE_SOURCES)
  add_dependencies(conform-tests maester-conform)
  set_source_files_properties(validators/testing/directories.cpp PROPERTIES COMPILE_DEFINITIONS
    "CONFORM_SOURCE=\"${PROJECT_SOURCE_DIR}\";CONFORM_CORPUS=\"${CONFORM_CORPUS}\";CONFORM_BUILD=\"${PROJECT_BINARY_DIR}\"")
  gtest_discover_tests(conform-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

  add_test(NAME Toolchain.DevChecksVersions COMMAND ${PROJECT_SOURCE_DIR}/scripts/toolchain_test.sh)
  add_test(NAME Toolchain.CMakeRejectsOldCompiler COMMAND ${CMAKE_COMMAND} -DCMAKE_CXX_COMPILER_ID=GNU
    -DCMAKE_CXX_COMPILER_VERSION=15.2.0 -P ${PROJECT_SOURCE_DIR}/cmake/compiler.cmake)
  set_tests_properties(Toolchain.CMakeRejectsOldCompiler PROPERTIES
    PASS_REGULAR_EXPRESSION "CMake Error.*needs GCC 16 or later.*GNU 15.2.0")
endif()
