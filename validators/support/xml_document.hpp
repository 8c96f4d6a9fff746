#pragma once

#include <cstddef>
#include <memory>
#include <pugixml.hpp>

namespace conform {

/// Creates an empty document whose allocations throw std::bad_alloc on failure. By default, pugixml silently omits the
/// nodes that it cannot allocate.
inline std::unique_ptr<pugi::xml_document> make_xml_document() {
  [[maybe_unused]] static const bool is_initialized = [] {
    pugi::set_memory_management_functions([](std::size_t size) { return ::operator new(size); },
                                          [](void* block) { ::operator delete(block); });
    return true;
  }();
  return std::make_unique<pugi::xml_document>();
}

}  // namespace conform
