#pragma once

#include <functional>
#include <string>

#include "validators/model/result.hpp"
#include "validators/model/xml_outcome.hpp"

namespace conform {

/// Serializes a schema 2.1 result as NUnit 2.5 or JUnit XML, according to the outcome table.
std::string serialize_xml(const Result& result, XmlDialect dialect, bool errors_as_failures,
                          const std::function<ReturnValue(const Row&)>& get_return_value);

}  // namespace conform
