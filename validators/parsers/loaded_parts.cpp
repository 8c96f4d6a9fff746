#include "validators/parsers/loaded_parts.hpp"

#include <ranges>

namespace conform {

InMemoryParts::InMemoryParts(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    parts.push_back(
        &results.emplace_back(load_result(Source::from_bytes("part " + std::to_string(parts.size() + 1), text))));
  }
}

std::vector<const Result*> get_part_results(LoadedParts parts) {
  const auto get_result = [](const LoadedResult* part) { return &part->result; };
  return parts | std::views::transform(get_result) | std::ranges::to<std::vector>();
}

}  // namespace conform
