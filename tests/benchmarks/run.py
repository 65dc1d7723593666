"""Measures the figures in docs/figures.md: every row, or those named."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import histories, inputs, losses, spending, starting, trees
from benchmarks.bench import Bench
from benchmarks.tour import tour

ROWS = {
    "standard-job": spending.standard_job,
    "one-line-fix": spending.one_line_fix,
    "check-runs": spending.check_runs,
    "recording": starting.recording,
    "idle-hook": starting.idle_hook,
    "records": histories.records,
    "closed": histories.closed,
    "snapshot": trees.snapshot,
    "flood": trees.flood,
    "writers": losses.writers,
    "kills": losses.kills,
    "small": tour(inputs.small),
    "repository": tour(inputs.real_repository),
    "many-files": tour(inputs.many_files),
    "huge-file": tour(inputs.huge_file),
    "assignments": tour(inputs.assignments),
    "criteria": tour(inputs.criteria),
    "long-diff": tour(inputs.long_diff),
    "branches": tour(inputs.branches),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--rounds", type=int, default=15, help="turns for each side of a ratio (default: 15)")
    parser.add_argument("--repository", type=Path, help="a git repository of thousands of files, for that row")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"no such row: {', '.join(unknown)}; choose from {', '.join(ROWS)}")
    if "repository" in options.rows and not options.repository:
        parser.error("the row `repository` needs --repository")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(prefix="benchmarks-") as scratch:
        bench = Bench(Path(scratch).resolve(), options.rounds, options.repository)
        for name in options.rows or [name for name in ROWS if name != "repository" or options.repository]:
            print(f"\n{name}", flush=True)
            for label, figure in ROWS[name](bench):
                print(f"  {label:<44} {figure}", flush=True)


if __name__ == "__main__":
    main()
