#include "validators/parsers/html/result_search.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/findings/finding.hpp"
#include "validators/input/position.hpp"
#include "validators/json/json_scanner.hpp"

namespace conform {
namespace {

constexpr std::size_t not_found = std::string_view::npos;
constexpr std::string_view white_space = " \t\r\n";

/// The top-level keys that every version of Maester writes.
constexpr auto result_keys = std::to_array<std::string_view>(
    {"Result", "FailedCount", "PassedCount", "SkippedCount", "TotalCount", "ExecutedAt", "TenantId", "TenantName",
     "Account", "CurrentVersion", "LatestVersion", "Tests", "Blocks"});

/// How closely an object resembles a result. Only the candidates with the highest rank count.
enum class CandidateRank : std::uint8_t { Unrelated, Stub, Complete, Damaged };

struct ResultCandidate {
  IndexRange range;
  CandidateRank rank = CandidateRank::Unrelated;
  bool is_compressed = false;
};

/// Returns the offset of the brace in the next `={"Key":` from `offset`, with any white space between the tokens. That
/// sequence cannot occur inside well-formed JSON, so each embedded value ends before the next such offset.
std::size_t find_object_assignment(std::string_view page, std::size_t offset) {
  constexpr std::size_t max_key_length = 64;
  while ((offset = page.find('=', offset)) != not_found) {
    JsonScanner scanner(page);
    scanner.seek(++offset);
    if (scanner.peek() != '{') continue;
    const std::size_t brace_offset = scanner.get_offset();
    scanner.seek(brace_offset + 1);
    if (scanner.peek() != '"') continue;
    const std::string_view key = page.substr(scanner.get_offset() + 1, max_key_length);
    const std::size_t key_length = key.find('"');
    if (key_length == not_found || std::string_view(",:]} \t\r\n\"").contains(key[0])) continue;
    scanner.seek(scanner.get_offset() + key_length + 2);
    if (scanner.peek() == ':') return brace_offset;
  }
  return page.size();
}

/// True if a comma and another key follow the scanned object, which a stray closing brace therefore ended early.
bool is_followed_by_member(JsonScanner scanner) {
  if (scanner.peek() != ',') return false;
  scanner.seek(scanner.get_offset() + 1);
  return scanner.peek() == '"';
}

/// True if `text` has two keys of a result. For malformed JSON, whose members cannot be enumerated.
bool contains_result_keys(std::string_view text) {
  return text.contains("\"FailedCount\":") && text.contains("\"TenantId\":");
}

/// Scans the object that starts at `segment.begin`, without reading beyond `segment.end`.
ResultCandidate scan_candidate(std::string_view page, IndexRange segment) {
  JsonScanner scanner(page.substr(0, segment.end));
  scanner.seek(segment.begin);
  std::set<std::string_view> present_keys;
  bool has_tenants = false;
  scanner.for_each_member([&](std::string_view key) {
    if (const auto* const match = std::ranges::find(result_keys, key); match != result_keys.end())
      present_keys.insert(*match);
    has_tenants = has_tenants || key == "Tenants";
    scanner.skip_value();
  });
  if (present_keys.empty() && !has_tenants) return {};
  if (scanner.has_failed() || is_followed_by_member(scanner)) {
    const bool is_truncated = segment.end == page.size() && !segment.slice(page).contains("</script");
    if (!is_truncated && present_keys.size() < 3 && !contains_result_keys(segment.slice(page))) return {};
    return {{segment.begin, page.size()}, CandidateRank::Damaged};
  }
  const IndexRange range{segment.begin, scanner.get_offset()};
  if (present_keys.size() > result_keys.size() / 2 || (has_tenants && present_keys.contains("CurrentVersion")))
    return {range, CandidateRank::Complete};
  const bool is_stub = present_keys.size() >= 3 || (has_tenants && contains_result_keys(range.slice(page)));
  return {range, is_stub ? CandidateRank::Stub : CandidateRank::Unrelated};
}

/// Calls `visit(range)` with the content of each script element that holds a compressed result.
void for_each_compressed_result(std::string_view page, auto visit) {
  for (std::size_t offset = page.find("<script"); offset != not_found; offset = page.find("<script", offset)) {
    const std::size_t tag_end = page.find('>', offset);
    if (tag_end == not_found) return;
    const std::string_view tag = page.substr(offset, tag_end - offset);
    offset = std::min(page.find("</script", tag_end), page.size());
    if (tag.contains(R"(id="maester-report-data")") && tag.contains(R"(data-encoding="gzip+base64")"))
      visit(IndexRange{tag_end + 1, offset});
  }
}

/// Returns the first two candidates with the highest rank.
std::vector<ResultCandidate> find_best_candidates(std::string_view page) {
  std::vector<ResultCandidate> best_candidates;
  const auto add_candidate = [&](const ResultCandidate& candidate) {
    if (candidate.rank == CandidateRank::Unrelated) return;
    if (!best_candidates.empty() && candidate.rank > best_candidates[0].rank) best_candidates.clear();
    if (best_candidates.empty() || (best_candidates.size() == 1 && candidate.rank == best_candidates[0].rank))
      best_candidates.push_back(candidate);
  };
  for (std::size_t begin = find_object_assignment(page, 0); begin < page.size();) {
    const std::size_t end = find_object_assignment(page, begin);
    add_candidate(scan_candidate(page, {begin, end}));
    begin = end;
  }
  for_each_compressed_result(page, [&](IndexRange range) { add_candidate({range, CandidateRank::Complete, true}); });
  std::ranges::sort(best_candidates, {}, [](const ResultCandidate& candidate) { return candidate.range.begin; });
  return best_candidates;
}

/// Returns the offset of the first member of a result in a script, or `not_found`.
std::size_t find_unassigned_member(std::string_view page) {
  const std::size_t offset = page.find("\"FailedCount\":");
  if (offset == not_found || !contains_result_keys(page.substr(offset))) return not_found;
  const std::size_t script_offset = page.rfind("<script", offset);
  return script_offset != not_found && page.find("</script", script_offset) > offset ? offset : not_found;
}

bool has_maester_title(std::string_view page) {
  return page.contains("<title>Maester</title>") || page.contains("<title>Maester Test Results</title>");
}

/// Returns why `page`, which has no candidate, has no readable result, or std::nullopt if Maester did not write it.
std::optional<InputError> diagnose_missing_result(std::string_view page) {
  if (const std::size_t offset = find_unassigned_member(page); offset != not_found) {
    return InputError(rule::json_malformed,
                      "the start of the result in this HTML report is damaged: FailedCount is not in a JSON object "
                      "that is assigned to a variable; restore the report, or pass the .json file of the run",
                      compute_position(page, offset));
  }
  if (has_maester_title(page) && !page.substr(0, page.find_last_not_of(white_space) + 1).ends_with("</html>")) {
    return InputError(rule::json_malformed,
                      "the HTML report is truncated before its embedded result, or is still being written",
                      compute_position(page, page.size()));
  }
  return std::nullopt;
}

}  // namespace

EmbeddedResult find_embedded_result(std::string_view page) {
  const std::vector<ResultCandidate> candidates = find_best_candidates(page);
  if (candidates.empty()) {
    throw diagnose_missing_result(page).value_or(
        InputError(rule::unsupported_form,
                   "this HTML file has no embedded Maester result; pass the .json or .html file that Invoke-Maester "
                   "writes (-OutputFolder, -OutputJsonFile or -OutputHtmlFile)"));
  }
  if (candidates.size() > 1 && candidates[0].rank != CandidateRank::Damaged) {
    const Position first_position = compute_position(page, candidates[0].range.begin);
    throw InputError(rule::unsupported_form,
                     std::format("this HTML file embeds a second result, after the one at line {}, column {}; expected "
                                 "one. Pass the .json file of the run",
                                 first_position.line, first_position.column),
                     compute_position(page, candidates[1].range.begin));
  }
  return {candidates[0].range, candidates[0].is_compressed};
}

bool is_maester_report(std::string_view page) {
  return !find_best_candidates(page).empty() || diagnose_missing_result(page).has_value();
}

}  // namespace conform
