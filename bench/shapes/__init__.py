"""Transforms a parsed, generated result into other input shapes. Each shape is returned as the bytes of a file."""

import copy
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

JsonObject = dict[str, Any]
ShapeFunction = Callable[[JsonObject], bytes]

EXAMPLES_DIRECTORY = Path(__file__).resolve().parents[2] / "fixtures/examples"
OUTCOMES = "Failed", "Passed", "Error", "Investigate", "Skipped", "NotRun"
RUN_TIME_REASON_CODES = None, "TestError", "Timeout", "NoResult", "NotApplicable", "TestSkipped"


def to_indented_json(result: JsonObject) -> bytes:
    return json.dumps(result, indent=2, ensure_ascii=False).encode()


def to_compact_json(result: JsonObject) -> bytes:
    return json.dumps(result, separators=(",", ":"), ensure_ascii=False).encode()


def to_html_report(result: JsonObject) -> bytes:
    viewer = b"var a={b:1},c=d=>d==1;" * 100_000
    return b"<!doctype html><script>%bvar r=%b;%b</script></html>" % (viewer, to_compact_json(result), viewer)


def to_utf16_json(result: JsonObject) -> bytes:
    return to_indented_json(result).decode().replace("\n", "\r\n").encode("utf-16")


def make_multi_tenant_result(result: JsonObject, tenant_count: int) -> bytes:
    def make_tenant(index: int) -> JsonObject:
        id_member = {"TenantId": f"00000000-0000-4000-8000-{index:012}"}
        return {**result, **id_member, **{key: {**result[key], **id_member} for key in ("TenantContext", "MgContext")}}

    tenants = [make_tenant(index) for index in range(tenant_count)]
    return to_indented_json(
        {"Tenants": tenants, "CurrentVersion": "3.0.0", "LatestVersion": "Unknown", "EndOfJson": "EndOfJson"}
    )


def override_row_members(result: JsonObject, get_overrides: Callable[[JsonObject], JsonObject]) -> bytes:
    return to_indented_json({**result, "Tests": [{**row, **get_overrides(row)} for row in result["Tests"]]})


def inject_invalid_types(result: JsonObject) -> bytes:
    return override_row_members(result, lambda row: {"Duration": row["Index"]})


def inject_invalid_names(result: JsonObject) -> bytes:
    return override_row_members(result, lambda row: {"Name": row["Name"] + " (old)"})


def inject_six_errors(result: JsonObject) -> bytes:
    invalid_members = {"HelpUrl": False, "UserImpact": "Huge", "Diagnostics": None, "ShimOf": 1}
    return override_row_members(
        result, lambda row: {"Duration": row["Index"], "Name": row["Name"] + " (old)", **invalid_members}
    )


def add_unknown_members(result: JsonObject) -> bytes:
    return override_row_members(result, lambda row: {f"Note{row['Index']}": None})


def make_block(name: str, rows: list[JsonObject]) -> JsonObject:
    counts = {f"{outcome}Count": sum(row["Result"] == outcome for row in rows) for outcome in OUTCOMES}
    return {
        "Name": name,
        "Result": "Failed" if counts["FailedCount"] else "Passed",
        **counts,
        "TotalCount": len(rows),
        "Tag": sorted({tag for row in rows for tag in row["Tag"]}),
    }


def replace_rows(result: JsonObject, rows: list[JsonObject], **members: object) -> bytes:
    """Replace Tests and `members`, and recompute the order of the rows, the counters and Blocks."""
    rows = sorted(rows, key=lambda row: (row["Result"] not in ("Passed", "Failed"), row["Name"]))
    rows = [{**row, "Index": index + 1} for index, row in enumerate(rows)]
    rows_by_block: dict[str, list[JsonObject]] = {}
    for row in rows:
        rows_by_block.setdefault(row["Block"], []).append(row)
    totals = {key: value for key, value in make_block("", rows).items() if key not in ("Name", "Tag")}
    blocks = [make_block(name, block_rows) for name, block_rows in rows_by_block.items()]
    return to_indented_json({**result, **totals, "Tests": rows, "Blocks": blocks, **members})


