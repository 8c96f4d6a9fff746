#pragma once

#include <filesystem>

namespace conform::testing {

std::filesystem::path get_source_directory();
std::filesystem::path get_build_directory();
/// The directory may not exist.
std::filesystem::path get_corpus_directory();

}  // namespace conform::testing
