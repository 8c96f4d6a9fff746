// Failure modes common to all commands: unreadable input, unwritable output, memory exhaustion and signals.

#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <cstddef>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "validators/input/limits.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::HasSubstr;

/// A command line in which FILE marks a file argument, and a file that is valid for that argument.
struct FileArgument {
  const char* command_line;
  const char* valid_file;
};

constexpr auto file_arguments = std::to_array<FileArgument>({
    {"check FILE", "run.json"},
    {"check run.json --xml FILE", "run.nunit.xml"},
    {"check merged.json --part part-1.json --part FILE", "part-2.json"},
    {"check run.json --plan FILE", "dry-run.json"},
    {"check run.json --schema FILE", "result-2.1.schema.json"},
    {"check run.json --baseline FILE", "baseline.json"},
    {"readers FILE", "run.json"},
    {"readers FILE -- echo {}", "run.json"},
    {"readers run.json --before FILE", "maester-2.2.json"},
    {"readers run.json --xml FILE", "run.nunit.xml"},
    {"readers run.json --reader FILE", "readers/maester-import.json"},
    {"schema-diff FILE baseline.schema.json", "baseline.schema.json"},
    {"schema-diff baseline.schema.json baseline.schema.json --corpus FILE", "run.json"},
    {"shape-diff FILE run.json", "run.json"},
    {"shape-diff run.json FILE", "run.json"},
    {"shape-diff FILE run.json", "snapshots/run.json"},
    {"certify --replay FILE -- $PROGRAM reference serve", "certify/plan-pack.json"},
    {"reference merge part-1.json FILE", "part-2.json"},
    {"reference xml FILE", "run.json"},
});

class EveryCommand : public ::testing::Test, public Workspace {
 protected:
  EveryCommand() {
    run_shell("$PROGRAM export fixtures . && $PROGRAM export schemas . && cp examples/* .");
    write_text("baseline.json", R"({"format": 1, "entries": []})");
  }

  static std::string build_command(const FileArgument& argument, const std::string& file) {
    return "$PROGRAM " + replace_first(argument.command_line, "FILE", file);
  }

  /// Runs the command under increasing memory limits. Each run must report insufficient memory or match the unlimited
  /// run.
  void expect_full_output_or_memory_error(const std::string& command_line) const {
    const ProgramRun unlimited = run_shell("$PROGRAM " + command_line);
    ASSERT_LT(unlimited.exit_code, 2) << command_line;
    int failure_count = 0;
    for (int megabytes = 30, success_count = 0; success_count < 3; megabytes += megabytes / 14) {
      ASSERT_LT(megabytes, 20'000) << command_line;
      const ProgramRun limited = run_with_memory_limit("$PROGRAM " + command_line, megabytes);
      ++(limited.exit_code == 2 ? failure_count : success_count);
      if (limited.exit_code == 2) {
        EXPECT_THAT(limited.out + limited.err, HasSubstr("not enough memory")) << command_line << " in " << megabytes;
      } else {
        EXPECT_TRUE(limited.exit_code == unlimited.exit_code && limited.out == unlimited.out)
            << command_line << " in " << megabytes << ": " << limited.err;
      }
    }
    EXPECT_GT(failure_count, 0) << command_line;
  }
};

TEST_F(EveryCommand, RejectsOversizedOrUnreadableFiles) {
  write_text("deep.json", std::string(1000, '[') + std::string(1000, ']'));
  run_shell(std::format("truncate -s {} huge.json; ln -s loop.json loop.json", max_file_size + 1));
  for (const FileArgument& argument : file_arguments) {
    for (const auto& [file, expected_message] : {std::pair("huge.json", "limit of 2 GiB"),
                                                 {"loop.json", "symbolic links"},
                                                 {"absent.json", "No such file"},
                                                 {"deep.json", "deep.json"}}) {
      const ProgramRun rejected = run_with_memory_limit(build_command(argument, file));
      EXPECT_EQ(rejected.exit_code, 2) << argument.command_line << ' ' << file;
      EXPECT_THAT(rejected.out + rejected.err, HasSubstr(expected_message)) << argument.command_line;
    }
  }
}

TEST_F(EveryCommand, ReadsBomCrlfUtf16AndFifoInput) {
  const std::string name = "'mes données/f'";
  run_shell("mkdir 'mes données'");
  for (const FileArgument& argument : file_arguments) {
    const auto run_after_setup = [&](const std::string& setup_command) {
      return run_shell(std::format("rm -f {}; {} {}", name,
                                   std::vformat(setup_command, std::make_format_args(argument.valid_file, name)),
                                   build_command(argument, name)));
    };
    const ProgramRun plain_run = run_after_setup("cp {} {};");
    ASSERT_EQ(plain_run.exit_code, 0) << argument.command_line << plain_run.out << plain_run.err;
    for (const char* setup_command :
         {"sed '1s/^/\xEF\xBB\xBF/; s/$/\\r/' {} >{};", "sed 1s/utf-8/utf-16/ {} | iconv -f UTF-8 -t UTF-16 >{};",
          "mkfifo {1}; cat {0} >{1} &"})
      EXPECT_EQ(run_after_setup(setup_command).out, plain_run.out) << argument.command_line << ' ' << setup_command;
  }
}

TEST_F(EveryCommand, FailsIfStdoutIsUnwritable) {
  std::vector<std::string> commands{"$PROGRAM generate", "$PROGRAM rules", "$PROGRAM export adapters out",
                                    "echo x | $PROGRAM reference serve"};
  for (const FileArgument& argument : file_arguments) commands.push_back(build_command(argument, argument.valid_file));
  for (const std::string& command : commands) {
    // The last target is a pipe whose read end is closed.
    for (const char* target : {"&-", "/dev/full", "&4"}) {
      const ProgramRun failed =
          run_shell(std::format("rm -f p; mkfifo p; exec 3<>p 4>p 3<&-; {} >{}", command, target));
      EXPECT_EQ(failed.exit_code, 2) << command << target;
      EXPECT_THAT(failed.err, HasSubstr("cannot write to standard output")) << command << target;
    }
  }
}

TEST_F(EveryCommand, ExitsOnSigintWithoutOutput) {
  for (const FileArgument& argument : file_arguments) {
    // Opening the FIFO for writing blocks until the program opens it for reading.
    const ProgramRun interrupted =
        run_shell(std::format("rm -f p; mkfifo p; env --default-signal=INT {} & exec 3>p; kill -INT $!; wait $!",
                              build_command(argument, "p")));
    EXPECT_EQ(interrupted.exit_code, 130) << argument.command_line;
    EXPECT_EQ(interrupted.out, "");
  }
}

TEST_F(EveryCommand, CleansUpSubprocessesAndTemporaryFilesOnSignal) {
  write_text("child.sh", "echo $$ >pid; exec sleep 60");
  for (const char* command_line : {"certify -- sh child.sh", "readers run.json -- sh child.sh {}"}) {
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
      const ProgramRun interrupted = run_shell(
          std::format("ulimit -c 0; rm -f pid; mkdir -p tmp; TMPDIR=tmp env --default-signal $PROGRAM {} & until "
                      "[ -s pid ]; do sleep 0.01; done; "
                      "kill -{} $!; wait $!; echo $?; ls tmp; kill -0 $(cat pid) && echo alive",
                      command_line, signal));
      EXPECT_EQ(interrupted.out, std::format("{}\n", 128 + signal)) << command_line;
    }
  }
}

