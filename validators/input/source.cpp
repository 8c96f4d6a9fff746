#include "validators/input/source.hpp"

#include <unicode/ucnv.h>

#include <format>
#include <new>
#include <system_error>
#include <utility>

#include "generated/input_rules.hpp"
#include "validators/input/binary_content.hpp"
#include "validators/input/encoding.hpp"
#include "validators/input/input_digests.hpp"
#include "validators/input/paths.hpp"
#include "validators/input/position.hpp"
#include "validators/input/text_problems.hpp"
#include "validators/input/xml_encoding.hpp"
#include "validators/text/strings.hpp"

namespace conform {

namespace {

FileBuffer read_input_bytes(const std::string& path) try {
  return read_bytes(path, max_file_size);
} catch (const std::system_error& error) {
  if (error.code() == std::errc::file_too_large)
    throw InputError(rule::limit, "the file exceeds the size limit of 2 GiB");
  if (error.code() == std::errc::not_enough_memory) throw std::bad_alloc();
  throw InputError(rule::unreadable, std::format("cannot read the file: {}", error.code().message()));
}

InputError make_encoding_error(std::string_view encoding) {
  return {
      rule::text_encoding, std::format("the file has the unsupported encoding {}; save it as UTF-8", encoding), {1, 1}};
}

}  // namespace

Source::Source(std::string name, FileBuffer bytes)
    : name_(std::move(name)), raw_bytes_(std::move(bytes)), bytes_(raw_bytes_) {
  reject_binary_content(get_text());
  int bom_size = 0;
  UErrorCode status = U_ZERO_ERROR;
  const std::string_view head = get_text().substr(0, 4);
  const char* bom_encoding =
      ucnv_detectUnicodeSignature(head.data(), static_cast<int>(head.size()), &bom_size, &status);
  bytes_.text.remove_prefix(bom_size);
  has_bom_ = bom_encoding != nullptr;
  encoding_ = has_bom_ ? bom_encoding : get_xml_encoding(get_text());
  if (!is_transcoded()) return;
  if (has_bom_ && !encoding_.starts_with("UTF-16") && !encoding_.starts_with("UTF-32"))
    throw make_encoding_error(encoding_);
  FileBuffer converted = FileBuffer::from_string(to_utf8(get_text(), encoding_.c_str()));
  require_unchanged();
  bytes_ = std::move(converted);
  if (raw_bytes_.is_mapped) raw_bytes_ = {};
  if (encoding_.starts_with("UTF-32") && detect_syntax() != FileSyntax::Xml) throw make_encoding_error(encoding_);
}

void Source::require_unchanged() const {
  if (bytes_.has_changed && bytes_.has_changed())
    throw InputError(rule::unreadable, "the file changed while it was being read; run the command again");
}

Source Source::from_file(const std::string& path) {
  const std::string file = resolve_file_pattern(path);
  FileBuffer bytes = read_input_bytes(file);
  record_input_digest(get_input_name(file), bytes.text);
  return {get_input_name(file), std::move(bytes)};
}

Source Source::from_file_copy(const std::string& path) {
  const std::string file = resolve_file_pattern(path);
  const FileBuffer bytes = read_input_bytes(file);
  FileBuffer copy = bytes.is_mapped ? FileBuffer::from_copy(bytes.text) : bytes;
  copy.has_changed = bytes.has_changed;
  record_input_digest(get_input_name(file), copy.text);
  return {get_input_name(file), std::move(copy)};
}

Source Source::from_bytes(std::string name, std::string bytes) {
  return {std::move(name), FileBuffer::from_string(std::move(bytes))};
}

Source Source::slice(IndexRange range) const {
  Source part = *this;
  part.preceding_text_ = get_text().substr(0, range.begin);
  part.bytes_.text = range.slice(get_text());
  part.raw_bytes_ = part.bytes_;
  part.has_bom_ = false;
  part.encoding_ = "UTF-8";
  return part;
}

Position Source::compute_origin() const { return compute_position(preceding_text_, preceding_text_.size()); }

FileSyntax Source::detect_syntax() const {
  const std::size_t first_offset = get_text().find_first_not_of(" \t\r\n");
  if (first_offset == std::string_view::npos) return FileSyntax::Empty;
  std::string_view head = get_text().substr(first_offset, 256);
  // A merge conflict can start on the first line, and either of its sides can be empty.
  while ((find_conflict_marker(head) == 0 || head.starts_with("=======")) && head.contains('\n'))
    head = trim(head.substr(head.find('\n')));
  if (head.starts_with("#< CLIXML")) return FileSyntax::CliXml;
  if (!head.starts_with('<')) return FileSyntax::Json;
  const std::string folded = fold_case(head);
  if (folded.contains("<objs ")) return FileSyntax::CliXml;
  const bool is_html = folded.contains("<!doctype html") || folded.contains("<html");
  return is_html ? FileSyntax::Html : FileSyntax::Xml;
}

void reject_unsupported_syntax(const Source& source) {
  switch (source.detect_syntax()) {
    case FileSyntax::Empty:
      throw InputError(rule::file_empty, "the file is empty; the run may have ended before it wrote its result",
                       {1, 1});
    case FileSyntax::Html:
      throw InputError(rule::unsupported_form,
                       "the file is HTML, which is accepted only as a result for check and readers; pass the JSON or "
                       "XML file instead");
    case FileSyntax::CliXml:
      throw InputError(rule::unsupported_form,
                       "the file is CLIXML (from Export-Clixml); convert it with Import-Clixml FILE | ConvertTo-Json "
                       "-Depth 5, or pass the file that -OutputJsonFile writes");
    case FileSyntax::Json:
    case FileSyntax::Xml:
      break;
  }
}

}  // namespace conform
