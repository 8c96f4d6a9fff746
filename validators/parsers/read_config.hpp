#pragma once

#include <cstdint>

#include "validators/json/field_reader.hpp"
#include "validators/model/result.hpp"

namespace conform {

/// Reads a run configuration, whose keys are case-insensitive.
Config read_config(const FieldReader& reader);
TenantContext read_context(const FieldReader& reader);
/// Returns the digest of RunMetadata or of the configuration's Metadata, to the depth that serialization preserves in
/// both.
Field<std::uint64_t> read_metadata_digest(const FieldReader& reader);

}  // namespace conform
