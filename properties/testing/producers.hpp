#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "properties/protocol/serve.hpp"
#include "properties/testing/variants.hpp"
#include "validators/findings/report.hpp"

namespace conform::testing {

struct ReferenceProducer final : Producer {
  std::string exchange_line(const std::string& request) override { return handle_request_line(request); }
};

/// Passes each request to `intercept`, and to the reference model if that returns no reply.
class ProxyProducer final : public Producer {
 public:
  explicit ProxyProducer(std::function<std::optional<Json>(const Json& request)> intercept)
      : intercept_(std::move(intercept)) {}

  std::string exchange_line(const std::string& request) override {
    const Json parsed = Json::parse(request);
    std::optional<Json> reply = intercept_(parsed);
    if (!reply) return handle_request_line(request);
    (*reply)["id"] = parsed["id"];
    return reply->dump();
  }

 private:
  std::function<std::optional<Json>(const Json&)> intercept_;
};

/// Returns one line "RULE: MESSAGE" per finding.
inline std::string format_messages(const Report& report) {
  std::string messages;
  for (const Finding& finding : report.findings)
    messages += std::string(finding.rule->id) + ": " + finding.message + '\n';
  return messages;
}

}  // namespace conform::testing
