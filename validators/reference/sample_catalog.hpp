#pragma once

#include <algorithm>
#include <array>
#include <string_view>

// The synthetic taxonomy and frameworks that scenarios use.
namespace conform::sample {

struct Product {
  std::string_view key;
  std::string_view name;
  std::string_view service;
  std::string_view feature;
  std::string_view feature_name;
};

inline constexpr auto products = std::to_array<Product>({
    {"entra", "Entra ID", "Graph", "conditional-access", "Conditional Access"},
    {"exchange", "Exchange Online", "ExchangeOnline", "mail-flow", "Mail flow"},
    {"intune", "Intune", "Graph", "device-compliance", "Device compliance"},
    {"sharepoint", "SharePoint", "SharePointOnline", "sharing", "Sharing"},
    {"teams", "Teams", "Teams", "meetings", "Meetings"},
    {"ad", "Active Directory", "ActiveDirectory", "users", "Users"},
});

struct NamedEntry {
  std::string_view key;
  std::string_view name;
};

inline constexpr auto areas = std::to_array<NamedEntry>(
    {{"authentication", "Authentication"}, {"privileged-access", "Privileged access"}, {"devices", "Devices"}});

inline constexpr auto resource_types = std::to_array<std::string_view>({"Tenant", "User", "Application"});

struct Technique {
  NamedEntry technique;
  NamedEntry tactic;
};

inline constexpr auto techniques = std::to_array<Technique>({
    {{"T1078.004", "Cloud Accounts"}, {"TA0001", "Initial Access"}},
    {{"T1110", "Brute Force"}, {"TA0006", "Credential Access"}},
});

/// The benchmark has the requirements 1.1.1 to 1.1.`requirement_count`. The odd-numbered ones are level 1.
inline constexpr NamedEntry benchmark{"cis-m365", "CIS Microsoft 365 Foundations Benchmark"};
inline constexpr std::string_view benchmark_version = "7.0.0";
inline constexpr int requirement_count = 24;

/// Returns nullptr if no product has `key`.
inline const Product* find_product(std::string_view key) {
  const auto* product = std::ranges::find(products, key, &Product::key);
  return product == products.end() ? nullptr : product;
}

}  // namespace conform::sample
