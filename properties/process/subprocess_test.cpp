#include "properties/process/subprocess.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <system_error>

namespace conform {
namespace {

Deadline make_distant_deadline() { return std::chrono::steady_clock::now() + std::chrono::minutes(1); }

std::string read_until_exit(Subprocess& process) {
  std::string output;
  Subprocess::Event event = Subprocess::Event::Output;
  while (event == Subprocess::Event::Output) event = process.wait_for_output(output, make_distant_deadline());
  EXPECT_EQ(event, Subprocess::Event::Exited);
  return output;
}

TEST(Subprocess, CapturesAllOfStderrSeparately) {
  std::string errors;
  Subprocess process({"sh", "-c", "echo out; head -c 300000 /dev/zero >&2; echo end >&2; exit 3"},
                     [&](std::string_view block) { errors += block; });
  EXPECT_EQ(read_until_exit(process), "out\n");
  EXPECT_EQ(errors, std::string(300000, '\0') + "end\n");
  EXPECT_EQ(process.get_stderr_tail(), errors.substr(errors.size() - 2000));
  EXPECT_EQ(process.describe_exit(), "exit code 3");
  EXPECT_FALSE(process.has_succeeded());
}

TEST(Subprocess, TransfersMoreThanPipesHold) {
  const std::string input(3'000'000, 'x');
  Subprocess process({"head", "-c", std::to_string(input.size())});
  process.queue_input(input);
  EXPECT_EQ(read_until_exit(process), input);
  EXPECT_TRUE(process.has_succeeded());
}

TEST(Subprocess, ChildCanOpenItsStreamsByPath) {
  Subprocess process({"sh", "-c", "head -n 1 /dev/stdin >/dev/stdout; echo error >/dev/stderr"});
  process.queue_input("line\n");
  EXPECT_EQ(read_until_exit(process), "line\n");
  EXPECT_EQ(process.get_stderr_tail(), "error\n");
}

TEST(Subprocess, KillsOrphanThatLeftProcessGroupAndHoldsPipes) {
  std::filesystem::path orphan_directory = "/proc";
  {
    Subprocess process({"sh", "-c", "setsid sleep 600 & printf $!"});
    orphan_directory /= read_until_exit(process);
    EXPECT_TRUE(std::filesystem::exists(orphan_directory));
  }
  EXPECT_FALSE(std::filesystem::exists(orphan_directory));
}

TEST(Subprocess, ReportsTimeout) {
  Subprocess process({"sleep", "600"});
  std::string output;
  EXPECT_EQ(process.wait_for_output(output, std::chrono::steady_clock::now() + std::chrono::milliseconds(30)),
            Subprocess::Event::TimedOut);
}

TEST(Subprocess, ThrowsForMissingProgram) { EXPECT_THROW(Subprocess({"/absent/program"}), std::system_error); }

}  // namespace
}  // namespace conform
