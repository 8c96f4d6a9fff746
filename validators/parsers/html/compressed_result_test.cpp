#include "validators/parsers/html/compressed_result.hpp"

#include <gmock/gmock.h>

#include "validators/findings/finding.hpp"

namespace conform::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(CompressedResult, SizeLimitAppliesToTheDecompressedData) {
  constexpr const char* empty_object = "H4sIAAAAAAACA6uu\r\nBQBDv6ajAgAAAA==";
  EXPECT_EQ(decompress_result(empty_object, 2), "{}");
  EXPECT_THAT([&] { decompress_result(empty_object, 1); }, ThrowsMessage<InputError>(HasSubstr("size limit")));
}

TEST(CompressedResult, BytesAfterTheStreamAreRejected) {
  EXPECT_THAT([] { decompress_result("H4sIAAAAAAACA6uuBQBDv6ajAgAAAHg="); },
              ThrowsMessage<InputError>(HasSubstr("continues after")));
}

}  // namespace
}  // namespace conform::testing
