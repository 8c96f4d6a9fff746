"""Measures each report format and baselines on a result with an error in every row, and the commands without input."""

from harness import (
    BenchmarkContext,
    Command,
    Measurement,
    measure_commands,
    measure_milliseconds,
    print_table_header,
    print_table_row,
)

ROW_COUNTS = 20, 750, 7_500, 75_000
FORMATS = "text", "json", "junit", "sarif", "github", "azure", "markdown", "html", "gitlab"


def measure_size(context: BenchmarkContext, row_count: int) -> dict[str, Measurement]:
    invalid_path, baseline_path = context.generate_invalid_result(row_count), context.output_directory / "baseline.json"
    check_command: Command = [context.program, "check", invalid_path]
    format_commands = {f"--format {name}": [*check_command, "--format", name] for name in FORMATS}
    format_measurements = measure_commands(format_commands, exit_code=1)
    baseline_path.unlink(missing_ok=True)
    passing_commands: dict[str, Command] = {
        "--write-baseline": [*check_command, "--write-baseline", baseline_path],
        "--baseline": [*check_command, "--baseline", baseline_path],
        "generate": [context.program, "generate", "--rows", row_count],
    }
    return format_measurements | measure_commands(passing_commands)


def run_suite(context: BenchmarkContext) -> None:
    columns = [measure_size(context, row_count) for row_count in ROW_COUNTS]
    print_table_header("Reports", "Every row invalid", *(f"{row_count:,} rows, ms" for row_count in ROW_COUNTS))
    for name in columns[0]:
        print_table_row(f"`{name}`", *(column[name].milliseconds for column in columns))
        context.check_linear_scaling(name, columns[-2][name], columns[-1][name])
    print_table_header("Without input", "Command", "ms")
    argument_lists: list[Command] = [
        ["--version"],
        ["rules"],
        ["export", "fixtures", context.output_directory / "exported", "--force"],
    ]
    for arguments in argument_lists:
        print_table_row(f"`{arguments[0]}`", *measure_milliseconds([context.program, *arguments]))
