#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace conform {

/// The SHA-256 of each file's bytes as 64 hexadecimal digits, by the name under which reports refer to the file.
using InputDigests = std::map<std::string, std::string, std::less<>>;

/// When, how and on which bytes a command ran. The HTML report shows it.
struct Provenance {
  std::int64_t unix_time = 0;
  /// The options that can affect the verdict, redacted, such as "--seed 7".
  std::vector<std::string> options;
  InputDigests input_digests;
};

}  // namespace conform
