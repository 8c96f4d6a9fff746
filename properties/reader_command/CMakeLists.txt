add_layer(conform_reader_command)

target_link_libraries(conform_reader_command PUBLIC
  conform_generators
  conform_process
  conform_readers
  conform_reference
  conform_json
  conform_findings
  conform_support
  conform_text
)

target_sources(conform_reader_command PRIVATE
  change_bisector.cpp
  change_bisector.hpp
  control_file.cpp
  control_file.hpp
  edge_cases.cpp
  edge_cases.hpp
  evaluate_user_command.cpp
  evaluate_user_command.hpp
  member_change.cpp
  member_change.hpp
  paired_rows.hpp
  placeholders.cpp
  placeholders.hpp
  reader_runner.cpp
  reader_runner.hpp
)
