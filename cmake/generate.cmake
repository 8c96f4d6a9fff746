# Turns the data in schemas/ into C++ under <build>/generated, so that each fact is written once and a misspelt rule or
# reason code does not compile. Sets generated_sources.

set(generated_sources)

# A file whose text is unchanged keeps its time stamp, so that nothing is rebuilt for it.
function(write_generated name text)
  set(path "${PROJECT_BINARY_DIR}/generated/${name}")
  file(WRITE "${path}.new" "// Made by cmake/generate.cmake.\n${text}")
  file(COPY_FILE "${path}.new" "${path}" ONLY_IF_DIFFERENT)
  if(name MATCHES "\\.cpp$")
    set(generated_sources ${generated_sources} "${path}" PARENT_SCOPE)
  endif()
endfunction()

function(read_data out path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Sets <prefix>_<member> for each named member of a JSON object, to nothing where the object lacks it.
function(read_members prefix object)
  foreach(member ${ARGN})
    string(JSON value ERROR_VARIABLE missing GET "${object}" ${member})
    if(missing)
      set(value "")
    endif()
    set(${prefix}_${member} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

function(last_index out json member)
  string(JSON length LENGTH "${json}" ${member})
  math(EXPR last "${length} - 1")
  set(${out} ${last} PARENT_SCOPE)
endfunction()

function(capitalise variable)
  string(SUBSTRING "${${variable}}" 0 1 first)
  string(SUBSTRING "${${variable}}" 1 -1 rest)
  string(TOUPPER "${first}" first)
  set(${variable} "${first}${rest}" PARENT_SCOPE)
endfunction()

# Rules: one header for each file of schemas/rules, and one registry.
file(GLOB rule_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/schemas/rules/*.json")
set(includes "")
set(definitions "")
set(addresses "")
foreach(path ${rule_files})
  read_data(data "${path}")
  last_index(last "${data}" rules)
  set(declarations "")
  foreach(index RANGE ${last})
    string(JSON entry GET "${data}" rules ${index})
    read_members(rule "${entry}" id severity kind group source explanation tolerates)
    if(NOT rule_kind)
      set(rule_kind rule)
    endif()
    capitalise(rule_kind)
    capitalise(rule_severity)
    string(REPLACE "-" "_" name "${rule_id}")
    set(tolerated "{}")
    if(rule_tolerates)
      string(REGEX REPLACE "[][\n]" "" items "${rule_tolerates}")
      string(APPEND definitions "constexpr std::string_view ${name}_list[] = {${items}};\n")
      set(tolerated "${name}_list")
    endif()
    string(APPEND declarations "extern const Rule ${name};\n")
    string(APPEND definitions "constinit const Rule ${name}{\"${rule_id}\", Severity::${rule_severity}, "
      "RuleKind::${rule_kind}, \"${rule_group}\", R\"~(${rule_source})~\", R\"~(${rule_explanation})~\", ${tolerated}};\n")
    string(APPEND addresses "&rule::${name}, ")
  endforeach()
  cmake_path(GET path STEM stem)
  write_generated("${stem}_rules.hpp"
    "#pragma once\n#include \"validators/core/rule.hpp\"\nnamespace conform::rule {\n${declarations}}\n")
  string(APPEND includes "#include \"generated/${stem}_rules.hpp\"\n")
endforeach()
write_generated(rules.cpp "${includes}namespace conform::rule {\n${definitions}}
std::span<const conform::Rule* const> conform::all_rules() {
  static constexpr const Rule* rules[] = {${addresses}};
  return rules;
}\n")

# Reason codes: the enumerators, and the rows of the table in validators/model/reason_code.cpp.
read_data(data "${PROJECT_SOURCE_DIR}/schemas/reason-codes.json")
last_index(last "${data}" codes)
set(enumerators "")
set(names "")
set(rows "")
foreach(index RANGE ${last})
  string(JSON entry GET "${data}" codes ${index})
  read_members(reason "${entry}" code result stage check failsRun skipCode pester packStatus departure)
  capitalise(reason_stage)
  string(APPEND enumerators "${reason_code}, ")
  string(APPEND names "\"${reason_code}\", ")
  string(APPEND rows "ReasonInfo{.result = Outcome::${reason_result}, .stage = Stage::${reason_stage}")
  if(NOT reason_check STREQUAL "")
    string(APPEND rows ", .check = ${reason_check}")
  endif()
  if(reason_failsRun)
    string(APPEND rows ", .fails_run = true")
  endif()
  if(reason_pester)
    string(APPEND rows ", .pester = true")
  endif()
  string(APPEND rows ", .skip_code = \"${reason_skipCode}\"")
  if(reason_packStatus)
    string(APPEND rows ", .pack_status = PackStatus::${reason_packStatus}")
  endif()
  if(reason_departure)
    string(REPLACE "-" "_" name "${reason_departure}")
    string(APPEND rows ", .departure = &rule::${name}")
  endif()
  string(APPEND rows "},\n")
endforeach()
write_generated(reason_codes.hpp "#pragma once\n#include <array>\n#include <cstdint>\n#include <string_view>
namespace conform {
enum class ReasonCode : std::uint8_t { ${enumerators}};
constexpr auto names_of(ReasonCode) { return std::to_array<std::string_view>({${names}}); }
}\n")
write_generated(reason_table.inc "${rows}")

# The files that the program carries with it.
file(GLOB_RECURSE embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  schemas/*.json fixtures/*.json fixtures/*.xml properties/adapters/*.ps1 reports/html.css reports/html.js)
set(entries "")
foreach(path ${embedded})
  read_data(text "${PROJECT_SOURCE_DIR}/${path}")
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
write_generated(embedded.cpp "#include \"validators/core/embedded.hpp\"
std::span<const conform::EmbeddedFile> conform::embedded_files() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile files[] = {\n${entries}};
  return files;
}\n")
write_generated(version.hpp "#pragma once\n#include <string_view>
namespace conform {\ninline constexpr std::string_view program_version = \"${PROJECT_VERSION}\";\n}\n")
