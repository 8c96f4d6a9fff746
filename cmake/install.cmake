# cmake --install, and the packages of CPack.

include(GNUInstallDirs)

install(TARGETS maester-conform)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The Debian packages of the libraries in the executable. Their notices refer to the common license texts.
set(licensed_packages libb64-dev libcli11-dev libexpat1-dev libicu-dev libmd-dev libpugixml-dev librapidcheck-dev
  libre2-dev libsimdjson-dev libstdc++6 libuv1-dev libvalijson-dev nlohmann-json3-dev robin-map-dev zlib1g-dev)
if(WIN32)
  list(APPEND licensed_packages mingw-w64-common)
else()
  list(APPEND licensed_packages libc6-dev libmimalloc-dev)
endif()
foreach(package ${licensed_packages})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package}.txt)
endforeach()
foreach(license Apache-2.0 GPL-3 LGPL-2.1)
  install(FILES /usr/share/common-licenses/${license} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${license}.txt)
endforeach()

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR DEB TGZ)
endif()
string(TOLOWER maester-conform-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Conformance and compatibility suite for the result files of Maester")
set(CPACK_PACKAGE_DESCRIPTION "Checks results, producers, schema changes and 2.x consumers, with reports for CI systems.")
set(CPACK_PACKAGE_CONTACT "The maester-conform project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
include(CPack)
