#include "validators/model/conventions.hpp"

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "validators/text/collation.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct RegistryService {
  std::string_view name;
  std::string_view skip_code_suffix = name;
};

constexpr auto service_registry = std::to_array<RegistryService>({{"Graph"},
                                                                  {"Azure"},
                                                                  {"ExchangeOnline", "Exchange"},
                                                                  {"SecurityCompliance"},
                                                                  {"SharePointOnline", "SharePoint"},
                                                                  {"Teams"},
                                                                  {"Dataverse", "Graph"},
                                                                  {"AzureDevOps"},
                                                                  {"GitHub"},
                                                                  {active_directory}});

const RegistryService* find_service(std::string_view name) {
  for (const RegistryService& service : service_registry) {
    if (equals_ignore_case(service.name, name)) return &service;
  }
  return nullptr;
}

}  // namespace

bool row_sorts_before(Outcome left_outcome, std::string_view left_name, Outcome right_outcome,
                      std::string_view right_name) {
  return sorts_first(left_outcome) == sorts_first(right_outcome) ? std::is_lt(compare_collated(left_name, right_name))
                                                                 : sorts_first(left_outcome);
}

std::string get_counter_key(Outcome outcome) { return std::string(get_name(outcome)) + "Count"; }

std::optional<std::string_view> compute_block_name(std::string_view product_name, std::string_view product,
                                                   std::string_view feature) {
  for (const std::string_view candidate : {product_name, product, feature}) {
    if (!candidate.empty()) return candidate;
  }
  return std::nullopt;
}

FactSource get_expected_source(std::string_view key, std::string_view value) {
  if (value == "Unknown") return FactSource::Unknown;
  if (key == "TenantType")
    return value == "Workforce" || value == "External" ? FactSource::Detected : FactSource::Config;
  if (value == "GCC") return FactSource::Config;
  return value == "Commercial" ? FactSource::Assumed : FactSource::Detected;
}

NameParts split_test_name(std::string_view name) {
  const std::size_t colon = name.find(':');
  if (colon == 0 || colon == std::string_view::npos) return {name, name};
  return {trim(name.substr(0, colon)), trim(name.substr(colon + 1))};
}

std::vector<std::string_view> get_family_candidates(std::string_view id) {
  std::vector<std::string_view> ids;
  for (std::size_t dot = 0; ids.size() < max_dot_count && (dot = id.find('.', dot + 1)) != std::string_view::npos;)
    ids.push_back(id.substr(0, dot));
  ids.push_back(id);
  std::ranges::reverse(ids);
  return ids;
}

bool may_be_retired_id(std::string_view id) { return starts_with_ignore_case(id, "AD-SCH-") && !id.contains('*'); }

std::vector<std::string_view> get_registry_services() {
  return service_registry | std::views::transform(&RegistryService::name) | std::ranges::to<std::vector>();
}

bool is_registry_service(std::string_view service) { return find_service(service) != nullptr; }

std::string get_not_connected_code(std::string_view service) {
  const RegistryService* entry = find_service(service);
  return "NotConnected" + std::string(entry == nullptr ? service : entry->skip_code_suffix);
}

}  // namespace conform
