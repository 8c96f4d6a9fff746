#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "properties/protocol/producer.hpp"
#include "properties/protocol/request.hpp"

namespace conform {

struct HelloReply {
  std::string name, version;
  std::vector<Operation> operations;
  /// The only platform that the producer can plan for, or empty if it can simulate any platform.
  std::string platform;
  /// The newest result schema that both the producer and this program know.
  SchemaVersion schema_version = SchemaVersion::V2_1;
};

struct PlanRow {
  std::string id, result, reason_code;
  bool operator==(const PlanRow&) const = default;
};

enum class ReplyKind : std::uint8_t {
  Success,
  Refused,
  Skipped,
  /// The producer reported an error, or its reply lacks the required member.
  Error,
};

struct Reply {
  ReplyKind kind = ReplyKind::Success;
  /// The merged result, the XML, or the producer's message if `kind` is not Success.
  std::string text;
  std::vector<PlanRow> rows;
  /// The complete reply as one line of JSON.
  std::string json;
};

/// Sends requests with sequential IDs to a producer and parses its replies. Methods throw AdapterError on a protocol
/// error.
class ProtocolClient {
 public:
  explicit ProtocolClient(Producer& producer) : producer_(producer) {}

  HelloReply send_hello();
  Reply send_request(const Request& request);
  /// Includes `hello`.
  std::size_t get_request_count() const { return static_cast<std::size_t>(last_id_); }
  std::size_t get_request_count(Operation operation) const { return request_counts_[get_index(operation)]; }

 private:
  template <class ParseReply>
  auto round_trip(std::string_view operation_name, const std::function<void(JsonWriter&)>& write_members,
                  ParseReply parse_reply);

  Producer& producer_;
  std::int64_t last_id_ = 0;
  std::array<std::size_t, enum_names<Operation>.size()> request_counts_{};
};

/// Returns the reference model's reply to `request`.
Reply compute_reference_reply(const Request& request);

}  // namespace conform
