#pragma once

#include <string>

namespace valijson::adapters {
class Adapter;
}

namespace conform {

// Helpers for the value type that valijson passes to a constraint.

/// `value` must be a number.
long double to_long_double(const valijson::adapters::Adapter& value);

/// Returns a key that is equal for two values if and only if JSON Schema considers the values equal.
std::string compute_equality_key(const valijson::adapters::Adapter& value);

}  // namespace conform
