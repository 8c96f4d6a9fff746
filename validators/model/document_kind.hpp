#pragma once

#include <cstdint>

#include "validators/json/json_value.hpp"

namespace conform {

enum class DocumentKind : std::uint8_t { Result, MultiTenant, Pester, Other };

/// Classifies by several members, so that a result is still recognized when one of them is missing.
DocumentKind detect_document_kind(JsonValue root);

}  // namespace conform
