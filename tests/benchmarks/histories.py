"""Time at 10,000 records, or after 10,000 closed tasks, against time at 10."""

import json
from functools import partial

from benchmarks.bench import ratio
from benchmarks.seeding import close_many, length, repeat
from support.prices import DISPLAY, PLAN, START

TASK, JOB = ".coding-agents/T1", ".agentic-runner/J1"
SIZES = 10_000, 10


def decisions(site):
    site.agents("decide 'Round to the nearest cent in case seed'")
    return lambda n: {"case seed": f"case {n}", '"D2"': f'"D{n + 3}"'}


def runs(site):
    tree = json.loads(site.agents("check --fresh --json").text)["runs"]["C1"]["tree"]
    return lambda n: {tree: f"{n:064x}"}


def assignments(site):
    site.agents("assign seed --goal 'Write one more part of the price list' --scope prices/seed.py")
    site.agents("take seed", "worker-seed")
    site.write({"prices/seed.py": "PART = 1\n"})
    site.agents("collect seed --summary 'That part is written, with a test'", "worker-seed")
    return lambda n: {"seed": f"part{n}"}


def reviews(site):
    site.agents("take review", "reviewer-seed")
    site.agents("review --pass all --minor 'A name in prices/display.py could be clearer'", "reviewer-seed")
    return lambda n: {"seed": str(n), '"F1"': f'"F{n + 2}"'}


def grown_task(bench, kind, size):
    site = bench.site(START)
    site.agents("intake brief.md")
    site.write(DISPLAY)
    site.agents("check")
    first = length(site, TASK)
    renamed = kind(site)
    now = length(site, TASK)
    repeat(site, TASK, first, (size - now) // (now - first), renamed)
    site.agents("check --fresh")
    return site


def grown_job(bench, size):
    site = bench.site(START | {"plan.toml": PLAN})
    for line in "plan plan.toml", "take code", "checkpoint", "check code":
        site.runner(line)
    repeat(site, JOB, 1, (size - 4) // 3, lambda n: {})
    site.runner("checkpoint")
    return site


def records(bench):
    for kind in decisions, runs, assignments, reviews:
        sites = [grown_task(bench, kind, size) for size in SIZES]
        yield from _against_ten(bench, kind.__name__, sites, "agents", "status", "decide 'Rule {}'")
    sites = [grown_job(bench, size) for size in SIZES]
    yield from _against_ten(bench, "takes, checkpoints and runs of a job", sites, "runner", "status", "checkpoint")


def closed(bench):
    sites = [bench.site(START | {"plan.toml": PLAN}) for _ in SIZES]
    for site, size in zip(sites, SIZES, strict=True):
        site.agents("intake brief.md")
        site.agents("cancel --reason user_stop")
        close_many(site, ".coding-agents", "T1", size)
        site.agents("intake brief.md")
        site.runner("plan plan.toml")
        site.runner("cancel --reason user_stop")
        close_many(site, ".agentic-runner", "J1", size)
        site.runner("plan plan.toml")
    yield from _against_ten(bench, "closed tasks", sites, "agents", "status", "decide 'Rule {}'", "list")
    yield from _against_ten(bench, "closed jobs", sites, "runner", "status", "checkpoint", "list")


def _against_ten(bench, label, sites, program, *lines):
    def run(line, site, turn):
        return getattr(site, program)(line.format(turn))

    for line in lines:
        yield f"{label}: {line.split()[0]}", ratio(*bench.compare(*(partial(run, line, site) for site in sites)))
    yield (
        f"{label}: bytes to resume",
        " and ".join(str(run(f"status {form}", sites[0], 0).size) for form in ("", "--json")),
    )
