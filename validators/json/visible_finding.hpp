#pragma once

#include <string>

#include "validators/findings/finding.hpp"
#include "validators/json/redaction.hpp"

// Redacted accessors for the members of a finding that contain text from an input file.
namespace conform {

inline bool has_public_test_id(const Finding& finding) {
  return classify_value(finding.test_id_is_name ? test_name_pointer : test_id_pointer, finding.test_id) ==
         Sensitivity::Public;
}

/// Returns the test's id, or its digest if it is withheld.
inline std::string get_visible_test_id(const Finding& finding) {
  return has_public_test_id(finding) || can_show(Sensitivity::Private) ? finding.test_id
                                                                       : compute_text_digest(finding.test_id);
}

/// A schema's keys are written by its author and are not tenant data, so they are never redacted.
inline bool has_schema_pointer(const Finding& finding) {
  return finding.rule->group == "evolution" || finding.rule->id == "schema-refused";
}

inline std::string get_visible_pointer(const Finding& finding) {
  return has_schema_pointer(finding) ? finding.pointer : redact_pointer(finding.pointer);
}

}  // namespace conform
