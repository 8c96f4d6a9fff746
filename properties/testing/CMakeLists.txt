set(sources
  merge_variants.cpp
  plan_variants.cpp
  producers.hpp
  reference_results.cpp
  reference_results.hpp
  run_generators.cpp
  run_generators.hpp
  variants.cpp
  variants.hpp
)
add_test_sources(${sources})

# These spend their run time on JSON trees, so they are optimized, unlike the other tests.
set_source_files_properties(${sources} DIRECTORY ${PROJECT_SOURCE_DIR}
  PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