def make_dry_run(result: JsonObject) -> bytes:
    """Return the dry run that precedes `result`, in which a family has one row."""
    rows: dict[str, JsonObject] = {}
    for row in result["Tests"]:
        planned_row = row
        if row["InstanceId"] or row["ReasonCode"] in RUN_TIME_REASON_CODES:
            test_id = row["ParentId"] or row["Id"]
            planned_row = {
                **row,
                "Id": test_id,
                "Name": f"{test_id}: {row['Title']}",
                "InstanceId": None,
                "Result": "NotRun",
                "ReasonCode": "DryRun",
                "ReasonDetail": "It would have run.",
                "ResultDetail": {**row["ResultDetail"], "TestSkipped": None, "TestInvestigate": False},
                "Fields": None,
                "ErrorRecord": [],
                "Duration": "00:00:00.000",
            }
        rows[planned_row["Id"]] = planned_row
    family_ids = {row["Id"]: row["ParentId"] for row in result["Tests"] if row["InstanceId"]}
    settings = {
        (test_id := family_ids.get(setting["Id"], setting["Id"])): {**setting, "Id": test_id}
        for setting in result["MaesterConfig"]["TestSettings"]
    }
    return replace_rows(
        result,
        list(rows.values()),
        InvokeCommand="Invoke-Maester -DryRun",
        MaesterConfig={**result["MaesterConfig"], "TestSettings": list(settings.values())},
        Selection={**result["Selection"], "DryRun": True},
    )


def make_later_run(result: JsonObject) -> bytes:
    """Return a run that has the same rows a year later, and summarizes `result` in Previous."""
    executed_at = result["ExecutedAt"]
    counts = {outcome: result[f"{outcome}Count"] for outcome in ("Total", *OUTCOMES)}
    previous = {
        "ExecutedAt": executed_at,
        "File": "TestResults-earlier.json",
        "Results": {row["Id"]: row["Result"] for row in result["Tests"]},
        "History": [{"ExecutedAt": executed_at, **counts}],
    }
    return to_indented_json(
        {**result, "ExecutedAt": f"{int(executed_at[:4]) + 1}{executed_at[4:]}", "Previous": previous}
    )


def add_blocks(result: JsonObject) -> bytes:
    """Create one product, and therefore one block, per three rows."""
    rows = [
        {**row, "Product": f"p{index // 3}", "Block": f"Product {index // 3}", "Feature": None, "RelatedProduct": []}
        for index, row in enumerate(result["Tests"])
    ]
    groups = [rows[start : start + 3] for start in range(0, len(rows), 3)]
    products = [{"Key": group[0]["Product"], "Name": group[0]["Block"]} for group in groups]
    return to_indented_json(
        {
            **result,
            "Tests": rows,
            "Blocks": [make_block(group[0]["Block"], group) for group in groups],
            "Taxonomy": {**result["Taxonomy"], "Products": products, "Features": []},
        }
    )


def add_families(result: JsonObject) -> bytes:
    """Make each passed or failed test the only instance of a family."""
    result = copy.deepcopy(result)
    for row, setting in zip(result["Tests"], result["MaesterConfig"]["TestSettings"], strict=False):
        if row["ParentId"] or row["Result"] not in ("Passed", "Failed"):
            continue
        row["ParentId"] = row["Id"]
        row["Id"] = row["InstanceId"] = setting["Id"] = row["Id"] + ".1"
        row["Name"] = f"{row['Id']}: {row['Title']}"
    return to_indented_json(result)


def override_config_members(result: JsonObject, **members: JsonObject) -> bytes:
    return to_indented_json({**result, "MaesterConfig": {**result["MaesterConfig"], **members}})


def add_id_patterns(result: JsonObject) -> bytes:
    """Add one ExcludeTestId pattern per three rows, with `*` at the start, middle or end. No pattern matches a row."""
    selection = result["MaesterConfig"]["Selection"]
    templates = "MT.{}x*", "*.{}x", "MT.*.{}x", "*{}x*"
    patterns = [templates[index % 4].format(index) for index in range(len(result["Tests"]) // 3)]
    return override_config_members(
        result, Selection={**selection, "ExcludeTestId": selection["ExcludeTestId"] + patterns}
    )


def add_global_settings(result: JsonObject) -> bytes:
    """Add one GlobalSettings member per row, in addition to the row's TestSettings entry."""
    return override_config_members(
        result, GlobalSettings={f"Setting{index}": index for index in range(len(result["Tests"]))}
    )


def make_pester_export(result: JsonObject) -> bytes:
    """Repeat the container of the example Pester export until it has about as many tests as `result`."""
    export = json.loads((EXAMPLES_DIRECTORY / "pester.json").read_text())
    repeat_count = len(result["Tests"]) // export["TotalCount"]
    for key, value in export.items():
        if isinstance(value, list):
            text = json.dumps(value)
            export[key] = [
                item
                for index in range(repeat_count)
                for item in json.loads(text.replace('"Name": "', f'"Name": "{index} '))
            ]
        elif isinstance(value, int):
            export[key] *= repeat_count
        elif key.endswith("Duration"):
            seconds, milliseconds = divmod(int(value[-3:]) * repeat_count, 1000)
            export[key] = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
    return to_indented_json(export)
