#include "validators/schema_diff/witness_container.hpp"

#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

namespace conform::schema_diff {

std::string format_witness_value(const nlohmann::json& value) { return value.dump(-1, ' ', true); }

std::string WitnessSlot::format_document(std::string value_text) const {
  return container ? container->format_document(token, value_text) : std::move(value_text);
}

void WitnessContainer::serialize_value() {
  if (!text_.empty()) return;
  text_ = value_->is_object() ? "{" : "[";
  for (const auto& [token, child] : value_->items()) {
    if (!child_ranges_.empty()) text_ += ',';
    if (value_->is_object()) text_ += format_witness_value(token) + ':';
    const std::string child_text = format_witness_value(child);
    child_ranges_[token] = {text_.size(), child_text.size()};
    text_ += child_text;
  }
  text_ += value_->is_object() ? '}' : ']';
}

std::string WitnessContainer::format_document() {
  serialize_value();
  return slot_.format_document(text_);
}

std::string WitnessContainer::format_document(const std::string& token, const std::string& child_text) {
  serialize_value();
  const auto child = child_ranges_.find(token);
  const bool is_new = child == child_ranges_.end();
  const auto [offset, length] = is_new ? TextRange{text_.size() - 1, 0} : child->second;
  const std::string key = is_new ? std::format("{}{}:", value_->empty() ? "" : ",", format_witness_value(token)) : "";
  std::string text;
  text.reserve(text_.size() + key.size() + child_text.size());
  text.append(text_, 0, offset).append(key).append(child_text).append(text_, offset + length);
  return slot_.format_document(std::move(text));
}

}  // namespace conform::schema_diff
