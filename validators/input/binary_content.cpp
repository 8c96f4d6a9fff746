#include "validators/input/binary_content.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>

#include "generated/input_rules.hpp"
#include "validators/findings/finding.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using namespace std::string_view_literals;

struct ArchiveSignature {
  std::string_view bytes;
  std::string_view description;
  std::string_view fix;
  std::size_t offset = 0;
};

constexpr auto archive_signatures = std::to_array<ArchiveSignature>({
    {"\x1F\x8B", "compressed with gzip", "decompress it with gunzip"},
    {"PK\x03\x04", "a zip archive", "extract it with Expand-Archive or unzip"},
    {"PK\x05\x06", "an empty zip archive", "create the archive again, extract it"},
    {"PK\x07\x08", "a part of a zip archive", "extract it"},
    {"1AY&SY", "compressed with bzip2", "decompress it with bunzip2", 4},
    {"\xFD\x37zXZ\0"sv, "compressed with xz", "decompress it with unxz"},
    {"\x28\xB5\x2F\xFD", "compressed with Zstandard (zstd)", "decompress it with unzstd"},
    {"\x04\x22\x4D\x18", "compressed with LZ4", "decompress it with unlz4"},
    {"\x1F\x9D", "compressed with compress (.Z)", "decompress it with uncompress"},
    {"\x78\x01", "compressed with zlib", "decompress it"},
    {"\x78\x9C", "compressed with zlib", "decompress it"},
    {"\x78\xDA", "compressed with zlib", "decompress it"},
    {"7z\xBC\xAF\x27\x1C", "a 7-Zip (7z) archive", "extract it"},
    {"Rar!\x1A\x07", "a RAR archive", "extract it"},
    {"MSCF\0\0\0\0"sv, "a Cabinet (.cab) archive", "extract it"},
    {"ustar\0"sv, "a tar archive", "extract it with tar -xf", 257},
    {"ustar  \0"sv, "a tar archive", "extract it with tar -xf", 257},
});

}  // namespace

void reject_binary_content(std::string_view bytes) {
  for (const ArchiveSignature& signature : archive_signatures) {
    if (bytes.substr(std::min(signature.offset, bytes.size())).starts_with(signature.bytes)) {
      throw InputError(rule::unsupported_form,
                       std::format("the file is {}; {} and check the content", signature.description, signature.fix));
    }
  }
  if (bytes.empty() || bytes.find_first_not_of('\0') != std::string_view::npos) return;
  throw InputError(rule::file_empty,
                   std::format("the file is zero-filled ({}): its space was allocated but its content was never "
                               "written, as after a crash or an interrupted copy; write or copy it again",
                               format_count(bytes.size(), "NUL byte")),
                   {1, 1});
}

}  // namespace conform
