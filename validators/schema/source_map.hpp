#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace conform {

/// Maps JSON Pointers into a normalized schema to JSON Pointers into the schema as it was written. A pointer without a
/// registered prefix is the same in both.
class SourceMap {
 public:
  /// The value at `pointer` was at `source_pointer`, and so were its descendants.
  void add_moved(std::string pointer, std::string source_pointer);
  /// The value at `pointer` and all its descendants were generated from the value at `source_pointer`.
  void add_generated(std::string pointer, std::string source_pointer);

  std::string get_source_pointer(std::string_view pointer) const;

 private:
  struct SourceEntry {
    std::string source_pointer;
    bool is_generated;
  };

  std::map<std::string, SourceEntry, std::less<>> entries_;
};

}  // namespace conform
