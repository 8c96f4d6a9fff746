# Rejects an unsupported compiler. Clang is for the fuzz build, with the standard library of GCC 16. The newest cross
# compiler for Windows is GCC 15.

if(NOT CMAKE_CROSSCOMPILING
    AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
    AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
  message(FATAL_ERROR "maester-conform needs GCC 16 or later.\n"
    "The compiler is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER}).\n"
    "Run ./dev build, which gets GCC 16 from conda-forge if micromamba is installed, or set CXX to a GCC 16 and "
    "configure again with --fresh.")
endif()
