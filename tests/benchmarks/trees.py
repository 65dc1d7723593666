"""A repository of 100,000 files with 20 changed, and a check that floods its log."""

import os
import shutil
from dataclasses import replace

from benchmarks import inputs
from benchmarks.bench import ratio
from benchmarks.tour import start_afresh
from support.prices import START

TIMED_SNAPSHOT = """
import pathlib, resource
from control_plane_schema.tree import Tree, snapshot
cpu = lambda: sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
Tree()
before = cpu()
assert len(snapshot(pathlib.Path.cwd()).files) == 20
print((cpu() - before) * 1000)
"""
# Each snapshot calls `git diff-files` once.
COUNTING_GIT = '#!/bin/sh\ncase "$*" in *diff-files*) echo >> ../snapshots ;; esac\nexec {} "$@"\n'
FLOODS = {
    "plain text": "yes 'one more line of a test run that says too much'",
    "colours and emoji": "yes '\x1b[32m\N{WHITE HEAVY CHECK MARK} one more test \N{ROCKET}\x1b[0m'",
    "labelled lines": "yes 'web:test: \N{ROCKET} ok'",
}


def snapshot(bench):
    given = inputs.many_files(bench)
    site = given.site
    site.use(bench.installed)
    start_afresh(site)
    site.agents("intake brief.md --solo")
    site.write(given.edits)

    def ours(turn):
        reading = site.meter([bench.python, "-c", TIMED_SNAPSHOT])
        return replace(reading, ms=float(reading.text))

    alone, whole, git = bench.compare(
        ours, lambda turn: site.agents("status"), lambda turn: site.meter(["git", "status"])
    )
    yield "a snapshot against git status", ratio(alone, git)
    yield "all of our status against git status", ratio(whole, git)

    site.write({"../bin/git": COUNTING_GIT.format(shutil.which("git"))})
    (site.root / "../bin/git").chmod(0o755)
    site.env["PATH"] = f"{site.root.parent}/bin{os.pathsep}{site.env['PATH']}"
    for line in "status", "check", "review --pass all", "finalize":
        site.write({"../snapshots": ""})
        peak = site.agents(line).mb
        yield line.partition(" ")[0], f"{len(site.read('../snapshots'))} snapshots, {peak:.0f} MB"

    few = bench.site(inputs.FILES | dict.fromkeys(given.edits, "0\n"))
    few.agents("intake brief.md --solo")
    few.write(given.edits)
    for line in "check", "review --pass all", "finalize":
        few.agents(line)
    yield "state kept", f"{site.state_size():,} bytes; {few.state_size():,} for the same change among 28 files"


def flood(bench):
    for name, endless in FLOODS.items():
        check = f"head -c 1000000000 < <({endless}); printf '\\nFAILED (failures=1)\\n'; exit 1"
        plan = "goal = 'Flood'\nchecks = ['bash flood.sh']\n[branch.a]\nowner = 'a'\ngoal = 'a'\nscope = ['prices']\n"
        site = bench.site(START | {"flood.sh": check, "plan.toml": plan})
        site.agents("intake brief.md --check 'bash flood.sh'")
        site.runner("plan plan.toml")
        for program, run in ("coding-agents", site.agents), ("agentic-runner", site.runner):
            reading = run("check", status=1)
            yield f"1 GB of {name}: {program}", f"{reading.mb:.0f} MB, {reading.ms:.0f} ms, {reading.size} bytes"
