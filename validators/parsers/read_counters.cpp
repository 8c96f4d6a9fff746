#include "validators/parsers/read_counters.hpp"

#include <span>
#include <string>
#include <string_view>

namespace conform {

Counters read_counters(const FieldReader& reader, std::span<const Outcome> outcomes, std::string_view prefix,
                       std::string_view suffix) {
  const auto read_counter = [&](std::string_view name) {
    return reader[std::string(prefix).append(name).append(suffix)].read_integer();
  };
  Counters counters;
  for (const Outcome outcome : outcomes) counters.by_outcome[get_index(outcome)] = read_counter(get_name(outcome));
  counters.total = read_counter("Total");
  return counters;
}

}  // namespace conform
