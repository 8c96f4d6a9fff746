#pragma once

#include <nlohmann/json_fwd.hpp>

#include "validators/json/json_value.hpp"

// A tree is a nlohmann::json value, the representation of schemas and witnesses.
namespace conform {

/// Returns a deep copy of `value`. Of duplicate keys, the last one is kept.
nlohmann::json to_tree(JsonValue value);

/// Like `get_json_type`, for a tree.
JsonType get_tree_type(const nlohmann::json& value);

}  // namespace conform
