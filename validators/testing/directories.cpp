#include "validators/testing/directories.hpp"

namespace conform::testing {

std::filesystem::path get_source_directory() { return CONFORM_SOURCE; }
std::filesystem::path get_build_directory() { return CONFORM_BUILD; }
std::filesystem::path get_corpus_directory() { return CONFORM_CORPUS; }

}  // namespace conform::testing
