#include "validators/parsers/pester/pester_run.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace conform {
namespace {

/// Appends the tests under `node` to `tests`. Returns false if the subtree is incomplete.
bool append_subtree_tests(const PesterGroup& node, std::vector<const PesterNode*>& tests) {
  if (node.kind == PesterNode::Kind::Block) {
    if (!node.tests.is_complete) return false;
    for (const PesterNode& test : node.tests.items) tests.push_back(&test);
  }
  return node.children.is_complete && std::ranges::all_of(node.children.items, [&](const PesterGroup& child) {
           return append_subtree_tests(child, tests);
         });
}

}  // namespace

std::optional<std::vector<const PesterNode*>> PesterRun::collect_tree_tests() const {
  std::vector<const PesterNode*> tests;
  return append_subtree_tests(root, tests) ? std::optional(tests) : std::nullopt;
}

std::optional<std::vector<const PesterNode*>> PesterRun::collect_named_tests() const {
  std::optional<std::vector<const PesterNode*>> tests =
      root.tests.is_complete ? std::vector<const PesterNode*>() : collect_tree_tests();
  for (const PesterNode& test : root.tests.items) tests->push_back(&test);
  const auto has_name = [](const PesterNode* test) { return test->name.is_set() || test->path.is_set(); };
  return tests && std::ranges::all_of(*tests, has_name) ? tests : std::nullopt;
}

}  // namespace conform
