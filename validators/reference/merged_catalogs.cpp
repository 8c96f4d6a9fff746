#include "validators/reference/merged_catalogs.hpp"

#include <algorithm>
#include <compare>
#include <format>
#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "validators/text/collation.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

std::string make_scoped_key(std::string_view scope, std::string_view key) { return std::format("{}:{}", scope, key); }

const CatalogInfo& get_catalog(std::string_view kind) { return *std::ranges::find(catalogs, kind, &CatalogInfo::kind); }

/// Returns all requirements of `framework` if it is Complete, and otherwise the referenced ones from every part that
/// lists it.
std::vector<JsonValue> merge_requirements(LoadedParts parts, JsonValue framework, const CatalogUsage& usage) {
  const std::string key = get_string_member(framework, "Key");
  bool is_complete = false;
  if (framework["Complete"].get(is_complete) == simdjson::SUCCESS && is_complete)
    return get_array_items(framework, "/Requirements");
  std::vector<JsonValue> requirements;
  std::set<std::string> seen_keys;
  for (const LoadedResult* part : parts) {
    for (const JsonValue other : get_array_items(part->envelope, "/Frameworks")) {
      if (!equals_ignore_case(get_string_member(other, "Key"), key)) continue;
      for (const JsonValue item : get_array_items(other, "/Requirements")) {
        const std::string id = get_string_member(item, "Id");
        if (usage.contains("Requirements", make_scoped_key(key, id)) && seen_keys.insert(id).second)
          requirements.push_back(item);
      }
    }
  }
  return requirements;
}

}  // namespace

void CatalogUsage::add(std::string_view kind, std::string_view key) { used_keys_.emplace(kind, fold_case(key)); }
bool CatalogUsage::contains(std::string_view kind, std::string_view key) const {
  return used_keys_.contains({kind, fold_case(key)});
}

void CatalogUsage::add(const Row& row) {
  add("Products", *row.product);
  for (const std::string_view key : row.related_products) add("Products", key);
  add("Features", make_scoped_key(*row.product, *row.feature));
  add("Areas", *row.area);
  add("ResourceTypes", *row.resource_type);
  for (const std::string_view id : row.mitre) add("Techniques", id);
  for (const std::string_view control : row.controls) {
    add("Frameworks", control.substr(0, control.find(':')));
    add("Requirements", control);
  }
}

std::vector<JsonValue> collect_distinct_items(LoadedParts parts, std::string_view pointer,
                                              const std::function<std::string(JsonValue)>& get_key) {
  std::vector<JsonValue> distinct;
  std::set<std::string> seen_keys;
  for (const LoadedResult* part : parts) {
    for (const JsonValue item : get_array_items(part->envelope, pointer)) {
      if (seen_keys.insert(get_key(item)).second) distinct.push_back(item);
    }
  }
  return distinct;
}

std::string get_entry_key(JsonValue entry) {
  const std::string key = get_string_member(entry, find_member(entry, "Key") ? "Key" : "Id");
  return fold_case(find_member(entry, "Product") ? make_scoped_key(get_string_member(entry, "Product"), key) : key);
}

std::vector<JsonValue> collect_used_entries(LoadedParts parts, const CatalogInfo& catalog, const CatalogUsage& usage) {
  std::vector<JsonValue> entries = collect_distinct_items(parts, catalog.pointer, get_entry_key);
  std::erase_if(entries, [&](JsonValue entry) {
    return catalog.kind != "Packs" && !usage.contains(catalog.kind, get_entry_key(entry));
  });
  return entries;
}

void CatalogUsage::add_tactics(LoadedParts parts) {
  for (const JsonValue technique : collect_used_entries(parts, get_catalog("Techniques"), *this)) {
    for (const JsonValue tactic : get_array_items(technique, "/Tactics"))
      add("Tactics", tactic.is_string() ? as_string(tactic) : "");
  }
}

void write_merged_taxonomy(JsonWriter& out, LoadedParts parts, const CatalogUsage& usage) {
  const auto make_list_rewrites = [&](std::initializer_list<std::string_view> kinds) {
    MemberRewrites rewrites;
    for (const std::string_view kind : kinds)
      rewrites[kind] = [&, kind] { write_items(out, collect_used_entries(parts, get_catalog(kind), usage)); };
    return rewrites;
  };
  const JsonValue first_taxonomy = *find_member(parts[0]->envelope, "Taxonomy");
  MemberRewrites rewrites = make_list_rewrites({"Products", "Features", "Areas", "ResourceTypes"});
  rewrites["Attack"] = [&] {
    write_rewritten_value(out, *find_member(first_taxonomy, "Attack"), make_list_rewrites({"Techniques", "Tactics"}));
  };
  write_rewritten_value(out, first_taxonomy, rewrites);
}

void write_merged_frameworks(JsonWriter& out, LoadedParts parts, const CatalogUsage& usage) {
  std::vector<JsonValue> frameworks = collect_used_entries(parts, get_catalog("Frameworks"), usage);
  std::ranges::stable_partition(frameworks, [](JsonValue item) { return !get_entry_key(item).starts_with("nist"); });
  out.write_array([&] {
    for (const JsonValue framework : frameworks) {
      write_rewritten_value(out, framework,
                            {{"Requirements", [&] { write_items(out, merge_requirements(parts, framework, usage)); }}});
    }
  });
}

std::vector<JsonValue> merge_packs(LoadedParts parts) {
  std::vector<JsonValue> packs = collect_distinct_items(parts, "/Packs", get_entry_key);
  std::ranges::stable_sort(packs, [](JsonValue left, JsonValue right) {
    return std::is_lt(compare_collated(get_string_member(left, "Id"), get_string_member(right, "Id")));
  });
  return packs;
}

}  // namespace conform
