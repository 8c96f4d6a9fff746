# The third-party libraries. Static archives are preferred: each shared library costs start-up time. For Windows,
# packaging/windows/dependencies builds them.

find_package(Threads REQUIRED)

if(CONFORM_SOURCE_PACKAGES)
  # Debian has simdjson only as a shared library.
  find_source_package(simdjson_directory simdjson)
  add_library(simdjson STATIC ${simdjson_directory}/singleheader/simdjson.cpp)
  add_library(simdjson::simdjson ALIAS simdjson)
  target_include_directories(simdjson SYSTEM PUBLIC ${simdjson_directory}/singleheader)
  target_compile_definitions(simdjson PUBLIC SIMDJSON_THREADS_ENABLED=1)
  target_compile_options(simdjson PRIVATE -w)
  set_target_properties(simdjson PROPERTIES CXX_STANDARD 17)
else()
  find_package(simdjson REQUIRED)
endif()

# Not for Windows, where GCC 15 emulates the thread-local storage on which mimalloc's speed depends.
if(CONFORM_SOURCE_PACKAGES AND NOT WIN32)
  find_source_package(mimalloc_directory mimalloc)
  add_library(mimalloc STATIC ${mimalloc_directory}/src/static.c)
  # Compiled as C++, its operator new throws std::bad_alloc instead of aborting.
  set_source_files_properties(${mimalloc_directory}/src/static.c PROPERTIES LANGUAGE CXX)
  target_include_directories(mimalloc SYSTEM PUBLIC ${mimalloc_directory}/include)
  target_compile_definitions(mimalloc PRIVATE NDEBUG)
  target_compile_options(mimalloc PRIVATE -w -ftls-model=initial-exec)
  set_target_properties(mimalloc PROPERTIES CXX_STANDARD 17)
endif()

# Adds the target dependency::<name>, which links the libraries named after <name>, in that order.
function(add_dependency name)
  add_library(dependency::${name} INTERFACE IMPORTED)
  foreach(library ${ARGN})
    find_library(${library}_library NAMES lib${library}.a ${library} REQUIRED)
    target_link_libraries(dependency::${name} INTERFACE ${${library}_library})
  endforeach()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/icu_data.cmake)

add_dependency(b64 b64)
add_dependency(expat expat)
add_dependency(icu icui18n icuuc)
target_link_libraries(dependency::icu INTERFACE conform_icu_data ${CMAKE_DL_LIBS})
add_dependency(md md)
add_dependency(pugixml pugixml)
add_dependency(rapidcheck rapidcheck)
add_dependency(re2 re2)
add_dependency(uv uv_a)
add_dependency(valijson)
target_compile_definitions(dependency::valijson INTERFACE VALIJSON_USE_EXCEPTIONS=1)
add_dependency(zlib z)
