#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace conform::testing {
namespace {

/// Makes every RapidCheck property deterministic. RC_PARAMS overrides each default, as in
/// RC_PARAMS="seed=7 max_success=10000", because RapidCheck uses the last value of a key.
class PropertyDefaults : public ::testing::Environment {
 public:
  void SetUp() override {
    const char* overrides = std::getenv("RC_PARAMS");
    const std::string parameters = std::string("seed=1 max_success=300 ") + (overrides == nullptr ? "" : overrides);
    ASSERT_EQ(setenv("RC_PARAMS", parameters.c_str(), 1), 0);
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): GoogleTest registers its tests in the same way.
[[maybe_unused]] const auto* const property_defaults = ::testing::AddGlobalTestEnvironment(new PropertyDefaults);

}  // namespace
}  // namespace conform::testing
