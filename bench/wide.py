"""Measures `check` on each input shape: whether it scales linearly, and its overhead over a typical result."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import shapes
from harness import (
    BenchmarkContext,
    compute_memory_budget,
    get_file_megabytes,
    measure_commands,
    measure_milliseconds,
    print_table_header,
    print_table_row,
)

ROW_COUNTS = 7_500, 75_000
VALID_SHAPES: dict[str, shapes.ShapeFunction] = {
    "indented": shapes.to_indented_json,
    "compact": shapes.to_compact_json,
    "UTF-16": shapes.to_utf16_json,
    "HTML report": shapes.to_html_report,
    "unknown members": shapes.add_unknown_members,
    "blocks": shapes.add_blocks,
    "families": shapes.add_families,
    "id patterns": shapes.add_id_patterns,
    "settings": shapes.add_global_settings,
    "Pester export": shapes.make_pester_export,
}
INVALID_SHAPES: dict[str, shapes.ShapeFunction] = {
    "invalid type in every row": shapes.inject_invalid_types,
    "invalid name in every row": shapes.inject_invalid_names,
    "six errors in every row": shapes.inject_six_errors,
}
ROW_COUNTS_PER_TENANT = 20, 750
# The peak memory as a multiple of the file size, where it is not 1.5. An XML file is parsed into one tree, and every
# finding is stored.
MEMORY_FACTORS = {"Pester export": 2, "NUnit file": 5, "six errors in every row": 3.5}
MAX_TIME_RATIOS = {"UTF-16": 2} | dict.fromkeys(INVALID_SHAPES, 3)


def generate_inputs(context: BenchmarkContext, row_count: int) -> Iterator[tuple[str, Path]]:
    """Yield the name and the path of each input shape with `row_count` rows."""
    result_path = context.generate_result(row_count)
    for name, transform in (VALID_SHAPES | INVALID_SHAPES).items():
        yield name, context.cache_shape(name, transform, result_path)
    for rows_per_tenant in ROW_COUNTS_PER_TENANT:
        name = f"tenants of {rows_per_tenant} rows"
        transform = partial(shapes.make_multi_tenant_result, tenant_count=row_count // rows_per_tenant)
        yield name, context.cache_shape(f"{name} {row_count}", transform, context.generate_result(rows_per_tenant))
    yield "NUnit file", context.save_output(f"wide/nunit-{row_count}.xml", "reference", "xml", result_path)


def measure_shapes(context: BenchmarkContext) -> None:
    time_headings = (f"{row_count:,} rows, ms" for row_count in ROW_COUNTS)
    print_table_header("Input shapes", "Input", *time_headings, "Time ratio", "File size, MB", "Peak memory, MB")
    inputs_by_size = [dict(generate_inputs(context, row_count)) for row_count in ROW_COUNTS]
    small, large = (
        measure_commands(
            {name: [context.program, "check", path] for name, path in inputs.items()},
            exit_code=[int(name in INVALID_SHAPES) for name in inputs],
        )
        for inputs in inputs_by_size
    )
    for name, path in inputs_by_size[1].items():
        times = small[name].milliseconds, large[name].milliseconds
        print_table_row(name, *times, times[1] / times[0], get_file_megabytes(path), large[name].megabytes)
        context.check_linear_scaling(name, small[name], large[name])
        memory_budget = compute_memory_budget(get_file_megabytes(path), MEMORY_FACTORS.get(name, 1.5))
        context.check_target(f"peak memory on {name}", large[name].megabytes <= memory_budget)
    for name, max_ratio in MAX_TIME_RATIOS.items():
        for row_count, measurements in zip(ROW_COUNTS, (small, large), strict=True):
            context.check_target(
                f"{name} takes at most {max_ratio} times as long as a valid UTF-8 file at {row_count:,} rows",
                measurements[name].milliseconds <= max_ratio * measurements["indented"].milliseconds,
            )


def measure_corpus(context: BenchmarkContext) -> None:
    print_table_header("Corpus files", "Input", "Size, MB", "check, ms")
    for pattern in "v2.0/published/maester-aitools.json", "v2.0/published/maester-ad-*.json", "v2.1/**/*.json":
        if paths := sorted(context.get_corpus_directory().glob(pattern)):
            [milliseconds] = measure_milliseconds([context.program, "check", *paths], exit_code=None)
            print_table_row(f"`{pattern}`", sum(map(get_file_megabytes, paths)), milliseconds)


def run_suite(context: BenchmarkContext) -> None:
    measure_shapes(context)
    measure_corpus(context)
