"""Measures each command through each interface: the static executable, Wine and the PowerShell module."""

import shutil
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness import BenchmarkContext, Command, measure_milliseconds, print_table_header, print_table_row

ROW_COUNTS = 750, 7_500
MAX_MODULE_MILLISECONDS = 300
# Prints the time of the first call, which loads the module, and of the second.
TIMING_SCRIPT = """
$ErrorActionPreference = 'Stop'
$watch = [Diagnostics.Stopwatch]::StartNew()
Import-Module {module}
$report = {call}
$watch.Elapsed.TotalMilliseconds
$report = $null
[GC]::Collect()
$watch.Restart()
$report = {call}
$watch.Elapsed.TotalMilliseconds
if ($report.Verdict -ne '{verdict}') {{ throw $report.Summary }}
"""


class Invocation(NamedTuple):
    arguments: Command
    # The equivalent cmdlet and its arguments, if the module has one.
    cmdlet_arguments: Command = ()
    exit_code: int = 0


def extract_packages(context: BenchmarkContext) -> Path:
    """Return the directory of the packaged module, whose bin directory has both executables."""
    module_directory = context.output_directory / "MaesterConform"
    shutil.rmtree(module_directory, ignore_errors=True)
    [package] = (context.output_directory.parent / "packages").glob("*.nupkg")
    shutil.unpack_archive(package, module_directory, "zip")
    (module_directory / "bin/maester-conform").chmod(0o755)
    return module_directory


def list_invocations(context: BenchmarkContext, row_count: int, program: Path) -> dict[str, Invocation]:
    """`program` is the executable that acts as the adapter of `certify`."""
    result = context.generate_result(row_count)
    invalid_result = context.generate_invalid_result(row_count)
    xml = context.save_output(f"nunit-{row_count}.xml", "reference", "xml", result)
    parts = context.output_directory / f"parts-{row_count}"
    context.save_output("merged.json", "generate", "--rows", row_count, "--parts", 3, "--save-parts", parts)
    schemas = context.schema, context.schema.with_name("result-2.2.schema.json")
    case_count = row_count // 250
    return {
        "check": Invocation(["check", result], ["Test-MaesterResult", result]),
        "check --xml": Invocation(["check", result, "--xml", xml], ["Test-MaesterResult", result, "-Xml", xml]),
        "check --format json, every row invalid": Invocation(
            ["check", invalid_result, "--format", "json"], ["Test-MaesterResult", invalid_result], 1
        ),
        "readers": Invocation(["readers", result], ["Test-MaesterReader", result]),
        "shape-diff": Invocation(["shape-diff", result, result], ["Compare-MaesterShape", result, result]),
        "schema-diff --corpus": Invocation(
            ["schema-diff", *schemas, "--corpus", result], ["Compare-MaesterSchema", *schemas, "-Corpus", result], 1
        ),
        "certify, one case per 250 rows": Invocation(
            ["certify", "--seed", 1, "--cases", case_count, "--", program, "reference", "serve"],
            ["Test-MaesterProducer", "-Seed", 1, "-Cases", case_count, "-Command", program, ",reference,serve"],
        ),
        "reference merge": Invocation(["reference", "merge", parts]),
        "reference xml": Invocation(["reference", "xml", result]),
        "generate": Invocation(["generate", "--rows", row_count]),
        "rules": Invocation(["rules"]),
        "export": Invocation(["export", "schemas", context.output_directory / "exported-schemas", "--force"]),
    }


def format_powershell_word(word: object) -> str:
    return "'" + str(word).replace("'", "''") + "'" if isinstance(word, Path) else str(word)


def measure_cmdlet(module_directory: Path, invocation: Invocation, process_count: int) -> list[float]:
    """Return the median times of the first and of the second call in a PowerShell process."""
    script = TIMING_SCRIPT.format(
        module=format_powershell_word(module_directory),
        call=" ".join(map(format_powershell_word, invocation.cmdlet_arguments)),
        verdict="fail" if invocation.exit_code else "pass",
    )
    outputs = [subprocess.check_output(["pwsh", "-NoProfile", "-Command", script]) for _ in range(process_count)]
    return [statistics.median(map(float, column)) for column in zip(*map(bytes.split, outputs), strict=True)]


def measure_size(context: BenchmarkContext, module_directory: Path, row_count: int) -> dict[str, list[float]]:
    """Return each command's times on Linux, under Wine and, if it has a cmdlet, for that cmdlet's first two calls."""
    linux_program, windows_program = (module_directory / f"bin/maester-conform{suffix}" for suffix in ("", ".exe"))
    windows_invocations = list_invocations(context, row_count, windows_program)
    times: dict[str, list[float]] = {}
    for name, invocation in list_invocations(context, row_count, linux_program).items():
        times[name] = measure_milliseconds(
            [linux_program, *invocation.arguments],
            ["wine", windows_program, *windows_invocations[name].arguments],
            exit_code=invocation.exit_code,
        )
        if invocation.cmdlet_arguments:
            times[name] += measure_cmdlet(module_directory, invocation, 9 if name == "check" else 3)
    return times


def format_pair(times: Sequence[float]) -> str:
    return " / ".join(f"{milliseconds:,.0f}" for milliseconds in times)


def run_suite(context: BenchmarkContext) -> None:
    module_directory = extract_packages(context)
    small, large = (measure_size(context, module_directory, row_count) for row_count in ROW_COUNTS)
    interfaces = "Linux", "Wine", "Module, first call", "Module, later call"
    print_table_header(f"Interfaces, ms for {format_pair(ROW_COUNTS)} rows", "Command", *interfaces)
    for name in small:
        pairs = list(zip(small[name], large[name], strict=True))
        print_table_row(f"`{name}`", *map(format_pair, pairs), *[""] * (len(interfaces) - len(pairs)))
        for interface, (small_time, large_time) in zip(interfaces, pairs, strict=False):
            context.check_target(f"linear time of {name} ({interface})", large_time <= 12 * small_time)
    linux_time, _, first_call_time, _ = small["check"]
    context.check_target(
        f"the module adds at most {MAX_MODULE_MILLISECONDS} ms to a check of {ROW_COUNTS[0]} rows",
        first_call_time - linux_time <= MAX_MODULE_MILLISECONDS,
    )
