#include "validators/reference/simulated_catalogs.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <string_view>
#include <vector>

#include "validators/reference/sample_catalog.hpp"
#include "validators/reference/simulated_row.hpp"

namespace conform {
namespace {

/// Writes an array of the `entries` for which `is_used(test, entry)` is true for the test of any row.
void write_used_entries(JsonWriter& out, const SimulatedRun& run, const auto& entries, auto is_used,
                        auto write_members) {
  out.write_array([&] {
    for (const auto& entry : entries) {
      if (std::ranges::any_of(run.get_rows(), [&](const SimulatedRow& row) { return is_used(*row.test, entry); }))
        out.write_object([&] { write_members(entry); });
    }
  });
}

void write_key_and_name(JsonWriter& out, std::string_view key_member, std::string_view key, std::string_view name) {
  out.write_member(key_member, key);
  out.write_member("Name", name);
}

void write_attack(JsonWriter& out, const SimulatedRun& run) {
  using sample::Technique;
  const auto is_used = [](const TestSpec& test, const Technique& entry) {
    return contains(test.mitre, entry.technique.key);
  };
  out.write_member("Version", "19.2");
  write_used_entries(out.write_key("Techniques"), run, sample::techniques, is_used, [&](const Technique& entry) {
    write_key_and_name(out, "Id", entry.technique.key, entry.technique.name);
    out.write_key("Tactics").write_values(std::array{entry.tactic.key});
  });
  write_used_entries(out.write_key("Tactics"), run, sample::techniques, is_used, [&](const Technique& entry) {
    write_key_and_name(out, "Id", entry.tactic.key, entry.tactic.name);
  });
}

}  // namespace

void write_taxonomy(JsonWriter& out, const SimulatedRun& run) {
  using sample::NamedEntry;
  using sample::Product;
  out.write_object([&] {
    write_used_entries(
        out.write_key("Products"), run, sample::products,
        [](const TestSpec& test, const Product& product) {
          return test.product == product.key || contains(test.related_products, product.key);
        },
        [&](const Product& product) { write_key_and_name(out, "Key", product.key, product.name); });
    write_used_entries(
        out.write_key("Features"), run, sample::products,
        [](const TestSpec& test, const Product& product) {
          return test.product == product.key && test.feature == product.feature;
        },
        [&](const Product& product) {
          out.write_member("Product", product.key);
          write_key_and_name(out, "Key", product.feature, product.feature_name);
        });
    write_used_entries(
        out.write_key("Areas"), run, sample::areas,
        [](const TestSpec& test, const NamedEntry& area) { return test.area == area.key; },
        [&](const NamedEntry& area) { write_key_and_name(out, "Key", area.key, area.name); });
    write_used_entries(
        out.write_key("ResourceTypes"), run, sample::resource_types,
        [](const TestSpec& test, std::string_view key) { return test.resource_type == key; },
        [&](std::string_view key) { out.write_member("Key", key); });
    out.write_key("Attack").write_object([&] { write_attack(out, run); });
  });
}

void write_frameworks(JsonWriter& out, const SimulatedRun& run) {
  const auto is_used = [](const TestSpec& test, const sample::NamedEntry&) {
    return find_requirement_number(test).has_value();
  };
  write_used_entries(out, run, std::array{sample::benchmark}, is_used, [&](const sample::NamedEntry& framework) {
    write_key_and_name(out, "Key", framework.key, framework.name);
    out.write_member("Version", sample::benchmark_version);
    out.write_member("Url", "https://docs.example/benchmark");
    out.write_member("Complete", true);
    out.write_key("Requirements").write_array([&] {
      for (int number = 1; number <= sample::requirement_count; ++number) {
        out.write_object([&] {
          out.write_member("Id", std::format("1.1.{}", number));
          write_requirement_details(out, number);
        });
      }
    });
  });
}

void write_packs(JsonWriter& out, const SimulatedRun& run) {
  std::vector<PackSpec> packs = run.get_scenario().packs;
  std::erase_if(packs, [&](const PackSpec& pack) { return run.get_planner().is_pack_deselected(pack.id); });
  if (packs.empty()) return;
  out.write_key("Packs").write_objects(packs, [&](const PackSpec& pack) {
    const std::optional<ReasonCode> code = get_pack_reason_code(pack.status);
    out.write_member("Id", pack.id);
    out.write_member("Code", to_nullable(pack.code));
    out.write_member("Name", pack.id);
    out.write_member("Description", nullptr);
    out.write_member("Version", "1.0.0");
    out.write_member("Publisher", "example");
    out.write_member("BuiltIn", false);
    out.write_member("Homepage", nullptr);
    out.write_member("Risk", "Low");
    out.write_member("Status", get_name(pack.status));
    out.write_member("ReasonCode", to_nullable(code ? get_name(*code) : ""));
    out.write_member("Reason", to_nullable(code ? "The pack could not be used." : ""));
    if (!run.get_scenario().is_late_build) return;
    for (const std::string_view key : {"Logo", "Navigation", "Guide"}) out.write_member(key, nullptr);
  });
}

}  // namespace conform
