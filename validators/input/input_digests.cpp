#include "validators/input/input_digests.hpp"

#include <sha2.h>

#include <array>
#include <cstdint>
#include <mutex>

namespace conform {
namespace {

bool are_digests_enabled = false;
thread_local int digest_pause_count = 0;
std::mutex digests_mutex;
InputDigests recorded_digests;

}  // namespace

void enable_input_digests() { are_digests_enabled = true; }

void record_input_digest(const std::string& name, std::string_view bytes) {
  if (!are_digests_enabled || digest_pause_count > 0) return;
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  SHA256Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), digits.data());
  const std::scoped_lock lock(digests_mutex);
  recorded_digests[name] = digits.data();
}

InputDigests get_input_digests() {
  const std::scoped_lock lock(digests_mutex);
  return recorded_digests;
}

InputDigestPause::InputDigestPause() { ++digest_pause_count; }

InputDigestPause::~InputDigestPause() { --digest_pause_count; }

}  // namespace conform
