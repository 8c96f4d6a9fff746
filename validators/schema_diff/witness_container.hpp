#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>

namespace conform::schema_diff {

class WitnessContainer;

/// The position of a value in a document that is otherwise valid.
struct WitnessSlot {
  /// nullptr for the root of the document.
  std::shared_ptr<WitnessContainer> container;
  /// A member name or an item index.
  std::string token;

  /// Returns the JSON text of the whole document, with `value_text` in this slot.
  std::string format_document(std::string value_text) const;
};

/// An object or array that many witnesses share. It is serialized once, and each witness replaces one child.
class WitnessContainer {
 public:
  explicit WitnessContainer(std::shared_ptr<const nlohmann::json> value, WitnessSlot slot)
      : value_(std::move(value)), slot_(std::move(slot)) {}

  const nlohmann::json& get_value() const { return *value_; }
  /// Return the JSON text of the whole document: unchanged, or with `child_text` as the child `token`, which can be a
  /// new member.
  std::string format_document();
  std::string format_document(const std::string& token, const std::string& child_text);

 private:
  struct TextRange {
    std::size_t offset, length;
  };

  void serialize_value();

  std::shared_ptr<const nlohmann::json> value_;
  WitnessSlot slot_;
  std::string text_;
  std::map<std::string, TextRange> child_ranges_;
};

/// Returns `value` as ASCII text without white space.
std::string format_witness_value(const nlohmann::json& value);

}  // namespace conform::schema_diff
