#include "properties/testing/reference_results.hpp"

#include <simdjson.h>

#include <format>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "properties/protocol/serve.hpp"
#include "validators/reference/simulated_result.hpp"

namespace conform::testing {
namespace {

ResultRow read_result_row(simdjson::dom::object row) {
  const auto get_string = [&](const char* key) {
    return std::string(row[key].is_null() ? "" : row[key].get_string().value());
  };
  std::string members;
  for (const auto [key, value] : row) {
    if (key != "Index") members.append(key).append(": ").append(simdjson::minify(value)) += '\n';
  }
  return {get_string("Id"),     get_string("ParentId"),   get_string("Title"),
          get_string("Result"), get_string("ReasonCode"), std::move(members)};
}

ResultFile read_result_file(simdjson::dom::object document) {
  ResultFile file{.json = simdjson::minify(document), .result = std::string(document["Result"].get_string().value())};
  for (const auto [key, value] : document) {
    if (key.ends_with("Count")) file.counters.emplace(key, value.get_uint64().value());
  }
  for (const simdjson::dom::object row : simdjson::dom::array(document["Tests"])) {
    file.indexes.push_back(row["Index"].get_uint64().value());
    file.rows.push_back(read_result_row(row));
  }
  return file;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const ResultRow& row) {
  return out << std::format("{} ({}) {}{}{}", row.id, row.title, row.result, row.reason_code.empty() ? "" : "/",
                            row.reason_code);
}

ResultFile simulate_run(const Scenario& scenario) {
  simdjson::dom::parser parser;
  return read_result_file(parser.parse(serialize_result(scenario)));
}

std::optional<ResultFile> merge_results(const std::vector<ResultFile>& parts) {
  std::string request = R"({"id": 1, "op": "merge", "parts": [)";
  for (const ResultFile& part : parts) request.append(&part == parts.data() ? "" : ",").append(part.json);
  simdjson::dom::parser parser;
  const simdjson::dom::object reply = parser.parse(handle_request_line(request + "]}"));
  if (reply["refused"].is_string()) return std::nullopt;
  return read_result_file(reply["result"]);
}

}  // namespace conform::testing
