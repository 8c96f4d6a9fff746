"""Usage: bench.py BUILD_DIRECTORY [SUITE...]. Exits with status 1 if a performance target is missed."""

import importlib
import os
import sys
import time
from pathlib import Path

from harness import BenchmarkContext

# Every other module in this directory is a suite, which defines run_suite(context).
SUITES = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - {"bench", "harness"})
MAX_MINUTES = 20


def main() -> None:
    suite_names = sys.argv[2:] or SUITES
    if unknown_names := set(suite_names) - set(SUITES):
        sys.exit(f"unknown suite {', '.join(unknown_names)}; expected one of {', '.join(SUITES)}")
    context = BenchmarkContext(Path(sys.argv[1]))
    print(f"{len(os.sched_getaffinity(0))} cores; each time is the median of several runs of a complete process")
    start = time.monotonic()
    for name in suite_names:
        importlib.import_module(name).run_suite(context)
        print(f"\nFinished {name} after {time.monotonic() - start:.0f} s")
    context.check_target(
        f"all suites finish within {MAX_MINUTES} minutes", time.monotonic() - start <= 60 * MAX_MINUTES
    )
    missed_targets = context.missed_targets
    print("\nMissed targets: " + "; ".join(missed_targets) if missed_targets else "\nEvery target was met.")
    sys.exit(1 if missed_targets else 0)


main()
