#include "validators/schema/source_map.hpp"

#include <string>
#include <string_view>
#include <utility>

namespace conform {

void SourceMap::add_moved(std::string pointer, std::string source_pointer) {
  entries_.insert_or_assign(std::move(pointer), SourceEntry{std::move(source_pointer), false});
}

void SourceMap::add_generated(std::string pointer, std::string source_pointer) {
  entries_.insert_or_assign(std::move(pointer), SourceEntry{std::move(source_pointer), true});
}

std::string SourceMap::get_source_pointer(std::string_view pointer) const {
  for (std::string_view prefix = pointer; prefix.starts_with('/'); prefix = prefix.substr(0, prefix.rfind('/'))) {
    const auto entry = entries_.find(prefix);
    if (entry == entries_.end()) continue;
    const auto& [source_pointer, is_generated] = entry->second;
    return is_generated ? source_pointer : source_pointer + std::string(pointer.substr(prefix.size()));
  }
  return std::string(pointer);
}

}  // namespace conform
