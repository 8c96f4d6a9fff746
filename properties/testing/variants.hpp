#pragma once

#include <cstddef>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "properties/protocol/protocol_client.hpp"

// Test producers that each differ from the reference model in one respect.
namespace conform::testing {

using Json = nlohmann::ordered_json;

struct ProducerVariant {
  std::string name;
  Operation operation;
  /// Maps a request for `operation` to its reply.
  std::function<Json(Json request)> handle_request;
  /// The number of rows or tests that a shrunk failing case may have.
  std::size_t max_row_count = 3;
};

/// Marks `variant` as one whose defect shows only with `row_count` rows or tests.
ProducerVariant require_rows(std::size_t row_count, ProducerVariant variant);
/// Truncates the string or array `value` to `max_size` bytes or items. Ignores any other value.
void truncate_value(Json& value, std::size_t max_size);

Json call_reference(const Json& request);
/// Returns a variant that applies `edit_request` to each request before passing it to the reference model.
ProducerVariant make_request_variant(std::string name, Operation operation,
                                     const std::function<void(Json& request)>& edit_request);

std::vector<ProducerVariant> make_nonconforming_mergers();
std::vector<ProducerVariant> make_nonconforming_xml_writers();
std::vector<ProducerVariant> make_nonconforming_planners();
/// Conforming variants differ from the reference model only where the specification is silent.
std::vector<ProducerVariant> make_conforming_mergers();
std::vector<ProducerVariant> make_conforming_planners();

class VariantProducer final : public Producer {
 public:
  explicit VariantProducer(ProducerVariant variant) : variant_(std::move(variant)) {}
  std::string exchange_line(const std::string& request) override;

 private:
  ProducerVariant variant_;
};

}  // namespace conform::testing
