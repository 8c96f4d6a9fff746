# Builds and installs the third-party libraries for Windows from Debian's source packages, so that both systems use the
# same versions. The libraries' own build systems take several times longer, mostly for parts that the program never calls.
cmake_minimum_required(VERSION 4.4)
project(maester-conform-dependencies LANGUAGES C CXX)
include(../../../cmake/source_packages.cmake)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-O2 -w)

# Adds and installs the static library <target>, with the source files that match the remaining arguments.
function(add_dependency target)
  file(GLOB sources ${ARGN})
  add_library(${target} STATIC ${sources})
  install(TARGETS ${target})
endfunction()

find_source_package(b64 libb64)
add_dependency(b64 ${b64}/src/*.c)
target_include_directories(b64 PRIVATE ${b64}/include)
install(DIRECTORY ${b64}/include/ TYPE INCLUDE)

find_source_package(expat expat)
add_dependency(expat ${expat}/expat/lib/xml*[ek].c)
file(CONFIGURE OUTPUT expat/expat_config.h CONTENT "")
target_include_directories(expat PRIVATE ${PROJECT_BINARY_DIR}/expat)
target_compile_definitions(expat PRIVATE BYTEORDER=1234 XML_CONTEXT_BYTES=1024 XML_DTD XML_GE=1 XML_NS XML_STATIC)
install(FILES ${expat}/expat/lib/expat.h ${expat}/expat/lib/expat_external.h TYPE INCLUDE)

find_source_package(icu icu)
add_dependency(icuuc ${icu}/source/common/*.cpp)
set(collation_sources bocsu.cpp col*.cpp rulebasedcollator.cpp sortkey.cpp ucln_in.cpp ucol*.cpp u*collationiterator.cpp)
list(TRANSFORM collation_sources PREPEND ${icu}/source/i18n/)
add_dependency(icui18n ${collation_sources})
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION)
target_compile_definitions(icui18n PRIVATE U_I18N_IMPLEMENTATION)
foreach(target icuuc icui18n)
  target_include_directories(${target} PRIVATE ${icu}/source/common ${icu}/source/i18n)
  target_compile_definitions(${target} PRIVATE U_STATIC_IMPLEMENTATION UCONFIG_NO_BREAK_ITERATION=1 UCONFIG_NO_FILE_IO=1
    UCONFIG_NO_FORMATTING=1 UCONFIG_NO_IDNA=1 UCONFIG_NO_REGULAR_EXPRESSIONS=1 UCONFIG_NO_SERVICE=1
    UCONFIG_NO_TRANSLITERATION=1)
endforeach()
install(DIRECTORY ${icu}/source/common/unicode ${icu}/source/i18n/unicode TYPE INCLUDE)

find_source_package(md libmd)
add_dependency(md ${md}/src/sha2.c ${md}/src/sha256hl.c)
file(CONFIGURE OUTPUT md/config.h CONTENT "#include <sys/param.h>\n")
target_include_directories(md PRIVATE ${md}/include ${PROJECT_BINARY_DIR}/md)
install(FILES ${md}/include/sha2.h TYPE INCLUDE)

find_source_package(pugixml pugixml)
add_dependency(pugixml ${pugixml}/src/*.cpp)
install(FILES ${pugixml}/src/pugiconfig.hpp ${pugixml}/src/pugixml.hpp TYPE INCLUDE)

find_source_package(rapidcheck rapidcheck)
add_dependency(rapidcheck ${rapidcheck}/src/*.cpp ${rapidcheck}/src/*/*.cpp ${rapidcheck}/src/*/*/*.cpp)
target_include_directories(rapidcheck PRIVATE ${rapidcheck}/include)
target_compile_options(rapidcheck PRIVATE -include cstdint)
set_target_properties(rapidcheck PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
install(DIRECTORY ${rapidcheck}/include/ TYPE INCLUDE)

# Debian removes the generated Unicode tables from this package.
find_source_package(re2 re2)
execute_process(COMMAND make --silent REBUILD_TABLES=1 re2/perl_groups.cc re2/unicode_casefold.cc re2/unicode_groups.cc
  WORKING_DIRECTORY ${re2} COMMAND_ERROR_IS_FATAL ANY)
add_dependency(re2 ${re2}/re2/*.cc ${re2}/util/rune.cc ${re2}/util/strutil.cc)
target_include_directories(re2 PRIVATE ${re2})
target_compile_definitions(re2 PRIVATE NDEBUG NOMINMAX)
install(FILES ${re2}/re2/re2.h ${re2}/re2/set.h ${re2}/re2/stringpiece.h DESTINATION include/re2)

find_source_package(uv libuv1)
add_dependency(uv_a ${uv}/src/*.c ${uv}/src/win/*.c)
target_include_directories(uv_a PRIVATE ${uv}/include ${uv}/src)
target_compile_definitions(uv_a PRIVATE NDEBUG WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0602)
target_compile_options(uv_a PRIVATE -fno-strict-aliasing)
install(DIRECTORY ${uv}/include/ TYPE INCLUDE)

find_source_package(zlib zlib)
add_dependency(z ${zlib}/*.c)
install(FILES ${zlib}/zconf.h ${zlib}/zlib.h TYPE INCLUDE)

# The header-only libraries, without the rest of /usr/include.
install(DIRECTORY /usr/include/CLI /usr/include/nlohmann /usr/include/tsl /usr/include/valijson TYPE INCLUDE)
