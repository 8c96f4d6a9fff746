#include "validators/json/credential.hpp"

#include <gmock/gmock.h>

#include <optional>
#include <string>

#include "validators/json/redaction.hpp"

namespace conform {
namespace {

using enum CredentialKind;

TEST(Credential, IsFoundInText) {
  EXPECT_EQ(find_embedded_credential("token:\\neyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln"), JsonWebToken);
  EXPECT_EQ(find_embedded_credential("Headers: { Authorization: Bearer opaque-value }"), AuthorizationHeader);
  EXPECT_EQ(find_embedded_credential(R"("authorization": "Basic dXNlcjpzZWNyZXQ=")"), AuthorizationHeader);
  EXPECT_EQ(find_embedded_credential("sent Bearer a1b2c3d4e5f6a1b2c3d4e5f6"), AuthorizationHeader);
  EXPECT_EQ(find_embedded_credential("https://flow.example/run?sv=1.0&sig=a1b2c3d4e5f6a1b2c3"), UrlSignature);
  EXPECT_EQ(find_embedded_credential("https://flow.example/run?sv=1.0\\u0026sig=a1b2c3d4e5f6a1b2c3"), UrlSignature);
  EXPECT_EQ(find_embedded_credential("grant_type=client_credentials&client_secret=a1b~c3d4e5"), NamedSecret);
  EXPECT_EQ(find_embedded_credential("@{User=a; Password=Winter2027}"), NamedSecret);
}

TEST(Credential, IsNotFoundInDocumentationOrSourceCode) {
  for (const char* text :
       {"", "J", "eyJ", "eyJhbGciOiJub25lIn0...", "eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0", "=", "Bearer ",
        "Authorization: Bearer <token>", "Authorization = \"Bearer $accessToken\"", "Authorization: Bearer REDACTED",
        "Authorization: Bearer YOUR_ACCESS_TOKEN", "WWW-Authenticate: Bearer authorization_uri=\"https://a.example\"",
        "Block Basic authentication", "$password=$settings1.Value", "users?$skiptoken=a1b2c3d4e5f6", "sig=***",
        "Culture=neutral, PublicKeyToken=0123456789abcdef"}) {
    EXPECT_EQ(find_embedded_credential(text), std::nullopt) << text;
  }
}

TEST(Credential, IsFoundByName) {
  for (const char* name : {"AccessToken", "refresh_token", "ClientSecret", "SMTP_PASSWORD", "x-api-key"})
    EXPECT_EQ(find_named_credential(name, "opaque"), NamedSecret) << name;
  EXPECT_EQ(find_named_credential("Authorization", "token opaque"), AuthorizationHeader);
  for (const char* name : {"TokenCredentialType", "PasswordPolicy", "RequirePassword", "Rotate the password", "Key"})
    EXPECT_EQ(find_named_credential(name, "opaque"), std::nullopt) << name;
  EXPECT_EQ(find_named_credential("TeamsWebhook", "Security"), std::nullopt);
}

TEST(Credential, PlaceholderIsNotReported) {
  for (const char* value : {"", "  ", "***", "xxxxxxxx", "[redacted]", "REDACTED", "<secret>", "$(ClientSecret)",
                            "${{ secrets.TOKEN }}", "$env:TOKEN", "System.Security.SecureString", "None"}) {
    EXPECT_EQ(find_named_credential("ClientSecret", value), std::nullopt) << value;
  }
  EXPECT_EQ(find_named_credential("Authorization", "Bearer ####"), std::nullopt);
  EXPECT_EQ(find_named_credential("Authorization", "Bearer"), std::nullopt);
}

TEST(Credential, IsFoundInCommandArgument) {
  EXPECT_EQ(find_credential_argument("Invoke-Maester -Path 'a' -TeamChannelWebhookUri 'https://hook.example/1'"),
            WebhookUrl);
  EXPECT_EQ(
      find_credential_argument("Invoke-Maester -TeamChannelWebhookUri '' -MailTestResultsUri 'https://a.example'"),
      std::nullopt);
}

TEST(Credential, IsNotFoundInLongRepetitiveText) {
  for (const char* unit : {"eyJ", "Bearer ", "token="}) {
    std::string text;
    for (int i = 0; i < 100'000; ++i) text += unit;
    EXPECT_EQ(find_embedded_credential(text), std::nullopt) << unit;
  }
}

TEST(Credential, IsClassifiedAsSecretAtAnyPointer) {
  EXPECT_EQ(classify_value("/RunMetadata/ApiKey", "opaque"), Sensitivity::Secret);
  EXPECT_EQ(classify_value("/Tests/0/Tag/0", "eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln"), Sensitivity::Secret);
  EXPECT_EQ(classify_value(test_id_pointer, "eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln"), Sensitivity::Secret);
}

}  // namespace
}  // namespace conform
