"""Compares `check` on a schema 2.2 result with `check` on a schema 2.1 result of the same file size."""

from harness import BenchmarkContext, get_file_megabytes, measure_milliseconds, print_table_header, print_table_row

ROW_COUNTS = 750, 7_500, 75_000
MAX_TIME_RATIO = 1.3


def measure_size(context: BenchmarkContext, row_count: int) -> None:
    """Measure a 2.2 result with `row_count` rows, and a 2.1 result with as many rows as give the same size."""
    new_path = context.save_output(
        f"steps-{row_count}.json", "generate", "--schema-version", "2.2", "--rows", row_count, "--seed", 2027
    )
    size_ratio = new_path.stat().st_size / context.generate_result(row_count).stat().st_size
    old_path = context.generate_result(round(row_count * size_ratio))
    old_time, new_time = measure_milliseconds(
        [context.program, "check", old_path], [context.program, "check", new_path]
    )
    sizes = get_file_megabytes(old_path), get_file_megabytes(new_path)
    print_table_row(row_count, *sizes, old_time, new_time, f"{new_time / old_time:.2f}")
    context.check_target(
        f"schema 2.2 within {MAX_TIME_RATIO} times 2.1 at {row_count:,} rows", new_time <= MAX_TIME_RATIO * old_time
    )


def run_suite(context: BenchmarkContext) -> None:
    print_table_header("Schema 2.2", "Rows of 2.2", "2.1, MB", "2.2, MB", "2.1, ms", "2.2, ms", "Time ratio")
    for row_count in ROW_COUNTS:
        measure_size(context, row_count)
