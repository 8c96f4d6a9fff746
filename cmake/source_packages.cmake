set(CONFORM_SOURCE_PACKAGES "" CACHE PATH
  "Directory of Debian source packages, which ./dev downloads; with it, the executables are linked statically")

# Sets <output_variable> to the directory of the source package <package>.
function(find_source_package output_variable package)
  set(directory "${CONFORM_SOURCE_PACKAGES}/${package}")
  if(NOT EXISTS "${directory}/debian")
    message(FATAL_ERROR "CONFORM_SOURCE_PACKAGES (\"${CONFORM_SOURCE_PACKAGES}\") has no source package ${package}")
  endif()
  set(${output_variable} "${directory}" PARENT_SCOPE)
endfunction()
