#pragma once

#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <string>
#include <utility>

#include "validators/findings/finding.hpp"
#include "validators/json/finding_key.hpp"

namespace conform {

/// Identifies findings by their baseline key, which does not change when rows move, and numbers those that share a key.
class FingerprintGenerator {
 public:
  /// Returns a value that is unique among the calls with the same `path`.
  std::string generate_fingerprint(const Finding& finding, std::string path) {
    const std::uint64_t hash = compute_finding_key(finding).hash();
    return std::format("{:016x}:{}", hash, ++occurrence_counts_[{hash, std::move(path)}]);
  }

 private:
  std::map<std::pair<std::uint64_t, std::string>, std::size_t> occurrence_counts_;
};

}  // namespace conform
