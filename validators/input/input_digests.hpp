#pragma once

#include <string>
#include <string_view>

#include "validators/findings/provenance.hpp"

// Records the SHA-256 of the bytes that `Source` reads, so that a report names exactly what was checked, also for a
// pipe. Nothing is hashed unless `enable_input_digests` was called.
namespace conform {

/// Applies to the whole process. Call it before any work starts.
void enable_input_digests();

/// Thread-safe. If a file is read more than once, the last content counts.
void record_input_digest(const std::string& name, std::string_view bytes);

InputDigests get_input_digests();

/// While an instance exists, the files that the current thread reads are not recorded, because they are not inputs.
class InputDigestPause {
 public:
  InputDigestPause();
  ~InputDigestPause();
  InputDigestPause(const InputDigestPause&) = delete;
  InputDigestPause& operator=(const InputDigestPause&) = delete;
};

}  // namespace conform
