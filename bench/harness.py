"""Measures the time and memory of complete processes, and prints the results as Markdown tables."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from shapes import ShapeFunction

Argument = str | int | Path
Command = Sequence[Argument]
# One exit code for all commands, a list with one per command, or None to accept any.
ExpectedExitCode = int | list[int] | None


class Measurement(NamedTuple):
    milliseconds: float
    megabytes: float


class Timing(NamedTuple):
    wall_milliseconds: float
    processor_milliseconds: float


class BenchmarkContext:
    """The program under test, its generated input files, and the performance targets that it missed."""

    def __init__(self, build_directory: Path) -> None:
        self.program = build_directory / "maester-conform"
        self.output_directory = build_directory / "bench"
        self.schema = Path(__file__).resolve().parent.parent / "schemas/result-2.1.schema.json"
        self.missed_targets: list[str] = []
        self.output_directory.mkdir(exist_ok=True)

    def find_peer(self) -> Path:
        """Return the native executable that ./dev has installed, so that the peer's time excludes Node.js startup."""
        architecture = os.uname().machine.replace("aarch64", "arm64")
        return next(self.output_directory.glob(f"peer/node_modules/@sourcemeta/**/jsonschema-linux-{architecture}"))

    def save_output(self, file_name: str, *arguments: Argument) -> Path:
        """Run the program with `arguments`, and save its stdout as `file_name`."""
        path = self.output_directory / file_name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            subprocess.run([self.program, *map(str, arguments)], stdout=file, check=True)
        return path

    def cache_file(self, file_name: str, generate: Callable[[], bytes]) -> Path:
        """Save the slow `generate()` as `file_name`, unless that file exists and is newer than the program."""
        path = self.output_directory / file_name
        if not path.exists() or path.stat().st_mtime < self.program.stat().st_mtime:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(generate())
        return path

    def cache_shape(self, name: str, transform: ShapeFunction, result_path: Path) -> Path:
        """Like `cache_file`, for the `transform` of the result at `result_path`."""
        file_name = f"shapes/{name}-{result_path.name}".replace(" ", "-")
        return self.cache_file(file_name, lambda: transform(json.loads(result_path.read_bytes())))

    def get_corpus_directory(self) -> Path:
        """Return the configured CONFORM_CORPUS directory, which may not exist."""
        cmake_cache = self.output_directory.parent / "CMakeCache.txt"
        match = re.search("CONFORM_CORPUS:PATH=(.*)", cmake_cache.read_text())
        if match is None:
            raise SystemExit(f"CONFORM_CORPUS is not defined in {cmake_cache}")
        return Path(match[1])

    def generate_result(self, row_count: int, seed: int = 2027) -> Path:
        command = [str(self.program), "generate", "--rows", str(row_count), "--seed", str(seed)]
        return self.cache_file(f"rows-{row_count}-{seed}.json", lambda: subprocess.check_output(command))

    def generate_invalid_result(self, row_count: int) -> Path:
        """Return the result of `generate_result` with one schema error in every row."""
        result_path = self.generate_result(row_count)
        return self.cache_file(
            f"invalid-{result_path.name}", lambda: result_path.read_bytes().replace(b'"ShimOf": null', b'"ShimOf": 1')
        )

    def check_target(self, description: str, is_met: bool) -> None:
        if not is_met:
            self.missed_targets.append(description)

    def check_linear_scaling(self, name: str, small: Measurement, large: Measurement) -> None:
        """Check `large`, whose input is 10 times the size of that of `small`, against 12 times `small`."""
        self.check_target(f"linear time of {name}", large.milliseconds <= 12 * small.milliseconds)
        self.check_target(f"linear memory of {name}", large.megabytes <= 12 * small.megabytes)

    def report_scaling(
        self, title: str, row_counts: Sequence[int], small: Mapping[str, Measurement], large: Mapping[str, Measurement]
    ) -> None:
        """Print each command's measurements at the two `row_counts`, and check that it scales linearly."""
        print_table_header(
            title, "Command", *(f"{count:,} rows, ms" for count in row_counts), "Time ratio", "Peak memory, MB"
        )
        for name in small:
            times = small[name].milliseconds, large[name].milliseconds
            print_table_row(f"`{name}`", *times, times[1] / times[0], large[name].megabytes)
            self.check_linear_scaling(name, small[name], large[name])


def time_command(command: Command, expected_exit_code: int | None) -> Timing:
    """Run `command` once. The subprocess module would add a millisecond."""
    arguments = list(map(str, command))
    with tempfile.TemporaryFile() as stderr_file:
        file_actions = [
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, stderr_file.fileno(), 2),
        ]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(arguments[0], arguments, os.environ, file_actions=file_actions), 0)
        seconds = time.perf_counter() - start
        if expected_exit_code not in (None, exit_code := os.waitstatus_to_exitcode(status)):
            stderr_file.seek(0)
            raise SystemExit(
                f"exit code {exit_code}, expected {expected_exit_code}: {' '.join(arguments)}\n"
                f"{stderr_file.read().decode()}"
            )
    return Timing(1000 * seconds, 1000 * (usage.ru_utime + usage.ru_stime))


def measure_timings(*commands: Command, exit_code: ExpectedExitCode = 0, round_factor: int = 1) -> list[Timing]:
    """Return each command's median times. The runs are interleaved, so that system load affects all commands equally."""
    exit_codes: Sequence[int | None] = exit_code if isinstance(exit_code, list) else [exit_code] * len(commands)
    runs = list(zip(commands, exit_codes, strict=True))
    # Otherwise the kernel writes the generated inputs to disk during the measurement.
    os.sync()
    samples: list[list[Timing]] = [[] for _ in runs]

    def run_round() -> None:
        for run, timings in zip(runs, samples, strict=True):
            # A virtual machine returns unused memory to its host within seconds, and is slow to get it back. That would
            # be charged to whichever command needs more memory than the one before it, so the first run is not timed.
            time_command(*run)
            timings.extend(time_command(*run) for _ in range(2))

    run_round()
    is_quick = all(timings[0].wall_milliseconds < 150 for timings in samples)
    for _ in range(round_factor * (5 if is_quick else 2) - 1):
        run_round()
    return [Timing(*map(statistics.median, zip(*timings, strict=True))) for timings in samples]


def measure_milliseconds(*commands: Command, exit_code: ExpectedExitCode = 0) -> list[float]:
    """Return each command's median wall-clock time."""
    return [timing.wall_milliseconds for timing in measure_timings(*commands, exit_code=exit_code)]


def measure_peak_megabytes(command: Command) -> float:
    process = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *map(str, command)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=False,
    )
    return int(process.stderr.split()[-1]) * 1024 / 1e6


def measure_commands(commands: Mapping[str, Command], exit_code: ExpectedExitCode = 0) -> dict[str, Measurement]:
    """Return the median time and the peak memory of each command, by name."""
    times = measure_milliseconds(*commands.values(), exit_code=exit_code)
    return {
        name: Measurement(milliseconds, measure_peak_megabytes(command))
        for (name, command), milliseconds in zip(commands.items(), times, strict=True)
    }


def compute_memory_budget(file_megabytes: float, size_factor: float = 1.5) -> float:
    """Return the allowed peak memory in megabytes: a multiple of the file size, plus 50 per core."""
    return size_factor * file_megabytes + 50 * len(os.sched_getaffinity(0))


def get_file_megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6


def print_table_header(title: str, *headings: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")


def format_cell(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.1f}"


def print_table_row(*cells: str | float) -> None:
    print(f"| {' | '.join(map(format_cell, cells))} |", flush=True)
