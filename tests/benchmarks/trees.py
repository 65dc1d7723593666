"""A repository of 100,000 files with 20 changed, and a check that floods its log."""

import json
import os
import shutil
from dataclasses import replace
from functools import partial

from benchmarks import inputs
from benchmarks.figures import Figure, at_most, ratio
from benchmarks.metering import MB
from support.prices import DISPLAY, ODD_FIX, ODD_TEST, START

MOST_MB = 200
TIMED_SNAPSHOT = """
import pathlib, resource
from control_plane_schema.tree.snapshot import Tree, snapshot
cpu = lambda: sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
Tree()
before = cpu()
assert len(snapshot(pathlib.Path.cwd()).files) == 20
print((cpu() - before) * 1000)
"""
# Each snapshot calls `git diff-files` once.
COUNTING_GIT = '#!/bin/sh\ncase "$*" in *diff-files*) echo >> ../snapshots ;; esac\nexec {} "$@"\n'
SOLO_STEPS = "status", "check", "review --pass all", "finalize"
FLOODS = {
    "plain text": "yes 'one more line of a test run that says too much'",
    "colours and emoji": "yes '\x1b[32m\N{WHITE HEAVY CHECK MARK} one more test \N{ROCKET}\x1b[0m'",
    "short labelled lines": "yes 'web:test: \N{ROCKET} ok'",
}
FLOOD_PLAN = "goal = 'Flood'\nchecks = ['bash flood.sh']\n[branch.a]\nowner = 'a'\ngoal = 'a'\nscope = ['prices']\n"


def second_proof(bench):
    site = _solo_task_among_many_files(bench).site
    shutil.rmtree(site.temporary)
    site.temporary.mkdir()
    _, described = _prove(site, DISPLAY)
    yield Figure("`check` with a first proof, among 100,000 files and 1 GB of `node_modules`", described)
    copied, described = _prove(site, ODD_FIX | ODD_TEST)
    yield Figure("The next, after two more edits", described, "Not all again", copied < 100)


def _prove(site, edits):
    """How many files the proof wrote in its copy, and all its costs in words."""
    site.write(edits | {"../began": ""})
    began = (site.root / "../began").stat().st_ctime_ns
    reading = site.agents("check --json")
    proof = json.loads(reading.text)["proof"]
    assert proof["state"] == "measured" and proof["red"], proof
    sizes = _sizes_written_since(site.temporary, began)
    time = f"{reading.ms / 1000:.1f} s of CPU, {reading.elapsed_ms / 1000:.1f} s in all"
    return len(sizes), f"{time}; {len(sizes):,} files and {sum(sizes) / MB:.1f} MB written"


def _sizes_written_since(folder, moment):
    """Of files, and not through links."""
    sizes = []
    for parent, _, names in os.walk(folder):
        statuses = [os.lstat(f"{parent}/{name}") for name in names]
        sizes += [status.st_size for status in statuses if status.st_ctime_ns >= moment]
    return sizes


def snapshot(bench):
    given = _solo_task_among_many_files(bench)
    site = given.site
    site.write(given.edits)
    alone, whole, git = bench.compare(
        partial(_snapshot_alone, bench, site), partial(site.agents, "status"), partial(site.meter, ["git", "status"])
    )
    yield ratio("A snapshot of 100,000 files, 20 changed, against `git status`", alone, git, 2)
    yield ratio("All of `status` against the same", whole, git)

    snapshots, peak = _count_snapshots(site)
    others = max(count for line, count in snapshots.items() if line != "check")
    is_met = others <= 1 and snapshots["check"] <= 2
    yield Figure("Snapshots for a command; for `check`", f"{others}; {snapshots['check']}", "1; 2", is_met)
    yield at_most("Memory", peak, MOST_MB, " MB")

    among_many, among_few = site.state_size(), _state_among_few_files(bench, given.edits)
    what = "Bytes of state; for the same change among 29 files"
    yield Figure(what, f"{among_many:,}; {among_few:,}", "Grows with the change", among_many < 2 * among_few)


def _solo_task_among_many_files(bench):
    given = inputs.many_files(bench)
    given.site.use(bench.installed)
    given.start_afresh()
    given.site.agents("intake brief.md --solo")
    return given


def _snapshot_alone(bench, site):
    reading = site.meter([bench.python, "-c", TIMED_SNAPSHOT])
    return replace(reading, ms=float(reading.text))


def _count_snapshots(site):
    """Finishes the task. Returns how many snapshots each command took, and the peak of memory."""
    site.write({"../bin/git": COUNTING_GIT.format(shutil.which("git"))})
    (site.root / "../bin/git").chmod(0o755)
    site.env["PATH"] = f"{site.root.parent}/bin{os.pathsep}{site.env['PATH']}"
    snapshots, peak = {}, 0
    for line in SOLO_STEPS:
        site.write({"../snapshots": ""})
        peak = max(peak, site.agents(line).mb)
        snapshots[line] = len(site.read("../snapshots"))
    return snapshots, peak


def _state_among_few_files(bench, edits):
    site = bench.site(inputs.FILES | dict.fromkeys(edits, "0\n"))
    site.agents("intake brief.md --solo")
    site.write(edits)
    for line in SOLO_STEPS:
        site.agents(line)
    return site.state_size()


def flood(bench):
    for name, endless in FLOODS.items():
        check = f"head -c 1000000000 < <({endless}); printf '\\nFAILED (failures=1)\\n'; exit 1"
        site = bench.site(START | {"flood.sh": check, "plan.toml": FLOOD_PLAN})
        site.agents("intake brief.md --check 'bash flood.sh'")
        site.runner("plan plan.toml")
        peak = max(site.agents("check", exits=(1,)).mb, site.runner("check", exits=(1,)).mb)
        yield at_most(f"Memory with a check that prints 1 GB of {name}", peak, MOST_MB, " MB")
