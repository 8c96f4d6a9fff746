#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/findings/reader_summary.hpp"
#include "validators/findings/skipped_file.hpp"

// Selects the results to compare from the files, directories and patterns that `readers` was given.
namespace conform::readers {

struct SelectedResult {
  std::string path;
  std::optional<std::string> xml_path;
  /// The tenants to read from a multi-tenant file. Empty for all.
  std::set<std::size_t> tenant_indexes;
};

struct ResultPair {
  SelectedResult after;
  std::optional<SelectedResult> before;
};

struct Fleet {
  std::vector<ResultPair> pairs;
  /// The tenants that are in no pair: those without a new result, and the files whose tenant cannot be identified.
  std::vector<EvaluatedTenant> unpaired_tenants;
  std::vector<Finding> findings;
  std::vector<SkippedFile> skipped_files;
};

/// False if `path` is a directory or a pattern.
bool is_single_file(const std::string& path);

/// Pairs the newest result of each tenant under `new_path` with the newest under `before_path`, without parsing rows.
/// Two single files are paired regardless of their tenants.
Fleet find_fleet(const std::string& new_path, const std::optional<std::string>& before_path);

}  // namespace conform::readers
