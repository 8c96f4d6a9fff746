"""Measures `certify` against the reference model: its requests, and its time with 1 and 10 times the default cases."""

import json

from harness import BenchmarkContext, measure_milliseconds, print_table_header, print_table_row

DEFAULT_CASE_COUNT = 30
SEEDS = range(1, 21)


def count_requests(context: BenchmarkContext, seed: int) -> dict[str, int]:
    """Return the number of requests of a default run for each operation, and their total with `hello` as "all"."""
    report = context.save_output(
        "certify.json", "certify", "--seed", seed, "--format", "json", "--", context.program, "reference", "serve"
    )
    certification = json.loads(report.read_text())["certification"]
    counts = {operation["op"]: operation["requests"] for operation in certification["operations"]}
    return counts | {"all": certification["requests"]}


def print_request_counts(context: BenchmarkContext) -> None:
    runs = [count_requests(context, seed) for seed in SEEDS]
    print_table_header("certify requests", "Operation", "Seed 1", f"Maximum of {len(SEEDS)} seeds")
    maximums = {name: max(run[name] for run in runs) for name in runs[0]}
    for name, maximum in maximums.items():
        print_table_row(name, runs[0][name], maximum)
    context.check_target("a default certify run sends at most 600 requests", maximums["all"] <= 600)
    context.check_target("a default certify run sends at most 150 plan requests", maximums["plan"] <= 150)


def run_suite(context: BenchmarkContext) -> None:
    print_request_counts(context)
    print_table_header("certify", "Random cases per operation", "ms")
    times: list[float] = []
    for case_count in DEFAULT_CASE_COUNT, 10 * DEFAULT_CASE_COUNT:
        times += measure_milliseconds(
            [context.program, "certify", "--cases", case_count, "--", context.program, "reference", "serve"]
        )
        print_table_row(case_count, times[-1])
    context.check_target("certify with the default case count takes under 5 s", times[0] < 5000)
    context.check_target("linear time of certify", times[1] <= 12 * times[0])
