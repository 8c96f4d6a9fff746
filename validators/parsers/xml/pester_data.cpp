#include "validators/parsers/xml/pester_data.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace conform {

std::optional<DataSuffix> find_data_suffix(std::string_view template_name, std::string_view full_name) {
  if (template_name.empty() || !full_name.ends_with(')') || !full_name.starts_with(template_name) ||
      !full_name.substr(template_name.size()).starts_with('('))
    return std::nullopt;
  return DataSuffix{full_name, template_name.size()};
}

std::string remove_data_suffixes(std::string_view case_name, std::span<const DataSuffix> suffixes) {
  std::string name;
  std::size_t start = 0;
  for (const DataSuffix& suffix : suffixes) {
    if (suffix.offset < start || !case_name.starts_with(suffix.full_name)) continue;
    name += case_name.substr(start, suffix.offset - start);
    start = suffix.full_name.size();
  }
  return name.append(case_name.substr(start));
}

}  // namespace conform
