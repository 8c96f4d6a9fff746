#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/parsers/loaded_parts.hpp"
#include "validators/reference/member_rewrites.hpp"

// Maester rebuilds the catalogs of a merged result from its built-in data. The same entries can be derived from the
// parts: every merged row comes from a part, and that part lists the entries that the row references.
namespace conform {

/// The catalog entries that the merged rows reference, as pairs of a kind and a case-folded key.
class CatalogUsage {
 public:
  void add(const Row& row);
  /// Adds the tactics of the referenced techniques. Call it after all rows are added.
  void add_tactics(LoadedParts parts);
  void add(std::string_view kind, std::string_view key);
  bool contains(std::string_view kind, std::string_view key) const;

 private:
  std::set<std::pair<std::string_view, std::string>> used_keys_;
};

struct CatalogInfo {
  std::string_view kind;
  std::string_view pointer;
};

inline constexpr auto catalogs = std::to_array<CatalogInfo>({{"Products", "/Taxonomy/Products"},
                                                             {"Features", "/Taxonomy/Features"},
                                                             {"Areas", "/Taxonomy/Areas"},
                                                             {"ResourceTypes", "/Taxonomy/ResourceTypes"},
                                                             {"Techniques", "/Taxonomy/Attack/Techniques"},
                                                             {"Tactics", "/Taxonomy/Attack/Tactics"},
                                                             {"Frameworks", "/Frameworks"},
                                                             {"Packs", "/Packs"}});

/// Returns the key that identifies `entry` in CatalogUsage.
std::string get_entry_key(JsonValue entry);
/// Returns the digest of `entry` without a framework's Requirements, which depend on the rows.
inline std::uint64_t compute_entry_digest(JsonValue entry) { return compute_digest_without(entry, "Requirements"); }
/// Returns the first entry in `parts` for each key that the merged result must list.
std::vector<JsonValue> collect_used_entries(LoadedParts parts, const CatalogInfo& catalog, const CatalogUsage& usage);

/// Concatenates the arrays at `pointer` in `parts`, keeping the first item for each value of `get_key`.
std::vector<JsonValue> collect_distinct_items(LoadedParts parts, std::string_view pointer,
                                              const std::function<std::string(JsonValue)>& get_key);

void write_merged_taxonomy(JsonWriter& out, LoadedParts parts, const CatalogUsage& usage);
void write_merged_frameworks(JsonWriter& out, LoadedParts parts, const CatalogUsage& usage);
/// Returns the first entry in `parts` for each pack, sorted by Id.
std::vector<JsonValue> merge_packs(LoadedParts parts);

}  // namespace conform
