"""Measures `schema-diff` on typical schema changes and on large inputs."""

import json
from collections.abc import Iterable
from pathlib import Path

from harness import (
    BenchmarkContext,
    Command,
    Measurement,
    measure_commands,
    measure_milliseconds,
    print_table_header,
    print_table_row,
)

SIZES = 7_500, 75_000
PROPERTY_COUNTS = 1_000, 10_000


def measure_size(context: BenchmarkContext, size: int) -> dict[str, Measurement]:
    """Measure a corpus result with `size` rows, and a schema with `size` properties of which every tenth is new."""

    def write_schema(name: str, property_indexes: Iterable[int]) -> Path:
        def generate_schema() -> bytes:
            return json.dumps(
                {"properties": {f"Member{index}": {"type": "string"} for index in property_indexes}}
            ).encode()

        return context.cache_file(f"{name}-{size}.json", generate_schema)

    diff_command: Command = [context.program, "schema-diff"]
    old_schema = write_schema("narrow", (index for index in range(size) if index % 10))
    new_schema = write_schema("wide", range(size))
    return measure_commands(
        {
            "--corpus": [*diff_command, context.schema, context.schema, "--corpus", context.generate_result(size)],
            "one property per row, 10% of them new": [*diff_command, old_schema, new_schema],
        }
    )


def make_object_schema(indexes: range, is_new: bool, is_required: bool = False) -> dict[str, object]:
    """Return a closed object schema. If `is_new`, every tenth property has a higher `maxLength`."""
    properties = {
        f"Member{index}": {"type": "string", "maxLength": 20 if is_new and index % 10 == 0 else 10} for index in indexes
    }
    required = list(properties) if is_required else []
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def make_flat_schema(property_count: int, is_new: bool) -> dict[str, object]:
    return make_object_schema(range(property_count), is_new)


def make_nested_schema(property_count: int, is_new: bool) -> dict[str, object]:
    """Return nullable references to definitions with 20 required properties each, as pydantic writes them."""
    definitions = {
        f"Model{start}": make_object_schema(range(start, start + 20), is_new, is_required=True)
        for start in range(0, property_count, 20)
    }
    properties = {name: {"anyOf": [{"$ref": f"#/$defs/{name}"}, {"type": "null"}]} for name in definitions}
    return {"$defs": definitions, "type": "object", "properties": properties}


def measure_breaking_changes(context: BenchmarkContext, property_count: int) -> dict[str, Measurement]:
    """Measure schemas with `property_count` properties, of which every tenth has a breaking change."""
    commands: dict[str, Command] = {}
    for name, make_schema in ("flat", make_flat_schema), ("nested", make_nested_schema):
        paths = [context.output_directory / f"{name}-{property_count}-{side}.json" for side in ("old", "new")]
        for path, is_new in zip(paths, (False, True), strict=True):
            path.write_text(json.dumps(make_schema(property_count, is_new)))
        commands[f"{name}, one property per row, 10% of them breaking"] = [context.program, "schema-diff", *paths]
    return measure_commands(commands, exit_code=1)


def measure_drafts(context: BenchmarkContext) -> None:
    """Compare the 2.1 schema with three drafts. Each draft also contains the changes of the previous one."""
    draft = json.loads(context.schema.read_text())
    draft_paths: dict[str, Path] = {}

    def save_draft(name: str) -> None:
        draft_paths[name] = context.output_directory / f"draft-{len(draft_paths)}.json"
        draft_paths[name].write_text(json.dumps(draft, indent=2))

    row_properties = draft["definitions"]["row"]["properties"]
    draft["properties"]["SchemaVersion"] = {"const": "2.2"}
    draft["properties"]["Steps"] = {"type": "array"}
    row_properties["Step"] = {"type": ["string", "null"]}
    save_draft("new properties and a new version")
    row_properties["ReasonCode"]["enum"].append("GoalMet")
    save_draft("also a new reason code")
    row_properties["Duration"]["pattern"] = row_properties["Duration"]["pattern"].replace("{3}", "{3,7}")
    draft["required"].remove("Taxonomy")
    save_draft("also a relaxed pattern and one fewer required property")

    print_table_header("schema-diff, both directions", "The 2.1 schema against a draft with", "ms")
    for index, (name, path) in enumerate(draft_paths.items()):
        command: Command = [context.program, "schema-diff", context.schema, path, "--direction", "both"]
        [milliseconds] = measure_milliseconds(command, exit_code=1 if index else 0)
        print_table_row(name, milliseconds)
        context.check_target(f"schema-diff takes under 200 ms with {name}", milliseconds < 200)


def run_suite(context: BenchmarkContext) -> None:
    measure_drafts(context)
    small, large = (measure_size(context, size) for size in SIZES)
    context.report_scaling("schema-diff, large input", SIZES, small, large)
    small, large = (measure_breaking_changes(context, count) for count in PROPERTY_COUNTS)
    context.report_scaling("schema-diff, many breaking changes", PROPERTY_COUNTS, small, large)
