#include "validators/json/redaction.hpp"

#include <gtest/gtest.h>

#include <string>

namespace conform {
namespace {

using enum Sensitivity;

TEST(Redaction, ClassifiesByTheFullPointer) {
  EXPECT_EQ(classify_value("/Tests/3/Id", "MT.1001"), Public);
  EXPECT_EQ(classify_value("/Tenants/1/Tests/3/Id", "MT.1001"), Public);
  EXPECT_EQ(classify_value("/Tests/3/Fields/Id", "MT.1001"), Private);
  EXPECT_EQ(classify_value("/Blocks/0/Name", "Entra ID"), Public);
  EXPECT_EQ(classify_value("/Tests/0/Name", "Entra ID"), Private);
  EXPECT_EQ(classify_value("/Previous/Results/MT.1001", "Passed"), Public);
  EXPECT_EQ(classify_value("/Tests/0/ResultDetail/TestSkipped", "NotLicensed"), Public);
  for (const char* pointer :
       {"/Account", "/Partitions/0/TenantContext/TenantName", "/tenantid", "/Tests/0/ReasonDetail",
        "/Tests/0/ResultDetail/TestTitle", "/Tests/0/ErrorRecord/0/Tag"}) {
    EXPECT_EQ(classify_value(pointer, "x"), Secret) << pointer;
  }
}

TEST(Redaction, WithholdsMisplacedTextAtAnAllowedPointer) {
  EXPECT_EQ(classify_value("/Tests/0/Result", "passed"), Public);
  for (const char* text : {"admin@tenant.example", "tenant.example", "00000000-0000-4000-8000-000000000001", "a b"})
    EXPECT_EQ(classify_value("/Tests/0/Result", text), Private) << text;
  for (const char* text : {"Access of admin@tenant.example", "/home/user/A.Tests.ps1", "C:\\Users\\user", "C:/Users"})
    EXPECT_EQ(classify_value("/Tests/0/Block", text), Private) << text;
}

TEST(Redaction, ShowsOnlyIdsThatMatchTheGrammar) {
  for (const std::string& id :
       {std::string("AD-USER-01"), std::string("CIS.M365.1.1"), "MT.1." + std::string(128, 'x')})
    EXPECT_EQ(redact_test_id(id), id);
  for (const char* id : {"breakglass", "MT.1034.admin@tenant.example", "A name with no id", "MT 1001"})
    EXPECT_EQ(redact_test_id(id), compute_text_digest(id));
}

TEST(Redaction, DigestIsSha256PrefixAndIdempotent) {
  // The "abc" test vector of FIPS 180-2.
  EXPECT_EQ(compute_text_digest("abc"), "sha256:ba7816bf8f01cfea");
  EXPECT_EQ(compute_text_digest("sha256:ba7816bf8f01cfea"), "sha256:ba7816bf8f01cfea");
}

TEST(Redaction, DigestsKeysThatAreData) {
  EXPECT_EQ(redact_pointer("/Previous/Results/MT.1001"), "/Previous/Results/MT.1001");
  EXPECT_EQ(redact_pointer("/Previous/Results/abc"), "/Previous/Results/sha256:ba7816bf8f01cfea");
  EXPECT_EQ(redact_pointer("/Tests/0/Fields/abc/1"), "/Tests/0/Fields/abc/1");
  EXPECT_EQ(redact_pointer("/RunMetadata/a~1b@c/d"), "/RunMetadata/" + compute_text_digest("a/b@c") + "/d");
}

TEST(Redaction, ReportsFirstDifferingCharacterOfWithheldValues) {
  EXPECT_EQ(format_mismatch(test_name_pointer, "äöx", "äöy"),
            "the values are withheld, and first differ at character 3 (--reveal shows both)");
  EXPECT_EQ(format_mismatch("/Account", "xä", "xö"), "the values are withheld, and first differ at character 2");
  EXPECT_EQ(format_mismatch("/Account", "ab", "abc"), "the values are withheld, and first differ at character 3");
  EXPECT_EQ(format_mismatch(test_id_pointer, "MT.1", "MT.2"), R"(found "MT.1", expected "MT.2")");
}

TEST(Redaction, TruncatesLongValues) {
  EXPECT_LT(quote_or_redact("/Tests/0/Tag/0", std::string(5000, 'x')).size(), 110);
}

}  // namespace
}  // namespace conform
