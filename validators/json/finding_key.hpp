#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "validators/findings/finding.hpp"

namespace conform {

/// Identifies a finding across runs. It is independent of the message, line number, row index and file name.
struct FindingKey {
  std::string rule;
  std::string test_id;
  /// The JSON pointer relative to the tenant, with `*` in place of each array index.
  std::string field;
  std::string discriminator;
  /// The index of the tenant in a multi-tenant file.
  std::optional<std::int64_t> tenant_index;

  std::uint64_t hash() const;
  auto operator<=>(const FindingKey&) const = default;
};

/// The key may contain tenant data, so only its hash may be written to an output.
FindingKey compute_finding_key(const Finding& finding);

}  // namespace conform
