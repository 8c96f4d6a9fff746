#include "validators/model/schema_version.hpp"

namespace conform {

bool applies_to(const Rule& rule, SchemaVersion version) {
  return rule.since.empty() || parse_enum<SchemaVersion>(rule.since).value() <= version;
}

void remove_inapplicable_findings(Findings& findings, SchemaVersion version) {
  if (version == latest_version) return;
  findings.remove_if([&](const Finding& finding) { return !applies_to(*finding.rule, version); });
}

}  // namespace conform
