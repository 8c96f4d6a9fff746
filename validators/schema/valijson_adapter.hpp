#pragma once

#include <nlohmann/json.hpp>

// valijson's adapter instantiates std::optional<NlohmannJsonArray> while the array's iterator type is incomplete. That
// probes the conversion to nlohmann::json, which needs the iterator. These specializations disable the conversion.
namespace valijson::adapters {
class NlohmannJsonArray;
class NlohmannJsonObject;
}  // namespace valijson::adapters

template <>
struct nlohmann::adl_serializer<valijson::adapters::NlohmannJsonArray> {};
template <>
struct nlohmann::adl_serializer<valijson::adapters::NlohmannJsonObject> {};

#include <valijson/adapters/nlohmann_json_adapter.hpp>
