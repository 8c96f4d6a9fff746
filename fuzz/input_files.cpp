// Fuzz targets for complete input files.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzz/fuzz_target.hpp"
#include "generated/input_rules.hpp"
#include "validators/check/related_files.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/json_scanner.hpp"
#include "validators/json/locate_findings.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr auto result_examples =
    std::to_array<std::string_view>({"run.json", "merged.json", "dry-run.json", "pester-only.json", "maester-2.2.json",
                                     "maester-1.0.json", "tenants.json", "pester.json"});
constexpr auto xml_examples =
    std::to_array<std::string_view>({"run.nunit.xml", "run.junit.xml", "maester-2.2.nunit.xml", "pester.junit.xml"});

ValidatedFile validate_text(std::string text) {
  return validate_source(Source::from_bytes("file", std::move(text)), {});
}

void check_report(ValidatedFile&& file) {
  Report report;
  append_to_report(std::move(file), report);
  require(!report.inputs.empty() || report.compute_verdict() != Verdict::Pass);
}

std::vector<std::string> get_example_texts(StringSpan names) {
  return names | std::views::transform(get_example_text) | std::ranges::to<std::vector>();
}

/// Arbitrary bytes. Parsing row by row must accept exactly the input that parsing the entire file accepts.
void fuzz_bytes(std::string_view input) {
  const std::optional<Source> source = try_make_source(input);
  if (!source) return;
  ValidatedFile file = validate_source(*source, {});
  const bool is_json = FragmentParser().parse(source->get_text()).error() == simdjson::SUCCESS;
  require(!is_json || !file.was_aborted_by(rule::json_malformed));
  const bool has_unparsed_rows = file.findings.has_finding(rule::unsupported_version);
  require(is_json || !file.document || has_unparsed_rows ||
          std::ranges::count(input, '[') + std::ranges::count(input, '{') > 250);
  check_report(std::move(file));
}

struct IndexedExample {
  std::string text;
  std::vector<IndexRange> values;
  /// The member name of each value.
  std::vector<std::string> keys;
  std::map<std::string, std::vector<IndexRange>> values_by_key;

  explicit IndexedExample(std::string_view name) : text(get_example_text(name)) {
    JsonScanner scanner(text);
    collect_values(scanner, "");
  }

  void collect_values(JsonScanner& scanner, const std::string& key) {
    const char first_character = scanner.peek();
    const std::size_t begin = scanner.get_offset();
    if (first_character == '{') {
      scanner.for_each_member([&](std::string_view child_key) { collect_values(scanner, std::string(child_key)); });
    } else if (first_character == '[') {
      scanner.for_each_item([&] { collect_values(scanner, key + "[]"); });
    } else {
      scanner.skip_value();
    }
    values_by_key[key].push_back(values.emplace_back(IndexRange{begin, scanner.get_offset()}));
    keys.push_back(key);
  }
};

std::string generate_replacement(FuzzedDataProvider& provider, const IndexedExample& example, std::size_t value_index) {
  constexpr auto edge_values =
      std::to_array<std::string_view>({"null", "true", "false", "0", "-1", "1.5", "1e300", "9223372036854775807",
                                       "\"\"", "\"*\"", "[]", "{}", "[null]", "[{}]", "[[]]", "[\"\"]"});
  const auto pick_item = [&](const auto& items) {
    return items[provider.ConsumeIntegralInRange<std::size_t>(0, items.size() - 1)];
  };
  const std::string value(example.values[value_index].slice(example.text));
  switch (provider.ConsumeIntegralInRange(0, 5)) {
    case 0:
      return std::string(pick_item(edge_values));
    case 1:
      return std::string(pick_item(example.values).slice(example.text));
    case 2:
      return '"' + provider.ConsumeRandomLengthString(40) + '"';
    case 3:
      // Duplicate the value as an additional item or member.
      return value + (example.keys[value_index].ends_with("[]") ? "," : ",\"" + pick_item(example.keys) + "\":") +
             value;
    default:
      return std::string(pick_item(example.values_by_key.at(example.keys[value_index])).slice(example.text));
  }
}

