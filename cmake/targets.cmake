# Functions for the CMakeLists.txt of each layer.

set(format_instantiation_header ${PROJECT_SOURCE_DIR}/validators/text/format_instantiation.hpp)
# Parsing these takes most of the compile time of a small file.
set(common_headers <algorithm> <chrono> <deque> <filesystem> <functional> <map> <memory_resource> <set> <sstream>
  <ranges> <variant> <simdjson.h> <tsl/robin_map.h> ${format_instantiation_header})

# Passes the test sources and the libraries of all layers to conform-tests.
add_library(conform_test_inputs INTERFACE)

# Adds the static library <target>. All layers share the precompiled header of the lowest, conform_text.
function(add_layer target)
  add_library(${target} STATIC)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  # The precompiled header is valid only with the macros that this library defines.
  target_link_libraries(${target} PUBLIC $<COMPILE_ONLY:simdjson::simdjson>)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_compile_options(${target} PRIVATE -include ${format_instantiation_header})
  elseif(target STREQUAL "conform_text")
    target_precompile_headers(${target} PRIVATE ${common_headers})
  else()
    target_precompile_headers(${target} REUSE_FROM conform_text)
  endif()
  # A unity build takes half the time, but GCC inlines less in it. `check` does not spend its time in the later layers.
  if(TARGET conform_check AND NOT target STREQUAL "conform_check")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  target_link_libraries(conform_test_inputs INTERFACE ${target})
  cmake_language(EVAL CODE "cmake_language(DEFER CALL set_unity_groups ${target} ${target} SOURCES)")
endfunction()

function(add_test_sources)
  target_sources(conform_test_inputs INTERFACE ${ARGN})
endfunction()

# In a unity build, makes <target> compile one translation unit per directory. The sources are read from
# <source_property> of <source_target>.
function(set_unity_groups target source_target source_property)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${source_target} ${source_property})
  list(REMOVE_ITEM sources ${generated_sources})
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${directory} group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
