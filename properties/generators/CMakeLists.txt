add_layer(conform_generators)

target_link_libraries(conform_generators PUBLIC
  conform_protocol
  conform_reference
  conform_model
  conform_support
  conform_text
  dependency::rapidcheck
)

target_sources(conform_generators PRIVATE
  case_spec.cpp
  case_spec.hpp
  large_scenarios.cpp
  merges.cpp
  merges.hpp
  mutation.cpp
  mutation.hpp
  packing.cpp
  packing.hpp
  plans.cpp
  random_source.hpp
  runs.cpp
  scenarios.hpp
  shrink.cpp
  shrink.hpp
  step_plans.cpp
)
