"""Measures `readers` on a pair of results and on a fleet, with all built-in profiles and with a user's reader command."""

import json
import os
import re
from pathlib import Path

from harness import BenchmarkContext, Command, Measurement, measure_commands, print_table_header, print_table_row
from shapes import JsonObject

ROW_COUNTS = 7_500, 75_000
FLEET_TENANT_COUNT = 40
FLEET_ROW_COUNT = 750
INVALID_ROWS_LABEL = "readers --before, every row invalid"
READER_COMMAND_LABEL = "readers --before -- head -c 1 {input}"


def write_legacy_result(context: BenchmarkContext, result_path: Path) -> Path:
    """Write the result as Maester 2.2 would: without schema 2.1 members, and with legacy tags and block names."""
    schema = json.loads((context.schema.parent / "result-2.x.schema.json").read_text())
    result = json.loads(result_path.read_text())

    def to_legacy_row(row: JsonObject) -> JsonObject:
        legacy_row = {key: value for key, value in row.items() if key in schema["definitions"]["row"]["properties"]}
        level = (row["Benchmark"] or {}).get("Level")
        legacy_row["Tag"] = row["Tag"] + [
            tag for tag in (row["Source"], row["Product"], row["Feature"], level, row["Id"]) if tag
        ]
        legacy_row["Block"] = f"Maester/{row['Block']}"
        if row["Result"] == "Failed":
            legacy_row["ErrorRecord"] = [{"Exception": {"Message": "Expected true, but got false."}}]
        return legacy_row

    legacy_result = {key: value for key, value in result.items() if key in schema["properties"]}
    legacy_result["Tests"] = [to_legacy_row(row) for row in result["Tests"]]
    legacy_result["Blocks"] = [block | {"Name": f"Maester/{block['Name']}"} for block in result["Blocks"]]
    output_path = context.output_directory / "before.json"
    output_path.write_text(json.dumps(legacy_result, indent=2))
    return output_path


def measure_size(context: BenchmarkContext, row_count: int) -> dict[str, Measurement]:
    new_result = context.generate_result(row_count)
    old_result = write_legacy_result(context, new_result)
    new_xml = context.save_output("new.xml", "reference", "xml", new_result, "--format", "JUnitXml")
    old_xml = context.output_directory / "before.xml"
    renamed_xml = new_xml.read_text().replace('<testcase name="', '<testcase name="Maester/')
    old_xml.write_text(re.sub(r'classname="([^"]*)"', r'classname="/srv/tests/\1.Tests.ps1"', renamed_xml))
    invalid_result = context.output_directory / "invalid.json"
    invalid_result.write_bytes(new_result.read_bytes().replace(b'"HelpUrl": ', b'"HelpUrl": 1, "Link": '))
    compare_command: Command = [context.program, "readers", new_result, "--before", old_result]
    commands: dict[str, Command] = {
        "check": [context.program, "check", new_result],
        "readers": [context.program, "readers", new_result],
        "readers --before": compare_command,
        "readers --before, with both XML files": [*compare_command, "--xml", new_xml, "--before-xml", old_xml],
        INVALID_ROWS_LABEL: [context.program, "readers", invalid_result, "--before", old_result],
    }
    measurements = measure_commands(commands, exit_code=[int(name == INVALID_ROWS_LABEL) for name in commands])
    return measurements | measure_commands({READER_COMMAND_LABEL: [*compare_command, "--", "head", "-c", 1, "{input}"]})


def write_fleet(context: BenchmarkContext) -> tuple[Path, Path]:
    """Return a directory of new results and a directory of 2.x results, each with one file per tenant."""
    directories = context.output_directory / "fleet-new", context.output_directory / "fleet-old"
    for tenant_index in range(FLEET_TENANT_COUNT):
        new_result = context.generate_result(FLEET_ROW_COUNT, seed=tenant_index + 1)
        tenant_id = json.loads(new_result.read_text())["TenantId"]
        for directory, result in zip(directories, (new_result, write_legacy_result(context, new_result)), strict=True):
            directory.mkdir(exist_ok=True)
            text = result.read_text().replace(tenant_id, f"00000000-0000-4000-8000-{tenant_index:012}")
            (directory / f"tenant-{tenant_index}.json").write_text(text)
    return directories


def measure_fleet(context: BenchmarkContext) -> None:
    new_directory, old_directory = write_fleet(context)
    fleet_command: Command = [context.program, "readers", new_directory, "--before", old_directory]
    measurements = measure_commands(
        {
            "check of both directories": [context.program, "check", new_directory, old_directory],
            "readers": fleet_command,
            "readers --jobs 1": [*fleet_command, "--jobs", 1],
            "readers on one pair": [
                context.program,
                "readers",
                new_directory / "tenant-0.json",
                "--before",
                old_directory / "tenant-0.json",
            ],
        }
    )
    print_table_header(
        f"Readers on {FLEET_TENANT_COUNT} tenants of {FLEET_ROW_COUNT} rows", "Command", "ms", "Peak memory, MB"
    )
    for name, measurement in measurements.items():
        print_table_row(name, *measurement)
    check, fleet, single_thread, pair = measurements.values()
    context.check_target(
        "readers on a fleet takes at most 5 times as long as check", fleet.milliseconds <= 5 * check.milliseconds
    )
    # The factor allows for the report, which lists the mapping and the IDs of all tenants.
    for thread_count, measurement in (1, single_thread), (len(os.sched_getaffinity(0)), fleet):
        context.check_target(
            f"readers on a fleet with {thread_count} threads needs the memory of at most one pair per thread",
            measurement.megabytes <= 1.5 * thread_count * pair.megabytes,
        )


def run_suite(context: BenchmarkContext) -> None:
    measure_fleet(context)
    small, large = (measure_size(context, row_count) for row_count in ROW_COUNTS)
    context.report_scaling("Readers", ROW_COUNTS, small, large)
    for name in small.keys() - {INVALID_ROWS_LABEL, READER_COMMAND_LABEL}:
        context.check_target(
            f"{name} takes at most 5 times as long as check",
            small[name].milliseconds <= 5 * small["check"].milliseconds,
        )
    for measurements in small, large:
        context.check_target(
            f"{INVALID_ROWS_LABEL} takes at most 3 times as long as a valid file",
            measurements[INVALID_ROWS_LABEL].milliseconds <= 3 * measurements["readers --before"].milliseconds,
        )
