#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "validators/findings/finding.hpp"
#include "validators/input/limits.hpp"
#include "validators/support/index_range.hpp"
#include "validators/support/platform/file_buffer.hpp"

namespace conform {

/// A file's syntax, detected from its first bytes.
enum class FileSyntax : std::uint8_t { Empty, Json, Xml, Html, CliXml };

/// A file's text as UTF-8, without a byte-order mark. Copies share the text.
class Source {
 public:
  /// A `path` of "-" means standard input. Throws InputError.
  static Source from_file(const std::string& path);
  /// Like `from_file`, but never memory-mapped, so that later changes to the file do not affect the text. For long
  /// operations that run alongside other programs.
  static Source from_file_copy(const std::string& path);
  static Source from_bytes(std::string name, std::string bytes);
  /// Returns a source for `bytes`, which were decompressed from the data at `position` in the file `name`.
  static Source from_decompressed(std::string name, std::string bytes, Position position) {
    Source source = from_bytes(std::move(name), std::move(bytes));
    source.compressed_position_ = position;
    return source;
  }

  /// Returns a source for `range` of the text, such as the result in an HTML report. It is UTF-8 without a byte-order
  /// mark, whatever the file's encoding.
  Source slice(IndexRange range) const;
  /// True if this source was returned by `slice` or `from_decompressed`.
  bool is_embedded() const { return !preceding_text_.empty() || compressed_position_; }
  /// For a source from `from_decompressed`, returns the position in the file that stands for all of its text.
  std::optional<Position> get_compressed_position() const { return compressed_position_; }
  /// Returns the position in the file at which the text starts.
  Position compute_origin() const;

  const std::string& get_name() const { return name_; }
  /// The text is followed by Bytes::padding readable bytes.
  std::string_view get_text() const { return bytes_.text; }
  FileSyntax detect_syntax() const;
  /// Returns the original bytes, including any byte-order mark. Empty for a memory-mapped file that was transcoded.
  std::string_view get_raw_bytes() const { return raw_bytes_.text; }
  bool has_bom() const { return has_bom_; }
  bool is_mapped() const { return bytes_.is_mapped; }
  /// True if the file's encoding is not UTF-8.
  bool is_transcoded() const { return encoding_ != "UTF-8"; }
  /// The ICU converter name of the file's encoding: from its byte order mark or, for XML, from `get_xml_encoding`.
  const std::string& get_encoding() const { return encoding_; }

  /// Throws InputError if the file was modified after it was opened, because the text may mix old and new content.
  void require_unchanged() const;

 private:
  Source(std::string name, FileBuffer bytes);

  std::string name_;
  FileBuffer raw_bytes_, bytes_;
  std::string_view preceding_text_;
  std::optional<Position> compressed_position_;
  bool has_bom_ = false;
  std::string encoding_;
};

/// Throws InputError for an empty file, an HTML report or CLIXML. The message says which file to pass instead.
void reject_unsupported_syntax(const Source& source);

}  // namespace conform
