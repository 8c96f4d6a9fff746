#pragma once

#include <ostream>

namespace conform {

/// Writes every rule and law as Markdown. This generates docs/rules.md.
void write_rule_reference(std::ostream& out);

}  // namespace conform
