#pragma once

#include <string>
#include <vector>

namespace conform::readers {

/// A synthetic schema 2.1 result.
struct EdgeCase {
  /// Part of baseline keys and SARIF fingerprints, so it must not change.
  std::string description;
  std::string text;
};

/// Returns cases that together cover every Result and reason code, families, packs, a merged run and a dry run.
std::vector<EdgeCase> generate_edge_cases();

}  // namespace conform::readers
