#include "validators/rules/result/identity_tokens.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/identity_redaction.hpp"
#include "validators/support/parallel.hpp"

namespace conform {
namespace {

constexpr std::string_view identity_token_cause = "identity-token";
constexpr std::string_view identity_token_explanation =
    "that -RedactUserIdentity AllOutputs corrupted: Maester replaces every word that equals a user's name with a "
    "redaction token (object-...). Rename that user, or use -RedactUserIdentity HtmlOnly";

/// Finds the values of a result that contain a token.
class IdentityTokenFinder {
 public:
  explicit IdentityTokenFinder(const LoadedResult& loaded) : loaded_(loaded) {}

  /// Returns the string at `pointer` if it contains a token. The view is valid until the next call.
  std::optional<std::string_view> find_redacted_string(std::string_view pointer) {
    JsonValue root = loaded_.envelope;
    if (const auto row = parse_item_pointer(pointer, "/Tests"); row && row->index < loaded_.result.rows.size()) {
      const IndexRange range = loaded_.result.rows[row->index].byte_range;
      if (row->index == row_without_token_) return std::nullopt;
      if (!has_identity_token(range.slice(loaded_.document->get_source().get_text()))) {
        row_without_token_ = row->index;
        return std::nullopt;
      }
      root = loaded_.document->parse_row(parser_, range);
      pointer = row->suffix;
    } else if (const auto item = find_envelope_item(pointer)) {
      std::tie(root, pointer) = *item;
    }
    std::string_view text;
    if (root.at_pointer(pointer).get(text) != simdjson::SUCCESS || !has_identity_token(text)) return std::nullopt;
    return text;
  }

 private:
  /// Returns the item of the outermost array in `pointer`, and the rest of `pointer`. The items are cached, because
  /// indexing a simdjson array takes linear time.
  std::optional<std::pair<JsonValue, std::string_view>> find_envelope_item(std::string_view pointer) {
    for (std::size_t slash = 0; (slash = pointer.find('/', slash + 1)) != std::string_view::npos;) {
      const std::string_view array_pointer = pointer.substr(0, slash);
      const std::optional<ArrayItemPointer> item = parse_item_pointer(pointer, array_pointer);
      if (!item) continue;
      const auto [entry, is_new] = items_by_pointer_.try_emplace(std::string(array_pointer));
      if (is_new) entry->second = get_array_items(loaded_.envelope, array_pointer);
      if (item->index < entry->second.size()) return {{entry->second[item->index], item->suffix}};
    }
    return std::nullopt;
  }

  const LoadedResult& loaded_;
  FragmentParser parser_;
  /// The findings of one row are usually adjacent, so its text is searched only once.
  std::optional<std::size_t> row_without_token_;
  std::map<std::string, std::vector<JsonValue>> items_by_pointer_;
};

void attribute_to_identity_token(Finding& finding, IdentityTokenFinder& finder) {
  if (finding.severity == Severity::Note || !finding.cause.empty()) return;
  const std::optional<std::string_view> text = finder.find_redacted_string(finding.pointer);
  if (!text) return;
  // A token is expected in an Id, a name or a text, where a finding of another rule has another cause.
  const bool is_replaced_key =
      text->size() == identity_token_size && classify_value(finding.pointer, *text) == Sensitivity::Public;
  if (finding.rule != &rule::schema_value && !is_replaced_key) return;
  finding.rule = &rule::redacted_value;
  finding.message =
      std::format("{} has a value {}", to_dotted_path(redact_pointer(finding.pointer)), identity_token_explanation);
  finding.cause = identity_token_cause;
}

}  // namespace

void check_identity_tokens(Row& row, const FindingReporter& reporter) {
  const auto report_member = [&](std::string_view key, FieldState& field) {
    reporter.report(rule::redacted_value, key, "has a value in {} {}", key, identity_token_explanation).cause =
        identity_token_cause;
    field.mark_invalid();
  };
  static constexpr auto strings =
      std::to_array<std::pair<std::string_view, StringField Row::*>>({{"Severity", &Row::severity},
                                                                      {"Source", &Row::source},
                                                                      {"Suite", &Row::suite},
                                                                      {"Product", &Row::product},
                                                                      {"Feature", &Row::feature},
                                                                      {"Area", &Row::area},
                                                                      {"ResourceType", &Row::resource_type}});
  static constexpr auto lists =
      std::to_array<std::pair<std::string_view, StringListField Row::*>>({{"RelatedProduct", &Row::related_products},
                                                                          {"Service", &Row::services},
                                                                          {"License", &Row::licenses},
                                                                          {"Step", &Row::steps}});
  for (const auto& [key, member] : strings) {
    if (has_identity_token(*(row.*member))) report_member(key, row.*member);
  }
  for (const auto& [key, member] : lists) {
    if (std::ranges::any_of(row.*member, has_identity_token)) report_member(key, row.*member);
  }
}

void attribute_to_identity_tokens(const LoadedResult& loaded, Findings& findings) {
  std::vector<Finding>& items = findings.get_items();
  // Few batches, because each finder indexes the arrays of the envelope again.
  const std::size_t batch_size = std::max<std::size_t>(1024, items.size() / (std::size_t{4} * get_thread_count()));
  parallel_for_batches(items.size(), batch_size, [&](IndexRange batch) {
    IdentityTokenFinder finder(loaded);
    for (std::size_t i = batch.begin; i < batch.end; ++i) attribute_to_identity_token(items[i], finder);
  });
}

}  // namespace conform
