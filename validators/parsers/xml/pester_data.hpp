#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// In NUnit files, Pester appends the data of a -ForEach test, and in NUnit 3 also of a -ForEach block, to a name that
// has no placeholder: Svc("one").runs(1). The data is arbitrary text, so the name alone does not delimit it. The
// enclosing Parameterized* suite does: it has the name without the data.
namespace conform {

struct DataSuffix {
  /// The full name of a test or block, which ends in its data.
  std::string_view full_name;
  /// The offset of the data's opening parenthesis in `full_name`.
  std::size_t offset;
};

/// Returns the suffix if `full_name` is `template_name` followed by data in parentheses.
std::optional<DataSuffix> find_data_suffix(std::string_view template_name, std::string_view full_name);

/// Returns `case_name` without `suffixes`, which are ordered from the outermost block to the test.
std::string remove_data_suffixes(std::string_view case_name, std::span<const DataSuffix> suffixes);

}  // namespace conform
