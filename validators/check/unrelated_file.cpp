#include "validators/check/unrelated_file.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "generated/input_rules.hpp"
#include "validators/check/error_response.hpp"
#include "validators/check/html_files.hpp"
#include "validators/input/source.hpp"
#include "validators/json/json_comments.hpp"
#include "validators/json/json_document.hpp"
#include "validators/json/json_value.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/parsers/pester/read_pester_run.hpp"
#include "validators/support/platform/file_buffer.hpp"
#include "validators/text/wildcard.hpp"

namespace conform {
namespace {

bool matches_file_name(const std::string& path, std::string_view pattern) {
  return matches_wildcard(std::filesystem::path(path).filename().string(), pattern);
}

/// A pipe can be read only once.
bool can_be_read_again(const std::string& path) {
  std::error_code ignored_error;
  return std::filesystem::is_regular_file(path, ignored_error);
}

std::optional<SkipReason> identify_maester_file_by_name(const std::string& path) {
  if (matches_file_name(path, "*-affected-objects.json")) return SkipReason::AffectedObjects;
  if (matches_file_name(path, "maester-config*.json")) return SkipReason::Configuration;
  return std::nullopt;
}

bool has_all_members(JsonValue object, std::initializer_list<std::string_view> keys) {
  return std::ranges::all_of(keys, [&](std::string_view key) { return find_member(object, key).has_value(); });
}

std::optional<SkipReason> identify_own_json(JsonValue root) {
  std::string_view sarif_tool;
  const bool is_sarif = root.at_pointer("/runs/0/tool/driver/name").get(sarif_tool) == simdjson::SUCCESS;
  if (has_all_members(root, {"verdict", "command", "findings"}) || (is_sarif && sarif_tool == "maester-conform"))
    return SkipReason::Report;
  std::string_view gitlab_engine;
  if (root.at_pointer("/0/engine_name").get(gitlab_engine) == simdjson::SUCCESS && gitlab_engine == "maester-conform")
    return SkipReason::Report;
  if (has_all_members(root, {"format", "entries"})) return SkipReason::Baseline;
  if (has_all_members(root, {"format", "request"})) return SkipReason::SavedCase;
  return std::nullopt;
}

bool is_own_junit_report(const XmlFile& xml) {
  return xml.source.get_text().substr(0, 256).contains("<testsuites name=\"maester-conform\"");
}

/// macOS stores the attributes of X in ._X, in archives and on foreign file systems.
bool is_apple_double_file(const std::string& path) try {
  constexpr std::string_view signature("\0\5\26\7", 4);
  return matches_file_name(path, "._*") && read_bytes(path, max_file_size).text.starts_with(signature);
} catch (const std::system_error&) {
  return false;
}

/// Returns true for malformed JSON that is well-formed and has no result once its comments are removed.
bool is_commented_json_without_result(const Source& source) {
  std::optional<std::string> json = remove_json_comments(source.get_text());
  return json && validate_source(Source::from_bytes(source.get_name(), std::move(*json)), {})
                     .was_aborted_by(rule::not_a_result);
}

/// `file` has the single finding `rule::not_a_result` or `rule::json_malformed`.
std::optional<SkipReason> identify_document(const ValidatedFile& file, bool is_output_of_run) try {
  const Source source = Source::from_file(file.name);
  if (file.was_aborted_by(rule::json_malformed)) {
    if (!is_commented_json_without_result(source)) return std::nullopt;
  } else if (source.detect_syntax() == FileSyntax::Json) {
    const JsonDocument document(source, RowSplitMode::None);
    if (const std::optional<SkipReason> reason = identify_own_json(document.get_root())) return reason;
    if (is_json_error_response(document.get_root())) return std::nullopt;
  } else if (is_xml_error_response(source.get_text())) {
    return std::nullopt;
  }
  if (is_output_of_run || has_result_name(file.name) || matches_file_name(file.name, "TestResults-*.xml"))
    return std::nullopt;
  return identify_maester_file_by_name(file.name).value_or(SkipReason::NoResult);
} catch (const InputError&) {
  return std::nullopt;
}

std::optional<SkipReason> identify_unrelated_file(const ValidatedFile& file, bool is_output_of_run) {
  if (file.xml && is_own_junit_report(*file.xml)) return SkipReason::Report;
  if (!file.inputs.empty() || !can_be_read_again(file.name)) return std::nullopt;
  // In `check . >report.json`, the shell creates the file before the search.
  if (file.was_aborted_by(rule::file_empty) &&
      (is_same_file(file.name, "/dev/stdout") || is_same_file(file.name, "/dev/stderr")))
    return SkipReason::Output;
  if (is_apple_double_file(file.name)) return SkipReason::SpecialFile;
  if (!file.was_aborted_by(rule::not_a_result) && !file.was_aborted_by(rule::json_malformed)) return std::nullopt;
  return identify_document(file, is_output_of_run);
}

/// Not every archive format is recognized by its content, which would then be reported as malformed JSON.
ValidatedFile validate_archive(const std::string& path, const ValidationOptions& options) {
  ValidatedFile file = validate_file(path, options);
  if (!file.inputs.empty() || file.was_aborted_by(rule::unsupported_form) || file.was_aborted_by(rule::unreadable))
    return file;
  return make_unchecked_file(
      InputError(rule::unsupported_form,
                 std::format("the extension {} denotes an archive or a compressed file, which may contain a result; "
                             "extract it, or move it out of the searched directory",
                             std::filesystem::path(path).extension().string()))
          .to_finding(path));
}

}  // namespace

bool may_be_unrelated(const InputPath& input) {
  return !input.is_explicit || identify_maester_file_by_name(input.path);
}

bool is_unrelated_to_json_search(const InputPath& input) {
  const FileType type = classify_by_extension(input.path);
  return !input.is_explicit && type != FileType::Json && type != FileType::Archive;
}

std::expected<ValidatedFile, SkipReason> validate_unless_unrelated(const InputPath& input,
                                                                   const ValidationOptions& options,
                                                                   bool is_output_of_run) {
  if (!may_be_unrelated(input)) return validate_file(input.path, options);
  const FileType type = classify_by_extension(input.path);
  if (has_html_extension(input.path)) {
    if (const auto reason = identify_unrelated_html(input.path, is_output_of_run)) return std::unexpected(*reason);
  } else if (type == FileType::Other) {
    return std::unexpected(SkipReason::OtherExtension);
  }
  ValidatedFile file =
      type == FileType::Archive ? validate_archive(input.path, options) : validate_file(input.path, options);
  std::optional<SkipReason> skip_reason;
  report_exceptions(file, [&] { skip_reason = identify_unrelated_file(file, is_output_of_run); });
  if (skip_reason) return std::unexpected(*skip_reason);
  return file;
}

bool is_unsupported_export(const ValidatedFile& file) {
  if (!file.was_aborted_by(rule::unsupported_form) || !can_be_read_again(file.name)) return false;
  std::optional<JsonDocument> document;
  try {
    const Source source = Source::from_file(file.name);
    if (source.detect_syntax() == FileSyntax::CliXml) return true;
    reject_unsupported_pester_formats(document.emplace(source, RowSplitMode::None).get_root());
  } catch (const InputError&) {
    return document.has_value();
  }
  return false;
}

}  // namespace conform
