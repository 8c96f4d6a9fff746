#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/result/prefetch_row.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

struct ScopedKey {
  std::string_view product, key;

  struct Hash {
    std::size_t operator()(const ScopedKey& scoped_key) const {
      return hash_ignore_case(scoped_key.key) +
             (scoped_key.product.empty() ? 0 : 31 * hash_ignore_case(scoped_key.product));
    }
  };
  bool operator==(const ScopedKey& other) const {
    return CaseInsensitiveEqual()(key, other.key) && CaseInsensitiveEqual()(product, other.product);
  }
};

/// Indexes one list of Taxonomy and tracks which of its entries are referenced.
class TaxonomyUsage {
 public:
  TaxonomyUsage(std::string_view name, std::string_view row_member, const ListField<TaxonomyEntry>& entries,
                Findings& findings)
      : name_(name),
        pointer_(std::string("/Taxonomy/").append(name)),
        row_member_(row_member),
        entries_(entries),
        findings_(findings),
        is_used_(entries.size()),
        is_usage_known_(entries.is_set()) {
    std::ranges::replace(pointer_, '.', '/');
    index_by_key_.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (index_by_key_.try_emplace({entries[i].product, entries[i].key}, i).second) continue;
      FindingReporter(findings, pointer_, i)
          .report(rule::taxonomy_entry, "", "Taxonomy.{} lists {} twice", name, quote_key(entries[i].key));
      is_used_[i] = true;
    }
  }

  /// Returns nullptr if `key` is not listed. Feature keys are scoped to their `product`.
  const TaxonomyEntry* find(std::string_view key, std::string_view product = {}) const {
    const auto entry = index_by_key_.find({product, key});
    return entry == index_by_key_.end() ? nullptr : &entries_[entry->second];
  }

  /// Marks `key` as referenced. If `is_required`, as for a built-in test, an unlisted key is reported, once per key.
  void mark_used(std::string_view key, const FindingReporter& reporter, std::string_view member, bool is_required,
                 std::string_view product = {}) {
    if (const TaxonomyEntry* entry = find(key, product)) {
      is_used_[entry - entries_.begin()] = true;
    } else if (is_required && entries_.is_set() && reported_keys_.insert(key).second) {
      reporter.report(rule::taxonomy_missing, member, "has {} {}, which is missing from Taxonomy.{}", member,
                      quote_key(key), name_);
      is_usage_known_ = false;
    }
  }

  void mark_used(const StringField& key, const FindingReporter& reporter, bool is_required,
                 std::string_view product = {}) {
    if (key.is_invalid()) mark_usage_unknown();
    if (key.is_non_empty()) mark_used(*key, reporter, row_member_, is_required, product);
  }

  void mark_usage_unknown() { is_usage_known_ = false; }
  bool is_usage_known() const { return is_usage_known_; }

  void report_unused() const {
    for (std::size_t i = 0; is_usage_known_ && i < is_used_.size(); ++i) {
      if (is_used_[i]) continue;
      FindingReporter(findings_, pointer_, i)
          .report(rule::taxonomy_entry, "", "Taxonomy.{} lists {}, which no {} uses", name_, quote_key(entries_[i].key),
                  row_member_ == "Tactics" ? "listed technique" : "row");
    }
  }

 private:
  std::string quote_key(std::string_view key) const {
    return quote_or_redact(pointer_ + (name_.starts_with("Attack") ? "/*/Id" : "/*/Key"), key);
  }

  std::string_view name_;
  std::string pointer_;
  std::string_view row_member_;
  const ListField<TaxonomyEntry>& entries_;
  Findings& findings_;
  tsl::robin_map<ScopedKey, std::size_t, ScopedKey::Hash> index_by_key_;
  std::vector<bool> is_used_;
  CaseInsensitiveSet reported_keys_;
  bool is_usage_known_;
};

/// Returns the expected Block of `row`, or std::nullopt if the file does not determine it.
std::optional<std::string_view> compute_expected_block(const Row& row, const TaxonomyEntry* product) {
  // An instance may override Product and keep the Block of its family.
  if (!row.instance_id.is_null_or_empty() || !row.product.is_known() || !row.block.is_set()) return std::nullopt;
  // A built-in product that is missing from Taxonomy is reported separately.
  if (product == nullptr && (row.is_built_in() || !row.script_file.is_known())) return std::nullopt;
  if (row.product.is_null_or_empty() && !row.feature.is_known()) return std::nullopt;
  return compute_block_name(product == nullptr ? "" : product->name, *row.product, *row.feature);
}

