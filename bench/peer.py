"""Compares `check` with the peer, which is the fastest schema-only validator, and with parsing alone."""

import subprocess
from pathlib import Path

from harness import (
    BenchmarkContext,
    Command,
    compute_memory_budget,
    get_file_megabytes,
    measure_peak_megabytes,
    measure_timings,
    print_table_header,
    print_table_row,
)

# In processor time on one thread.
MIN_SINGLE_THREAD_SPEEDUP = 3
# In wall-clock time on two cores.
MIN_SPEEDUP_BY_ROW_COUNT = {20: 4, 750: 4, 7_500: 5, 75_000: 6}
MIN_SPEEDUP_FOR_MANY_FILES = 3
FILE_COUNT = 1_000
ROW_COUNTS_PER_FILE = 20, 200


def measure_parse_milliseconds(context: BenchmarkContext, path: Path) -> float:
    """Return the time that simdjson alone needs for `path`, which is a lower bound for `check` on one core."""
    return float(
        subprocess.run([context.program.with_name("bare-parse"), path], capture_output=True, check=True).stdout
    )


def generate_files(context: BenchmarkContext, row_count: int) -> list[Path]:
    """Create FILE_COUNT hard links to 50 distinct results."""
    results = [
        context.save_output(f"runs/{row_count}-{seed}.json", "generate", "--rows", row_count, "--seed", seed)
        for seed in range(50)
    ]
    paths = [context.output_directory / f"runs/{row_count}/TestResults-{index}.json" for index in range(FILE_COUNT)]
    paths[0].parent.mkdir(exist_ok=True)
    for index, path in enumerate(paths):
        path.unlink(missing_ok=True)
        path.hardlink_to(results[index % len(results)])
    return paths


def run_suite(context: BenchmarkContext) -> None:
    peer_command: Command = [context.find_peer(), "validate", "--fast", context.schema]
    print_table_header(
        "Comparison with the peer",
        "Input",
        "Size, MB",
        "Peer, ms",
        "Parse only, ms",
        "One thread, processor ms",
        "Speedup",
        "Two cores, ms",
        "Speedup",
        "Peak memory, MB",
        "Peer's peak memory, MB",
    )

    def compare_with_peer(name: str, paths: list[Path], min_speedup: int) -> None:
        check_command: Command = [context.program, "check", *paths]
        commands: list[Command] = [
            [*check_command, "--jobs", 1],
            [*check_command, "--jobs", 2],
            [*peer_command, *paths],
        ]
        single_thread, two_threads, peer = measure_timings(*commands, round_factor=3)
        single_thread_speedup = peer.processor_milliseconds / single_thread.processor_milliseconds
        speedup = peer.wall_milliseconds / two_threads.wall_milliseconds
        peak_megabytes = [measure_peak_megabytes(command) for command in commands[1:]]
        file_megabytes = [get_file_megabytes(path) for path in paths]
        print_table_row(
            name,
            sum(file_megabytes),
            peer.wall_milliseconds,
            measure_parse_milliseconds(context, paths[0]) * len(paths),
            single_thread.processor_milliseconds,
            single_thread_speedup,
            two_threads.wall_milliseconds,
            speedup,
            *peak_megabytes,
        )
        if len(paths) == 1:
            context.check_target(
                f"speedup of at least {MIN_SINGLE_THREAD_SPEEDUP} on one thread on {name}",
                single_thread_speedup >= MIN_SINGLE_THREAD_SPEEDUP,
            )
        context.check_target(f"speedup of at least {min_speedup} on two cores on {name}", speedup >= min_speedup)
        context.check_target(f"peak memory on {name}", peak_megabytes[0] <= compute_memory_budget(max(file_megabytes)))

    for row_count, min_speedup in MIN_SPEEDUP_BY_ROW_COUNT.items():
        compare_with_peer(f"{row_count:,} rows", [context.generate_result(row_count)], min_speedup)
    for row_count in ROW_COUNTS_PER_FILE:
        paths = generate_files(context, row_count)
        compare_with_peer(f"{FILE_COUNT:,} files of {row_count} rows", paths, MIN_SPEEDUP_FOR_MANY_FILES)
