add_test_sources(
  corpus.hpp
  directories.cpp
  directories.hpp
  workspace.cpp
  workspace.hpp
)
