add_layer(conform_support)

target_link_libraries(conform_support PUBLIC
  conform_text
  Threads::Threads
  dependency::pugixml
)

target_sources(conform_support PRIVATE
  arena.hpp
  basic_random_source.hpp
  copy_to_arena.hpp
  embedded_files.hpp
  enum.hpp
  field.hpp
  index_range.hpp
  parallel.cpp
  parallel.hpp
  platform/file_buffer.cpp
  platform/file_buffer.hpp
  platform/file_descriptor.cpp
  platform/file_descriptor.hpp
  platform/file_system.hpp
  platform/output_file.cpp
  platform/output_file.hpp
  platform/process_tree.hpp
  platform/resources.hpp
  platform/signals.hpp
  platform/startup.hpp
  platform/temporary_directory.cpp
  platform/temporary_directory.hpp
  thread_pool.cpp
  thread_pool.hpp
  tribool.hpp
  write_to_string.hpp
  xml_document.hpp
  ${PROJECT_BINARY_DIR}/generated/embedded.cpp
)

if(WIN32)
  target_sources(conform_support PRIVATE platform/windows.cpp)
  # The macros of windows.h would reach the other files.
  set_source_files_properties(platform/windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(conform_support PRIVATE platform/linux.cpp)
endif()

add_test_sources(
  parallel_test.cpp
)
