"""Time at 10,000 records, or after 10,000 closed tasks, against time at 10."""

import json
from functools import partial

from benchmarks.figures import at_most, ratio
from benchmarks.seeding import JOB, TASK, add_assignments, close_many, length, repeat
from benchmarks.starting import decide
from support.prices import DISPLAY, PLAN, START

LONG, SHORT = 10_000, 10
MOST_TIMES_SLOWER = 1.5
MOST_BYTES_TO_RESUME = 1200


def records(bench):
    resumptions = []
    for name, grow in KINDS_OF_RECORD.items():
        sites = [_grown_task(bench, grow, size) for size in (LONG, SHORT)]
        yield _worst(bench, f"10,000 records of {name}, against 10", sites, [task_status, decide])
        resumptions.append(task_status(sites[0]).size)
    sites = [_grown_job(bench, size) for size in (LONG, SHORT)]
    yield _worst(bench, "10,000 records of a job, against 10", sites, [job_status, checkpoint])
    resumptions.append(job_status(sites[0]).size)
    yield at_most("Bytes to resume any of these", max(resumptions), MOST_BYTES_TO_RESUME)


def closed(bench):
    sites = [_after_closing(bench, total) for total in (LONG, SHORT)]
    yield _worst(bench, "10,000 closed tasks, against 10", sites, [task_status, decide, task_list])
    yield _worst(bench, "10,000 closed jobs, against 10", sites, [job_status, checkpoint, job_list])


def task_status(site):
    return site.agents("status")


def task_list(site):
    return site.agents("list")


def job_status(site):
    return site.runner("status")


def job_list(site):
    return site.runner("list")


def checkpoint(site):
    return site.runner("checkpoint")


def _worst(bench, what, sites, commands):
    """The figure of the command that slows down most from the second site to the first."""
    times = {}
    for command in commands:
        verb = command.__name__.rpartition("_")[2]
        times[verb] = bench.compare(*(partial(command, site) for site in sites))
    slowdowns = {verb: long / short for verb, (long, short) in times.items()}
    worst = max(slowdowns, key=slowdowns.get)
    return ratio(f"{what}: `{worst}`", *times[worst], MOST_TIMES_SLOWER)


def _grown_task(bench, grow, size):
    site = bench.site(START)
    site.agents("intake brief.md")
    site.write(DISPLAY)
    site.agents("check")
    grow(site, size - length(site, TASK))
    site.agents("check --fresh")  # Any record that is written brings the cache of the state up to date.
    return site


def _add_decisions(site, count):
    first = length(site, TASK)
    site.agents("decide 'Round to the nearest cent in case seed'")
    repeat(site, TASK, first, count - 1, lambda n: {"case seed": f"case {n}", '"D2"': f'"D{n + 3}"'})


def _add_runs(site, count):
    """Each with its proof, and on a tree of its own."""
    first = length(site, TASK)
    tree = json.loads(site.agents("check --fresh --json").text)["runs"]["C1"]["tree"]
    records_each = length(site, TASK) - first
    repeat(site, TASK, first, count // records_each - 1, lambda n: {tree: f"{n:064x}"})


def _add_assignments(site, count):
    add_assignments(site, count // 3)  # Each is assigned, taken and collected.


def _add_reviews(site, count):
    first = length(site, TASK)
    site.agents("take review", "reviewer-seed")
    site.agents("review --pass all --minor 'A name in prices/display.py could be clearer'", "reviewer-seed")
    repeat(site, TASK, first, count // 2 - 1, lambda n: {"seed": str(n), '"F1"': f'"F{n + 2}"'})


KINDS_OF_RECORD = {
    "decisions": _add_decisions,
    "runs": _add_runs,
    "assignments": _add_assignments,
    "reviews": _add_reviews,
}


def _grown_job(bench, size):
    site = bench.site(START | {"plan.toml": PLAN})
    for line in "plan plan.toml", "take code", "checkpoint", "check code":
        site.runner(line)
    repeat(site, JOB, 1, (size - 4) // 3, lambda n: {})
    site.runner("checkpoint")
    return site


def _after_closing(bench, total):
    """A task and a job are open, after that many of each have closed."""
    site = bench.site(START | {"plan.toml": PLAN})
    site.agents("intake brief.md")
    site.agents("cancel --reason user_stop")
    close_many(site, TASK, total)
    site.agents("intake brief.md")
    site.runner("plan plan.toml")
    site.runner("cancel --reason user_stop")
    close_many(site, JOB, total)
    site.runner("plan plan.toml")
    return site
