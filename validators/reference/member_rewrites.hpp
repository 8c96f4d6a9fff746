#pragma once

#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "validators/json/json_value.hpp"
#include "validators/json/json_writer.hpp"

namespace conform {

/// Maps a member key to a function that writes its replacement value. An empty function removes the member.
using MemberRewrites = std::map<std::string_view, std::function<void()>>;

inline void write_rewritten_members(JsonWriter& out, JsonValue object, const MemberRewrites& rewrites) {
  for (const auto [key, value] : as_object(object)) {
    const auto rewrite = rewrites.find(key);
    if (rewrite == rewrites.end()) {
      write_json_value(out.write_key(key), value);
    } else if (rewrite->second) {
      out.write_key(key);
      rewrite->second();
    }
  }
}

/// Copies `value` to `out`. If `value` is an object, applies `rewrites` to its members.
inline void write_rewritten_value(JsonWriter& out, JsonValue value, const MemberRewrites& rewrites) {
  if (value.is_object()) {
    out.write_object([&] { write_rewritten_members(out, value, rewrites); });
  } else {
    write_json_value(out, value);
  }
}

inline void write_items(JsonWriter& out, std::span<const JsonValue> items) {
  out.write_array([&] {
    for (const JsonValue item : items) write_json_value(out, item);
  });
}

}  // namespace conform
