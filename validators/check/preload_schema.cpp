#include "validators/check/preload_schema.hpp"

#include <atomic>
#include <cstddef>

#include "validators/model/schema_version.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/support/enum.hpp"
#include "validators/support/parallel.hpp"

namespace conform {

void preload_schema(std::string_view text) {
  // With several files, the cores are not idle.
  static std::atomic_flag has_run;
  if (get_thread_count() == 1 || has_run.test_and_set()) return;
  // Maester writes SchemaVersion after the configuration and before the rows.
  constexpr std::size_t max_searched_size = 2 << 20;
  constexpr std::size_t max_member_size = 32;
  const std::size_t offset = text.substr(0, max_searched_size).find("SchemaVersion");
  const std::string_view member = offset == std::string_view::npos ? "" : text.substr(offset, max_member_size);
  SchemaVersion guess = SchemaVersion::Legacy;
  for (const SchemaVersion version : get_enum_values<SchemaVersion>()) {
    if (member.contains(get_name(version))) guess = version;
  }
  get_result_schema(guess);
}

}  // namespace conform
