"""Measures the overhead of cross-file checks, and whether matching rows between files scales linearly."""

import re
from pathlib import Path

import shapes
from harness import BenchmarkContext, Command, Measurement, measure_commands

ROW_COUNTS = 7_500, 75_000


def write_duplicate_names(context: BenchmarkContext, result_path: Path) -> tuple[Path, Path]:
    """Write a result and its XML in which all rows of a block have the same name. Its duplicate ids fail `check`."""
    output_result, output_xml = context.output_directory / "equal.json", context.output_directory / "equal.xml"
    id_pattern = re.compile(rb"(?:MT\.FAM|MT|CIS\.M365|ORG)\.\d+")
    title_pattern = re.compile(rb'(MT\.1[\w.-]*: |"Title": ")[^"]*')
    xml_path = context.save_output("source.xml", "reference", "xml", result_path)
    for source, target in (result_path, output_result), (xml_path, output_xml):
        target.write_bytes(title_pattern.sub(rb"\1Same", id_pattern.sub(b"MT.1", source.read_bytes())))
    return output_result, output_xml


def measure_size(context: BenchmarkContext, row_count: int) -> dict[str, Measurement]:
    check_command: Command = [context.program, "check"]
    result_path = context.generate_result(row_count)
    nunit_path, junit_path = (
        context.save_output(f"{name}.xml", "reference", "xml", result_path, "--format", name)
        for name in ("NUnitXml", "JUnitXml")
    )
    parts_directory = context.output_directory / "parts"
    merged_path = context.save_output(
        "merged.json", "generate", "--rows", row_count, "--parts", 3, "--save-parts", parts_directory
    )
    plan_path, later_path = (
        context.cache_shape(transform.__name__, transform, result_path)
        for transform in (shapes.make_dry_run, shapes.make_later_run)
    )
    commands: dict[str, Command] = {
        "check": [*check_command, result_path],
        "--schema": [*check_command, result_path, "--schema", context.schema],
        "--xml, NUnit": [*check_command, result_path, "--xml", nunit_path],
        "--xml, JUnit": [*check_command, result_path, "--xml", junit_path],
        "--part, three parts": [*check_command, merged_path, "--part", parts_directory],
        "--plan": [*check_command, result_path, "--plan", plan_path],
        "--previous": [*check_command, later_path, "--previous", result_path],
        "reference merge": [context.program, "reference", "merge", parts_directory],
        "reference xml": [context.program, "reference", "xml", result_path],
    }
    duplicate_result, duplicate_xml = write_duplicate_names(context, result_path)
    failing_commands = {"--xml, duplicate names": [*check_command, duplicate_result, "--xml", duplicate_xml]}
    return measure_commands(commands) | measure_commands(failing_commands, exit_code=1)


def run_suite(context: BenchmarkContext) -> None:
    small, large = (measure_size(context, row_count) for row_count in ROW_COUNTS)
    context.report_scaling("Cross-file checks", ROW_COUNTS, small, large)
    for measurements in small, large:
        context.check_target(
            "check --xml takes at most 3 times as long as check",
            measurements["--xml, NUnit"].milliseconds <= 3 * measurements["check"].milliseconds,
        )
