#include "validators/input/current_exception.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <format>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <typeinfo>

#include "generated/input_rules.hpp"

namespace conform {
namespace {

std::string get_current_exception_type_name() {
  const char* mangled_name = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(mangled_name, nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : mangled_name;
}

}  // namespace

InputError convert_current_exception() {
  try {
    throw;
  } catch (const InputError& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {rule::limit, "there is not enough memory to check the file"};
  } catch (...) {
    return {rule::internal_error,
            std::format("an unexpected {} exception interrupted the check of this file; this is a bug in "
                        "maester-conform, so please report it",
                        get_current_exception_type_name())};
  }
}

bool is_diagnostic(const std::exception& error) {
  return dynamic_cast<const std::runtime_error*>(&error) != nullptr ||
         dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
}

}  // namespace conform
