add_layer(conform_baseline)

target_link_libraries(conform_baseline PUBLIC
  conform_schema
  conform_json
  conform_findings
)

target_sources(conform_baseline PRIVATE
  baseline.cpp
  baseline.hpp
  rule_commands.cpp
  rule_commands.hpp
)
