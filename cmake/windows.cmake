# The settings of the Windows build, which packaging/build_packages.sh configures.

enable_language(RC)

find_path(windows_include_directory uv.h REQUIRED)
include_directories(SYSTEM ${windows_include_directory})
add_compile_definitions(NOMINMAX U_STATIC_IMPLEMENTATION WIN32_LEAN_AND_MEAN XML_STATIC _WIN32_WINNT=0x0A00)
# An unoptimized unity file has more sections than the default object format allows.
add_compile_options(-Wa,-mbig-obj)
# GCC does not align the stack for the AVX registers of simdjson on Windows, so an aligned move would crash.
add_compile_options(-Wa,-muse-unaligned-vector-move)
# The stack has the size that it has on Linux, which the limits on nesting assume.
add_link_options(LINKER:--stack,8388608 LINKER:--no-insert-timestamp)
# libstdc++exp has the console output of std::print; the others are what libuv calls.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lstdc++exp -liphlpapi -lpsapi -luserenv -lws2_32")

configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/resources.rc.in generated/resources.rc @ONLY)
cmake_language(DEFER CALL target_sources maester-conform PRIVATE ${PROJECT_BINARY_DIR}/generated/resources.rc)
