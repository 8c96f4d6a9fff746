#include "validators/json/json_value.hpp"

#include <gtest/gtest.h>
#include <simdjson.h>

#include <string>

namespace conform {
namespace {

TEST(JsonValue, PrintsAFractionWithoutAnExponentInTheUsualRange) {
  simdjson::dom::parser parser;
  const std::string numbers = "[100000.0, 0.1, -0.0001, 0.00001, 1e15, 1e16, 1.5e300, 0.0]";
  EXPECT_EQ(to_json_line(parser.parse(numbers).value()),
            "[100000,0.1,-0.0001,1e-05,1000000000000000,1e+16,1.5e+300,0]");
}

}  // namespace
}  // namespace conform