void check_block_names(Result& result, const TaxonomyUsage& products, Findings& findings) {
  struct BlockNameUsage {
    std::size_t matching_row_count = 0;
    std::vector<std::size_t> mismatched_row_indexes;
  };
  std::vector<BlockNameUsage> usages(result.taxonomy.products.size() + 1);
  const auto find_product = [&](const Row& row) {
    return row.product.is_non_empty() ? products.find(*row.product) : nullptr;
  };
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    prefetch_row(result.rows, i, &Row::script_file, &Row::block);
    Row& row = result.rows[i];
    if (!row.is_native()) continue;
    if (row.is_built_in() && row.product.is_null_or_empty() && !row.may_be_rejected()) {
      FindingReporter(findings, row, i)
          .report(rule::row_block, "Product", "is a built-in test, so Product must not be null or empty");
      row.product.mark_invalid();
    }
    const TaxonomyEntry* product = find_product(row);
    const auto expected = compute_expected_block(row, product);
    BlockNameUsage& usage = product == nullptr ? usages.back() : usages[product - result.taxonomy.products.begin()];
    if (expected && *expected != *row.block) usage.mismatched_row_indexes.push_back(i);
    if (expected && *expected == *row.block) ++usage.matching_row_count;
  }
  for (std::size_t product_index = 0; product_index < usages.size(); ++product_index) {
    const std::vector<std::size_t>& mismatched_row_indexes = usages[product_index].mismatched_row_indexes;
    if (mismatched_row_indexes.empty()) continue;
    const std::string_view first_block = *result.rows[mismatched_row_indexes.front()].block;
    const auto has_first_block = [&](std::size_t index) { return result.rows[index].block.equals(first_block); };
    if (product_index + 1 < usages.size() && usages[product_index].matching_row_count == 0 &&
        mismatched_row_indexes.size() > 1 && std::ranges::all_of(mismatched_row_indexes, has_first_block)) {
      const TaxonomyEntry& product = result.taxonomy.products[product_index];
      FindingReporter(findings, "/Taxonomy/Products", product_index)
          .report(rule::row_block, "Name",
                  "the product {} has Name {} in Taxonomy.Products, but all {} of its rows have Block {}; expected the "
                  "same value",
                  quote_or_redact("/Taxonomy/Products/*/Key", product.key),
                  quote_or_redact("/Taxonomy/Products/*/Name", product.name), mismatched_row_indexes.size(),
                  quote_or_redact("/Tests/*/Block", first_block));
      continue;
    }
    for (const std::size_t index : mismatched_row_indexes) {
      Row& row = result.rows[index];
      FindingReporter(findings, row, index)
          .report(rule::row_block, "Block", "has Block {0}; expected {2}, based on its {1}",
                  quote_or_redact("/Tests/*/Block", *row.block), row.product.is_non_empty() ? "Product" : "Feature",
                  quote_or_redact("/Tests/*/Block", *compute_expected_block(row, find_product(row))));
      row.block.mark_invalid();
      row.product.mark_invalid();
    }
  }
}

}  // namespace

void check_taxonomy(Result& result, const RuleContext& context, Findings& findings) {
  const Taxonomy& taxonomy = result.taxonomy;
  TaxonomyUsage products("Products", "Product", taxonomy.products, findings);
  TaxonomyUsage features("Features", "Feature", taxonomy.features, findings);
  TaxonomyUsage areas("Areas", "Area", taxonomy.areas, findings);
  TaxonomyUsage resource_types("ResourceTypes", "ResourceType", taxonomy.resource_types, findings);
  TaxonomyUsage techniques("Attack.Techniques", "Mitre", taxonomy.techniques, findings);
  TaxonomyUsage tactics("Attack.Tactics", "Tactics", taxonomy.tactics, findings);
  if (taxonomy.products.is_set()) check_block_names(result, products, findings);

  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    prefetch_row(result.rows, i, &Row::script_file, &Row::product, &Row::area);
    Row& row = result.rows[i];
    const FindingReporter reporter(findings, row, i);
    const bool is_required = row.is_built_in() && row.instance_id.is_null_or_empty() && !row.may_be_rejected();
    products.mark_used(row.product, reporter, is_required);
    if (row.related_products.is_invalid()) products.mark_usage_unknown();
    for (const std::string_view key : row.related_products)
      products.mark_used(key, reporter, "RelatedProduct", is_required);
    const bool is_product_listed = row.product.is_non_empty() && products.find(*row.product) != nullptr;
    if (is_required && !is_product_listed) row.product.mark_invalid();
    if (row.product.is_invalid()) features.mark_usage_unknown();
    features.mark_used(row.feature, reporter, is_required && is_product_listed, *row.product);
    areas.mark_used(row.area, reporter, is_required);
    resource_types.mark_used(row.resource_type, reporter, is_required);
    if (row.mitre.is_invalid()) techniques.mark_usage_unknown();
    for (const std::string_view id : row.mitre) {
      if (id != "None") techniques.mark_used(id, reporter, "Mitre", is_required);
    }
  }
  for (std::size_t i = 0; i < taxonomy.techniques.size(); ++i) {
    for (const std::string_view id : taxonomy.techniques[i].tactics) {
      if (taxonomy.tactics.is_set() && tactics.find(id) == nullptr) {
        FindingReporter(findings, "/Taxonomy/Attack/Techniques", i)
            .report(rule::taxonomy_missing, "Tactics",
                    "the technique {} has the tactic {}, which is missing from Taxonomy.Attack.Tactics",
                    show_or_redact("/Taxonomy/Attack/Techniques/*/Id", taxonomy.techniques[i].key),
                    quote_or_redact("/Taxonomy/Attack/Tactics/*/Id", id));
        tactics.mark_usage_unknown();
      }
      tactics.mark_used(id, FindingReporter(findings), "Tactics", false);
    }
  }
  if (!techniques.is_usage_known()) tactics.mark_usage_unknown();
  if (context.has_row_count_changed) return;
  for (const TaxonomyUsage* usage : {&products, &features, &areas, &resource_types, &techniques, &tactics})
    usage->report_unused();
}

}  // namespace conform