TEST_F(EveryCommand, PrintsFullOutputOrReportsOutOfMemory) {
  if (!can_limit_memory) GTEST_SKIP();
  run_shell(
      "$PROGRAM generate --rows 4000 >r.json; $PROGRAM reference xml r.json >r.xml; mkdir many; for i in $(seq 300); "
      "do ln run.json many/$i.json; done; "
      "jq -n '{properties: [range(20000) | {key: tostring, value: {minimum: .}}] | from_entries}' >wide.json");
  write_text("key.json",
             replace_first(read_example("run.json"), "{", "{\"\\n" + std::string(4'000'000, 'k') + "\": 1,"));
  for (const char* command_line :
       {"check --jobs 2 r.json --xml r.xml", "check --jobs 1 --format junit many", "check --jobs 1 key.json",
        "check --jobs 1 run.json --schema wide.json", "readers r.json --xml r.xml", "reference xml r.json",
        "reference merge r.json", "shape-diff --jobs 2 r.json r.json --write-snapshot -",
        "generate --rows 2000 --parts 2"})
    expect_full_output_or_memory_error(command_line);
}

TEST_F(EveryCommand, EnforcesCommandSpecificLimits) {
  write_text("tenants.json", replace_first(
                                 read_example("tenants.json"), "[", '[' + [] {
                                   std::string tenants;
                                   for (std::size_t i = 0; i < max_tenants; ++i) tenants += "{},";
                                   return tenants;
                                 }()));
  run_shell("jq '.request.tests = [{Id: range(1001) | tostring}]' certify/plan-pack.json >long.json");
  for (const auto& [command_line, expected_message] :
       {std::pair("schema-diff baseline.schema.json baseline.schema.json --corpus tenants.json",
                  "number of tenants in the file exceeds the limit"),
        {"shape-diff run.json tenants.json", "number of tenants in the file exceeds the limit"},
        {"readers tenants.json", "number of tenants in the file exceeds the limit"},
        {"certify --replay long.json -- true", "has 1001 tests, but the limit is 1000"},
        {"generate --rows 500000 --parts 100", "is 50000000, but the limit is 2000000"}}) {
    const ProgramRun rejected = run_with_memory_limit(std::string("$PROGRAM ") + command_line);
    EXPECT_EQ(rejected.exit_code, 2) << command_line;
    EXPECT_THAT(rejected.out + rejected.err, HasSubstr(expected_message));
  }
}

}  // namespace

}  // namespace conform::testing
