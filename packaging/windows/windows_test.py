"""Tests of the Windows executable under Wine. run-tests sets the environment variables."""

import contextlib
import json
import os
import pty
import shutil
import signal
import stat
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

SOURCE_DIRECTORY = Path(__file__).resolve().parents[2]
EXAMPLES = SOURCE_DIRECTORY / "fixtures/examples"
CORPUS = Path(os.environ["CONFORM_CORPUS"])
LINUX_COMMAND = [os.environ["LINUX_PROGRAM"]]
WINDOWS_COMMAND = ["wine", os.environ["WINDOWS_PROGRAM"]]
TIMEOUT_SECONDS = 300


def run_command(*command: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=stdin, capture_output=True, timeout=TIMEOUT_SECONDS, check=False)


def to_windows_path(path: Path | str) -> str:
    return "Z:" + str(path).replace("/", "\\")


def is_private(path: Path) -> bool:
    """Wine stores an access control list as a mode, in which the user's rights also apply to the user's group."""
    return path.stat().st_mode & stat.S_IRWXO == 0


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition did not become true")
        time.sleep(0.02)


class WindowsTest(unittest.TestCase):
    """Runs each test in a new directory with a non-ASCII name, which has a valid run.json and an invalid bad.json."""

    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory(suffix="-Prüfung 結果"))).resolve()
        self.enterContext(contextlib.chdir(self.directory))
        shutil.copy(EXAMPLES / "run.json", "run.json")
        result = json.loads(Path("run.json").read_bytes())
        Path("bad.json").write_text(json.dumps(result | {"TotalCount": result["TotalCount"] + 1}))

    def run_program(
        self, *arguments: str, exit_code: int = 0, stdin: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        run = run_command(*WINDOWS_COMMAND, *arguments, stdin=stdin)
        self.assertEqual(run.returncode, exit_code, (run.stdout + run.stderr).decode(errors="replace"))
        return run

    def get_report(self, command: str, *arguments: str, exit_code: int = 0) -> Any:
        return json.loads(self.run_program(command, "--format", "json", *arguments, exit_code=exit_code).stdout)

    def list_failing_files(self, *arguments: str) -> list[str]:
        return [finding["file"] for finding in self.get_report("check", *arguments, exit_code=1)["findings"]]

    def copy_file(self, source: str, *targets: str) -> None:
        for target in targets:
            Path(target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)

    def assert_same_as_linux(self, *arguments: str) -> bytes:
        expected = run_command(*LINUX_COMMAND, *arguments)
        self.assertNotEqual(expected.stdout, b"", expected.stderr)
        actual = self.run_program(*arguments, exit_code=expected.returncode)
        self.assertEqual(actual.stdout.split(b"\n"), expected.stdout.split(b"\n"), arguments)
        return actual.stdout


class SameOutput(WindowsTest):
    def test_every_report_format(self) -> None:
        for report_format in ("text", "json", "junit", "sarif", "markdown", "html", "github", "azure", "gitlab"):
            self.assert_same_as_linux("check", "--format", report_format, "bad.json")

    def test_generated_result_on_several_threads(self) -> None:
        Path("large.json").write_bytes(self.assert_same_as_linux("generate", "--rows", "2000"))
        Path("large.xml").write_bytes(self.assert_same_as_linux("reference", "xml", "large.json"))
        self.assert_same_as_linux("check", "--jobs", "4", "--format", "json", "large.json", "--xml", "large.xml")

    def test_large_integers_on_several_threads(self) -> None:
        Path("schema.json").write_text('{"properties": {"Extra": {"uniqueItems": true}}}')
        result = json.loads(Path("run.json").read_bytes())
        Path("out").mkdir()
        for index in range(40):
            Path(f"out/{index}.json").write_text(json.dumps({"Extra": [2**62 + index, 2**62 + index + 1]} | result))
        self.run_program("check", "--jobs", "4", "--schema", "schema.json", "out")

    def test_collation_and_code_page(self) -> None:
        result = Path("run.json").read_text().replace('"Name": "', '"Name": "Éß日')
        Path("names.json").write_text(result)
        xml = self.assert_same_as_linux("reference", "xml", "run.json").decode()
        Path("run.xml").write_bytes((xml.replace("utf-8", "shift_jis", 1) + "<!-- 日本 -->").encode("shift_jis"))
        self.assert_same_as_linux("check", "--reveal", "--format", "json", "names.json", "run.json", "run.xml")

    def test_reference_limit_is_reached_before_the_stack_overflows(self) -> None:
        chain = {str(index): {"allOf": [{"$ref": f"#/definitions/{index + 1}"}]} for index in range(20000)}
        schema = {"allOf": [{"$ref": "#/definitions/0"}], "definitions": chain | {"20000": {}}}
        Path("chain.json").write_text(json.dumps(schema))
        self.assertIn(b"[limit]", self.assert_same_as_linux("check", "run.json", "--schema", "chain.json"))

    @unittest.skipUnless(CORPUS.exists(), f"no corpus at {CORPUS}")
    def test_corpus(self) -> None:
        self.enterContext(contextlib.chdir(CORPUS))
        for directory in sorted(Path().glob("*/")):
            self.assert_same_as_linux("check", "--pedantic", "--reveal", "--format", "json", str(directory))
        for result in sorted(Path().glob("v2.1/mixed/*.json")):
            self.assert_same_as_linux("readers", "--format", "json", str(result))


class Paths(WindowsTest):
    def test_non_ascii_name_with_drive_letter_and_backslashes(self) -> None:
        self.copy_file("bad.json", "Ärger/結果 🔒.json")
        self.assertEqual(
            self.list_failing_files(to_windows_path(self.directory / "Ärger")),
            [f"Z:{self.directory}/Ärger/結果 🔒.json"],
        )

    def test_path_with_leading_slash_is_not_an_option(self) -> None:
        self.assertEqual(self.list_failing_files(f"{self.directory}/bad.json"), [f"{self.directory}/bad.json"])

    def test_network_path(self) -> None:
        shares = Path(os.environ["WINEPREFIX"], "dosdevices/unc/server")
        shares.mkdir(parents=True)
        (shares / "share").symlink_to(self.directory)
        self.copy_file("bad.json", "out/a.json")
        report = r"json=\\server\share\new\report.json"
        self.assertEqual(
            self.list_failing_files(r"\\server\share\out", "--report", report), ["//server/share/out/a.json"]
        )
        self.assertTrue(Path("new/report.json").exists())

    def test_wildcards_in_any_component(self) -> None:
        self.copy_file("bad.json", "a/out/1.json", "b/out/2.JSON", "b/other/3.json")
        self.assertEqual(self.list_failing_files(r"*\out\?.json"), ["a/out/1.json", "b/out/2.JSON"])
        self.assertIn(b"no file matches", self.run_program("check", "*.absent", exit_code=2).stdout)

    def test_wildcard_for_a_single_file(self) -> None:
        self.run_program("reference", "xml", "ru*.json")

    def test_file_is_checked_once_under_two_spellings(self) -> None:
        self.copy_file("bad.json", "out/a.json")
        self.assertEqual(self.list_failing_files("out/a.json", r".\out\a.json"), ["out/a.json"])

    def test_linux_baseline_applies(self) -> None:
        self.copy_file("bad.json", "out/a.json")
        run_command(*LINUX_COMMAND, "check", "out/a.json", "--write-baseline", "b.json")
        self.run_program("check", r"out\a.json", "--baseline", "b.json")

    def test_export_creates_directories(self) -> None:
        self.run_program("export", "fixtures", r"Größe\new")
        self.assertEqual(Path("Größe/new/examples/run.json").read_bytes(), Path("run.json").read_bytes())


class Streams(WindowsTest):
    def test_standard_input_is_binary(self) -> None:
        # In UTF-16, U+011A has the byte 0x1A, which ends a stream in text mode, and U+0A0D has the bytes of CRLF.
        text = Path("run.json").read_text().replace("{", '{"Extra": "\u011a\u0a0d",', 1)
        self.run_program("check", "-", stdin=text.encode("utf-16"))

    def test_stream_names(self) -> None:
        run = self.run_program("check", "run.json", "--report", "json=/dev/stdout", "--report", "junit=NUL")
        self.assertEqual(json.loads(run.stdout)["verdict"], "pass")
        self.assertNotIn(b"\r", run.stdout + run.stderr)
        self.assertEqual(sorted(os.listdir()), ["bad.json", "run.json"])

    def read_terminal_output(self, **variables: str) -> bytes:
        controller, terminal = pty.openpty()
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        output = b""
        with subprocess.Popen(
            [*WINDOWS_COMMAND, "check", "Ärger.json"],
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            env=environment | {"TERM": "xterm"} | variables,
        ):
            os.close(terminal)
            # Linux reports the end of a terminal's output as an error.
            with contextlib.suppress(OSError):
                while block := os.read(controller, 4096):
                    output += block
        os.close(controller)
        return output

    def test_color_only_on_a_console(self) -> None:
        self.copy_file("bad.json", "Ärger.json")
        output = self.read_terminal_output()
        self.assertIn("Ärger.json".encode(), output)
        self.assertIn(b"31m", output)
        self.assertNotIn(b"31m", self.read_terminal_output(NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.run_program("check", "bad.json", exit_code=1).stdout)


class Outputs(WindowsTest):
    def test_report_is_replaced_atomically(self) -> None:
        self.run_program("check", "run.json", "--report", r"json=out\Prüfung.json")
        os.link("out/Prüfung.json", "old")
        self.run_program("check", "bad.json", "--report", r"json=out\Prüfung.json", exit_code=1)
        self.assertEqual(json.loads(Path("out/Prüfung.json").read_bytes())["verdict"], "fail")
        self.assertEqual(json.loads(Path("old").read_bytes())["verdict"], "pass")
        self.assertEqual(os.listdir("out"), ["Prüfung.json"])

    def test_replacement_keeps_permissions(self) -> None:
        Path("report.json").touch(mode=0o600)
        self.run_program("check", "run.json", "--report", "json=report.json")
        self.assertTrue(is_private(Path("report.json")))
        self.run_program("check", "run.json", "--report", "json=new.json")
        self.assertFalse(is_private(Path("new.json")))

    def test_other_files_are_not_replaced(self) -> None:
        Path("locked.json").touch(mode=0o444)
        for output, message in (("RUN.JSON", b"is an input"), ("bad.json", b"is not a"), ("locked.json", b"read-only")):
            before = Path(output.lower()).read_bytes()
            self.assertIn(
                message, self.run_program("check", "run.json", "--report", f"json={output}", exit_code=2).stderr
            )
            self.assertEqual(Path(output.lower()).read_bytes(), before)


class ChildProcesses(WindowsTest):
    def setUp(self) -> None:
        super().setUp()
        self.child = to_windows_path(shutil.copy(os.environ["TEST_CHILD"], self.directory / "child.exe"))

    def count_children(self) -> int:
        """Counts the running processes that have mapped child.exe."""
        count = 0
        for path in Path("/proc").glob("[0-9]*/maps"):
            with contextlib.suppress(OSError):
                count += bytes(self.directory / "child.exe") in path.read_bytes()
        return count

    def list_temporary_directories(self) -> set[Path]:
        return set(Path(os.environ["WINEPREFIX"], "drive_c/users").glob("**/Temp/maester-conform-*"))

    def start_hanging_reader(self) -> subprocess.Popen[bytes]:
        command = ["readers", "run.json", "--", self.child, "orphan", "record", "{}", "hang"]
        process = self.enterContext(subprocess.Popen([*WINDOWS_COMMAND, *command], stdin=subprocess.DEVNULL))
        self.addCleanup(process.kill)
        wait_until(lambda: self.count_children() >= 2 and Path("recorded.txt").exists())
        return process

    def test_certify_passes_the_reference_adapter(self) -> None:
        adapter = [to_windows_path(os.environ["WINDOWS_PROGRAM"]), "reference", "serve"]
        self.assertEqual(self.get_report("certify", "--cases", "20", "--", *adapter)["verdict"], "pass")

    def test_reader_gets_its_arguments_and_a_windows_path(self) -> None:
        argument = 'ü "quoted" & %PATH% \\'
        self.run_program("readers", "run.json", "--", "child", "print", "run.json", "record", argument, "record", "{}")
        recorded = Path("recorded.txt").read_text(encoding="utf-16-le").splitlines()
        self.assertEqual(recorded[0], argument)
        self.assertRegex(recorded[1], r"^C:\\[^/]*\.json$")

    def test_reader_output_is_compared(self) -> None:
        report = self.get_report("readers", "run.json", "--", self.child, "print", "{}", exit_code=1)
        self.assertNotEqual(report["findings"], [])

    def test_timeout_kills_descendants(self) -> None:
        run = self.run_program("certify", "--timeout", "2", "--", self.child, "orphan", "hang", exit_code=2)
        self.assertIn(b"timed out", run.stdout + run.stderr)
        wait_until(lambda: self.count_children() == 0)

    def test_orphan_does_not_outlive_its_run(self) -> None:
        self.run_program("readers", "run.json", "--", self.child, "orphan", "print", "run.json", "record", "{}")
        wait_until(lambda: self.count_children() == 0)

    def test_ctrl_c_removes_the_private_directory_and_the_children(self) -> None:
        old_directories = self.list_temporary_directories()
        process = self.start_hanging_reader()
        directories = self.list_temporary_directories() - old_directories
        self.assertEqual({is_private(directory) for directory in directories}, {True})
        process.send_signal(signal.SIGINT)
        # The low byte of STATUS_CONTROL_C_EXIT.
        self.assertEqual(process.wait(TIMEOUT_SECONDS), 0x3A)
        self.assertEqual(self.list_temporary_directories(), old_directories)
        wait_until(lambda: self.count_children() == 0)

    def test_children_end_when_the_program_is_killed(self) -> None:
        self.start_hanging_reader().kill()
        wait_until(lambda: self.count_children() == 0)


if __name__ == "__main__":
    unittest.main()
