"""Measures `shape-diff` against `check`, and its growth for ten times the input."""

from harness import BenchmarkContext, Command, Measurement, measure_commands, print_table_header, print_table_row

SIZES = 7_500, 75_000
CHECK = "check OLD NEW"
DIFF = "shape-diff OLD NEW"


def measure_size(context: BenchmarkContext, row_count: int) -> dict[str, Measurement]:
    """Measure two results with the same `row_count` tests, so that every test is compared."""
    old_result = context.generate_result(row_count)
    new_result = context.cache_file(f"shape-new-{row_count}.json", old_result.read_bytes)
    write_snapshot: Command = ["shape-diff", old_result, "--write-snapshot", "-"]
    snapshot = context.save_output(f"shape-snapshot-{row_count}.json", *write_snapshot)
    return measure_commands(
        {
            CHECK: [context.program, "check", old_result, new_result],
            DIFF: [context.program, "shape-diff", old_result, new_result],
            "shape-diff OLD --write-snapshot": [context.program, *write_snapshot],
            "shape-diff SNAPSHOT NEW": [context.program, "shape-diff", snapshot, new_result],
        }
    )


def run_suite(context: BenchmarkContext) -> None:
    small, large = (measure_size(context, size) for size in SIZES)
    context.report_scaling("shape-diff, large input", SIZES, small, large)
    print_table_header("shape-diff against check", "Rows per side", "Time ratio")
    for size, measurements in zip(SIZES, (small, large), strict=True):
        ratio = measurements[DIFF].milliseconds / measurements[CHECK].milliseconds
        print_table_row(size, ratio)
        context.check_target(f"shape-diff takes at most twice the time of check at {size:,} rows", ratio <= 2)
