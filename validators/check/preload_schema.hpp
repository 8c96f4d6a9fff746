#pragma once

#include <string_view>

namespace conform {

/// Compiles the built-in schema that the JSON `text` probably needs, so that an idle core does it while `text` is
/// parsed. A wrong guess costs a millisecond and has no other effect.
void preload_schema(std::string_view text);

}  // namespace conform
