"""What every call pays before it does anything."""

import json
from functools import partial
from pathlib import Path
from uuid import uuid4

from benchmarks.figures import Figure, ratio
from benchmarks.routes import install_plugins, install_wheel, source_at
from support.plugins import PLUGINS, cache_folder
from support.prices import DISPLAY, PLAN, START

FIRST_RELEASE = "772616c"
MOST_MS_SLOWER = 25
PLAIN_PROGRAM = Path(__file__).with_name("plain_program.py")


def start_up(bench):
    """`status` against that of 0.1.0, which is built from this repository's history."""
    folder = bench.scratch / "first-release"
    source = source_at(FIRST_RELEASE, folder / "source")
    installed, launcher = install_wheel(source, folder), install_plugins(source, folder, bench.site)
    for routes in (bench.installed, installed), (bench.launcher, launcher):
        site, old_site = (_with_open_work(bench, route) for route in routes)
        for program in PLUGINS:
            now, then = bench.compare(*(partial(each.command, program, "status") for each in (site, old_site)))
            what = f"`{program} status` against 0.1.0, {site.route.name}"
            measured = f"{now - then:+.0f} ms ({now:.0f} against {then:.0f})"
            yield Figure(what, measured, f"+{MOST_MS_SLOWER} ms", now - then <= MOST_MS_SLOWER)


def recording(bench):
    for route in bench.installed, bench.launcher:
        site = _with_open_work(bench, route)
        site.write(DISPLAY | {"tests/test_even.py": START["tests/test_even.py"] + "\n"})
        site.agents("check")
        plain, decided, checkpoint = bench.compare(
            partial(site.meter, [bench.python, PLAIN_PROGRAM, "add", "A note"]),
            partial(decide, site),
            partial(site.runner, "checkpoint"),
        )
        yield ratio(f"`decide` against a plain typer and pydantic program, {route.name}", decided, plain, 1.25)
        yield ratio(f"`checkpoint` against the same, {route.name}", checkpoint, plain, 1.25)


def decide(site):
    """A decision that is new each time, since one that is known adds no record."""
    return site.agents(f"decide 'Rule {uuid4().int % 10**8}'")


def idle_hook(bench):
    site = bench.site(START, bench.launcher)
    script = next(cache_folder(site.codex_home, "coding-agents").glob("*/launcher/hook.sh"))
    event = json.dumps({"hook_event_name": "Stop", "session_id": "another", "cwd": str(site.root)})
    hook = partial(site.meter, [script, "coding-agents"], stdin=event)
    bare_python = partial(site.meter, [bench.python, "-c", "pass"])
    yield ratio("A hook against `python3 -c pass`", *bench.compare(hook, bare_python), 2)
    site.agents("intake brief.md")
    yield ratio("The same beside another session's task", *bench.compare(hook, bare_python), 2)


def _with_open_work(bench, route):
    site = bench.site(START | {"plan.toml": PLAN}, route)
    site.runner("plan plan.toml")
    site.agents("intake brief.md")
    return site