/// Mutates the values of an example. These inputs reach the rules, whereas byte mutations mostly fail in the parser.
void fuzz_rules(std::string_view input) {
  static const std::vector<IndexedExample> examples(result_examples.begin(), result_examples.end());
  static const std::vector<std::string> xml_texts = get_example_texts(xml_examples);
  FuzzedDataProvider provider(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  const IndexedExample& example = examples[provider.ConsumeIntegralInRange<std::size_t>(0, examples.size() - 1)];
  ValidatedFile xml = validate_text(xml_texts[provider.ConsumeIntegralInRange<std::size_t>(0, xml_texts.size() - 1)]);
  std::map<std::size_t, std::pair<std::size_t, std::string>> edits;
  while (provider.remaining_bytes() > 0 && edits.size() < 30) {
    const auto value_index = provider.ConsumeIntegralInRange<std::size_t>(0, example.values.size() - 1);
    edits[example.values[value_index].begin] = {example.values[value_index].end,
                                                generate_replacement(provider, example, value_index)};
  }
  std::string text;
  std::size_t offset = 0;
  for (const auto& [begin, edit] : edits) {
    if (begin < offset) continue;
    text.append(example.text, offset, begin - offset).append(edit.second);
    offset = edit.first;
  }
  ValidatedFile result = validate_text(text.append(example.text, offset));
  check_xml_pair(result, xml);
  check_report(std::move(result));
  check_report(std::move(xml));
}

/// Arbitrary bytes as the XML file of each example.
void fuzz_xml(std::string_view input) {
  static const std::array validated_results{validate_text(get_example_text("run.json")),
                                            validate_text(get_example_text("maester-2.2.json")),
                                            validate_text(get_example_text("pester.json"))};
  const std::optional<Source> source = try_make_source(input);
  if (!source) return;
  ValidatedFile file = validate_source(*source, {});
  for (const ValidatedFile& result : validated_results) check_xml_pair(result, file);
  check_report(std::move(file));
}

/// Maps each pointer to the characters that its value can start with. For a duplicate key, the last value is used.
void collect_start_characters(JsonValue value, const std::string& pointer,
                              std::map<std::string, std::string_view>& start_characters) {
  constexpr auto characters_by_type =
      std::to_array<std::string_view>({"{", "[", "\"", "-0123456789", "-0123456789", "tf", "n"});
  start_characters[pointer] = characters_by_type[get_index(get_json_type(value))];
  std::map<std::string, JsonValue> children;
  if (value.is_object()) {
    for (const auto [key, member] : as_object(value)) children[to_pointer_segment(key)] = member;
  } else if (value.is_array()) {
    for (const JsonValue item : as_array(value)) children.emplace('/' + std::to_string(children.size()), item);
  }
  for (const auto& [segment, child] : children) collect_start_characters(child, pointer + segment, start_characters);
}

/// The position of every JSON value must be at a character that can start that value.
void fuzz_positions(std::string_view input) {
  const std::optional<Source> source = try_make_source(input);
  FragmentParser parser;
  JsonValue root;
  if (!source || parser.parse(source->get_text()).get(root) != simdjson::SUCCESS) return;
  std::map<std::string, std::string_view> start_characters;
  collect_start_characters(root, "", start_characters);
  std::deque<Finding> findings;
  std::vector<Finding*> finding_pointers;
  finding_pointers.reserve(start_characters.size());
  for (const auto& [pointer, characters] : start_characters) {
    findings.emplace_back().pointer = pointer;
    finding_pointers.push_back(&findings.back());
  }
  locate_findings(JsonDocument(*source, RowSplitMode::Exact), finding_pointers);
  const std::vector<std::string_view> lines = split(source->get_text(), '\n');
  for (const Finding& finding : findings) {
    const std::string_view line = lines.at(finding.position.line - 1);
    std::size_t offset = 0;
    for (std::size_t column = 1; column < finding.position.column; ++column) decode_code_point(line, offset);
    require(contains(start_characters[finding.pointer], line.at(offset)));
  }
}

std::vector<std::string> get_small_results() { return get_example_texts(StringSpan(result_examples).subspan(4)); }

std::vector<std::string> get_rule_seeds() { return {std::string(40, 'a')}; }

std::vector<std::string> get_xml_seeds() { return get_example_texts(xml_examples); }

std::vector<std::string> get_position_seeds() {
  return {get_example_text("tenants.json"), R"({"Tests": [{"é/~": [1, "\"]"]}, null], "\u0054ests": {"a": true}})"};
}

const FuzzTarget byte_target("bytes", fuzz_bytes, get_small_results);
const FuzzTarget rule_target("rules", fuzz_rules, get_rule_seeds);
const FuzzTarget xml_target("xml", fuzz_xml, get_xml_seeds);
const FuzzTarget position_target("positions", fuzz_positions, get_position_seeds);

}  // namespace

}  // namespace conform
