add_layer(conform_findings)

target_link_libraries(conform_findings PUBLIC
  conform_support
  conform_text
)

target_sources(conform_findings PRIVATE
  certification.hpp
  finding.cpp
  finding.hpp
  fold_causes.cpp
  fold_causes.hpp
  for_each_batch.hpp
  log_text.cpp
  log_text.hpp
  outcome_counts.hpp
  provenance.hpp
  reader_summary.hpp
  report.cpp
  report.hpp
  rule.hpp
  skipped_file.hpp
  test_id.cpp
  test_id.hpp
  ${PROJECT_BINARY_DIR}/generated/rules.cpp
)
