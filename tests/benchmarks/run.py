"""Measures the figures in docs/figures.md, for every row or those named, and prints them as its tables."""

import argparse
import os
import platform
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import figures, histories, inputs, losses, spending, starting, tour, trees
from benchmarks.bench import Bench

# Each gives figures, most of them with a target.
TARGETS = {
    "standard-job": spending.standard_job,
    "one-line-fix": spending.one_line_fix,
    "check-runs": spending.check_runs,
    "start-up": starting.start_up,
    "recording": starting.recording,
    "idle-hook": starting.idle_hook,
    "records": histories.records,
    "closed": histories.closed,
    "second-proof": trees.second_proof,
    "snapshot": trees.snapshot,
    "flood": trees.flood,
    "writers": losses.writers,
    "kills": losses.kills,
}
# Each gives an input, on which every command is timed.
INPUTS = {
    "small": inputs.small,
    "repository": inputs.real_repository,
    "many-files": inputs.many_files,
    "huge-file": inputs.huge_file,
    "assignments": inputs.assignments,
    "criteria": inputs.criteria,
    "long-diff": inputs.long_diff,
    "branches": inputs.branches,
    "batch": inputs.batch,
}


def main():
    options = read_options()
    measured, tours, failed = {}, {}, []
    with tempfile.TemporaryDirectory(prefix="benchmarks-") as scratch:
        bench = Bench(Path(scratch).resolve(), options.rounds, options.repository)
        for name in options.rows:
            with running(name, failed):
                if name in TARGETS:
                    measured[name] = list(TARGETS[name](bench))
                else:
                    tours[name] = tour.by_both_routes(bench, INPUTS[name](bench))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    if measured:
        print(f"\n{figures.targets_table(measured)}")
    if tours:
        print("\nCPU time in ms, installed / by the launcher")
        print(f"\n{figures.inputs_table(tours)}\n\n{figures.commands_table(tours)}")
    if failed:
        sys.exit(f"Not measured: {', '.join(failed)}")


def read_options():
    rows = [*TARGETS, *INPUTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(rows))
    parser.add_argument("--rounds", type=int, default=9, help="turns for each side of a ratio (default: 9)")
    parser.add_argument("--repository", type=Path, help="a git repository of thousands of files, for that row")
    options = parser.parse_args()
    for name in options.rows:
        if name not in rows:
            parser.error(f"no such row: {name}; choose from {', '.join(rows)}")
    if not options.repository:
        if "repository" in options.rows:
            parser.error("the row `repository` needs --repository")
        rows.remove("repository")
    options.rows = options.rows or rows
    return options


@contextmanager
def running(name, failed):
    """Says how long the row took. One that fails is added to `failed`, and costs no other row its figures."""
    began = time.monotonic()
    try:
        yield
    except Exception:
        traceback.print_exc()
        failed.append(name)
    print(f"{name}: {time.monotonic() - began:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
