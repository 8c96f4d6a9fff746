#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/schema/schema_file.hpp"

namespace conform {

enum class CompatibilityDirection : std::uint8_t {
  Readers,  ///< Is every document that is valid under the new schema valid under the old one?
  Stored,   ///< Is every document that is valid under the old schema valid under the new one?
  Both,
};
constexpr auto get_enum_names(CompatibilityDirection) {
  return std::to_array<std::string_view>({"readers", "stored", "both"});
}

/// Each breaking change has a witness: a document that valijson has validated against both schemas. The schemas are
/// reported as compatible only if no witness can exist; any other outcome is reported as undecided. The stored results
/// in `corpus` are also validated against both schemas.
Report diff_schemas(const SchemaFile& old_file, const SchemaFile& new_file, CompatibilityDirection direction,
                    const std::vector<std::string>& corpus = {});

}  // namespace conform
