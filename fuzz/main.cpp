#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <map>
#include <utility>

#include "fuzz/fuzz_target.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/support/parallel.hpp"
#include "validators/support/platform/output_file.hpp"

namespace conform {
namespace {

auto& get_targets() {
  static std::map<std::string_view, std::pair<FuzzTarget::RunFunction, FuzzTarget::SeedFunction>> targets;
  return targets;
}

FuzzTarget::RunFunction selected_target = nullptr;

/// libFuzzer ignores arguments that start with "--".
void select_target(const std::vector<std::string_view>& arguments) {
  const auto get_option = [&](std::string_view prefix) {
    for (const std::string_view argument : arguments) {
      if (argument.starts_with(prefix)) return argument.substr(prefix.size());
    }
    return std::string_view();
  };
  const auto target = get_targets().find(get_option("--target="));
  if (target == get_targets().end()) {
    for (const auto& [name, functions] : get_targets()) std::cout << name << '\n';
    std::exit(arguments.back() == "--list" ? 0 : 2);
  }
  const auto [run, get_seeds] = target->second;
  selected_target = run;
  set_thread_limit(1);
  const std::string seed_directory(get_option("--seed-directory="));
  if (seed_directory.empty()) return;
  std::size_t seed_number = 0;
  for (const std::string& seed : get_seeds())
    replace_file(seed_directory + "/seed-" + std::to_string(++seed_number), seed);
}

}  // namespace

FuzzTarget::FuzzTarget(std::string_view name, RunFunction run, SeedFunction get_seeds) noexcept {
  get_targets()[name] = {run, get_seeds};
}

void require(bool condition, std::source_location location) {
  if (condition) return;
  std::cerr << location.file_name() << ':' << location.line() << ": assertion failed\n";
  std::abort();
}

std::optional<Source> try_make_source(std::string_view bytes, const std::string& name) try {
  return Source::from_bytes(name, std::string(bytes));
} catch (const InputError&) {
  return std::nullopt;
}

std::string get_example_text(std::string_view name) {
  return std::string(get_embedded_text("fixtures/examples/" + std::string(name)));
}

std::string get_example_path(std::string_view name) {
  return (std::filesystem::path(__FILE__).parent_path() / "../fixtures/examples" / name).string();
}

}  // namespace conform

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's entry points.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  conform::select_target({*argv, *argv + *argc});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  conform::selected_target({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
