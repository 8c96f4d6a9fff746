#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "validators/json/json_value.hpp"

// JSON Schema ignores an unknown keyword and an absent property, so a typo in a profile's `needs` constrains nothing.
namespace conform::readers {

/// The keys that lead from a result to a member, without array indexes.
using MemberPath = std::vector<std::string>;

/// Throws std::invalid_argument if `needs` has a keyword that no draft defines, unless it is evidently a comment.
void reject_unknown_keywords(const nlohmann::json& needs);

/// Returns the members that `needs`, which must be a valid schema, names and that no result schema has.
std::vector<MemberPath> find_unknown_members(const nlohmann::json& needs);

/// True if `result`, or any item of the arrays along `path`, has the member. Keys are case-sensitive, as in a schema.
bool has_member_at(JsonValue result, const MemberPath& path);

}  // namespace conform::readers
