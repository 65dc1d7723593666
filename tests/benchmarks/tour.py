"""Every command of both plugins, once on each input and by each route."""

import shutil

from benchmarks import inputs
from support.prices import SOLUTION

PLAN = f"""\
goal = "Release prices"
checks = ["{inputs.OWN_CHECK}"]

[branch.code]
owner = "developer"
goal = "Show prices"
scope = ["prices", "tests"]
checks = ["{inputs.OWN_CHECK}"]

[branch.notes]
owner = "writer"
goal = "Release notes"
needs = ["code"]
outputs = ["notes.md"]
approver = "maintainer"
"""
BRANCH = '\n[branch.page{0}]\nowner = "writer"\ngoal = "Write page {0}"\nneeds = ["{1}"]\noutputs = ["pages/{0}.md"]\n'


def task_tour(given):
    site = given.site

    def step(line, who="lead", status=0, label=""):
        return label or line.partition(" ")[0], site.agents(line, who, status)

    yield step("decide 'Prices include tax'")
    yield step("brief ../skeleton.md")
    (site.root / "../skeleton.md").unlink()
    yield step("intake brief.md")
    given.grow()
    yield step("assign main --goal 'Show and split prices'")
    yield step("assign spare --goal 'Look for other callers' --role explorer", label="assign explorer")
    yield step("cancel spare --reason stale_premise")
    yield step("take main", "builder")
    site.write(SOLUTION | given.edits)
    yield step("collect main --summary 'Both are written'", "builder")
    yield step("amend --why 'The suite is slow' --timeout 3600")
    yield step("finalize", status=1, label="finalize, refused")
    yield step("check")
    yield step("take review", "reviewer", label="take review")
    yield step("review --fail 'all: not shown by any test'", "reviewer", label="review, rejecting")
    for line in "status", "status --json", "handoff", "list", "report --format html", "report --format markdown":
        yield step(line, label=line)
    yield step("audit", status=1)
    yield step("finalize", status=1, label="finalize, all unmet")
    yield step("take repair", "repairer", label="take repair")
    site.write({"tests/test_even.py": None})
    yield step("collect repair --summary 'Dropped an outdated test'", "repairer", label="collect repair")
    yield step("waive tests-weakened --why 'The user retired it'")
    site.agents("check")
    site.agents("take review", "next-reviewer")
    yield step("review --pass all", "next-reviewer")
    yield step("finalize")
    yield step("check --receipt .coding-agents/T1/receipt.json", label="check --receipt")
    yield step("init --dry-run", status=None)
    yield step("doctor", status=None)


def job_tour(given):
    site = given.site

    def step(line, who="lead", status=0, label=""):
        return f"runner {label or line.partition(' ')[0]}", site.runner(line, who, status)

    pages = (BRANCH.format(n, f"page{n - 1}" if n % 10 else "code") for n in range(given.branches))
    site.write({"plan.toml": PLAN + "".join(pages)})
    yield step("plan plan.toml")
    yield step("take code", "developer")
    site.write(SOLUTION | given.edits)
    yield step("check code", "developer")
    yield step("deliver code", "developer")
    site.runner("take notes", "writer")
    site.write({"notes.md": "Prices have cents.\n"})
    site.runner("deliver notes", "writer")
    yield step("approve notes --as maintainer", "")
    for line in "checkpoint", "pause", "resume", "status", "status --json", "handoff", "list", "report", "doctor":
        yield step(line, label=line)
    site.runner("check")
    yield step("converge", status=1 if given.branches else 0)
    if not given.branches:
        site.runner("plan plan.toml")
    yield step("cancel --reason user_stop")


def tour(make):
    def row(bench):
        given = make(bench)
        routes, readings = (bench.installed, bench.launcher), {}
        for route in routes:
            given.site.use(route)
            for play in (job_tour,) if given.branches else (task_tour, job_tour):
                start_afresh(given.site)
                for label, reading in play(given):
                    readings.setdefault(label, []).append(reading)
        for label, (installed, launched) in readings.items():
            times = f"{installed.ms:5.0f} ms installed, {launched.ms:5.0f} by launcher"
            yield label, f"{times}, {installed.mb:4.0f} MB, {installed.size:7,} bytes"

    return row


def start_afresh(site):
    for state in ".coding-agents", ".agentic-runner":
        shutil.rmtree(site.root / state, ignore_errors=True)
    site.git("reset -q --hard")
    site.git("clean -qfd -e dump.bin")
