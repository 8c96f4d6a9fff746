#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> list_pages() {
  std::vector<std::string> names{"README"};
  for (const auto& entry : fs::directory_iterator(get_source_directory() / "docs")) {
    if (entry.path().extension() == ".md") names.push_back("docs/" + entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

/// A workspace with the fixtures, the schemas, and the program under each name that the documentation uses.
class DocsWorkspace : public Workspace {
 public:
  DocsWorkspace() {
    fs::copy(get_source_directory() / "fixtures", get_directory() / "fixtures", fs::copy_options::recursive);
    fs::copy(get_source_directory() / "schemas", get_directory() / "schemas", fs::copy_options::recursive);
    write_text("dev", "#!/bin/sh\n[ \"$1\" != run ] || { shift; exec \"$PROGRAM\" \"$@\"; }\n");
    run_shell("chmod +x dev; mkdir build; ln -s \"$PROGRAM\" build/");
  }

  ProgramRun run_command(const std::string& command) const { return run_shell("PATH=$PWD/build:$PATH; " + command); }
};

class DocumentationPage : public ::testing::TestWithParam<std::string> {};

// In a console block, "$ " starts a command, and the following lines must appear in its output; "..." matches any text.
TEST_P(DocumentationPage, CommandsRunAndLinksResolve) {
  const fs::path path = get_source_directory() / (GetParam() + ".md");
  const std::string text = read_file(path);
  const DocsWorkspace workspace;
  std::string open_fence;
  std::string script;
  std::string output;
  for (const std::string_view raw_line : split(text, '\n')) {
    const std::string_view line = trim(raw_line);
    if (line.starts_with("```")) {
      // This test would silently skip a block without a language.
      EXPECT_TRUE(!open_fence.empty() || line != "```") << "a block has no language";
      if (open_fence == "```python") workspace.write_text("adapter.py", script);
      open_fence = open_fence.empty() ? line : "";
    } else if (open_fence == "```python") {
      script.append(raw_line) += '\n';
    } else if (open_fence == "```console" && line.starts_with("$ ")) {
      const ProgramRun run = workspace.run_command(std::string(line.substr(2)));
      output = run.out + run.err;
      EXPECT_LT(run.exit_code, 2) << line << '\n' << output;
    } else if (open_fence == "```console") {
      for (std::string_view remaining = line; !remaining.empty();
           remaining.remove_prefix(std::min(remaining.size(), std::min(remaining.find("..."), remaining.size()) + 3))) {
        EXPECT_THAT(output, ::testing::HasSubstr(std::string(remaining.substr(0, remaining.find("...")))));
      }
    }
  }
  for (std::size_t start = 0; (start = text.find("](", start + 1)) != std::string::npos;) {
    const std::string target = text.substr(start + 2, text.find_first_of(")#", start) - start - 2);
    EXPECT_TRUE(target.starts_with("https:") || fs::exists(path.parent_path() / target)) << target;
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, DocumentationPage, ::testing::ValuesIn(list_pages()), [](const auto& param_info) {
  std::string name = fs::path(param_info.param).filename();
  std::erase(name, '-');
  return name;
});

TEST(Docs, RuleReferenceIsUpToDate) {
  EXPECT_TRUE(Workspace().run({"rules", "--markdown"}).out == read_file(get_source_directory() / "docs/rules.md"))
      << "run: ./dev run rules --markdown >docs/rules.md";
}

}  // namespace

}  // namespace conform::testing
