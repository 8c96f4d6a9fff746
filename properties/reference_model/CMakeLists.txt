# The specification's invariants, as RapidCheck properties of the reference model. This directory has only tests.
add_test_sources(
  merge_test.cpp
  reason_order_test.cpp
  simulated_run_test.cpp
)
