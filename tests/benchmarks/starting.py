"""What every call pays before it does anything."""

import json
from functools import partial
from pathlib import Path

from benchmarks.bench import ratio
from support.plugins import cache_folder
from support.prices import DISPLAY, PLAN, START


def recording(bench):
    for route in bench.installed, bench.launcher:
        site = bench.site(START | {"plan.toml": PLAN}, route)
        site.runner("plan plan.toml")
        site.agents("intake brief.md")
        yield from _recording(bench, site, route.name)
        site.write(DISPLAY | {"tests/test_even.py": START["tests/test_even.py"] + "\n"})
        site.agents("check")
        yield from _recording(bench, site, f"{route.name}, tests edited")


def _recording(bench, site, label):
    plain = [bench.python, Path(__file__).with_name("plain_program.py"), "add", "A note"]
    theirs, decide, checkpoint = bench.compare(
        lambda turn: site.meter(plain),
        lambda turn: site.agents(f"decide '{label}: rule {turn}'"),
        lambda turn: site.runner("checkpoint"),
    )
    yield f"{label}: decide", ratio(decide, theirs)
    yield f"{label}: checkpoint", ratio(checkpoint, theirs)


def idle_hook(bench):
    site = bench.site(START, bench.launcher)
    hook = next(cache_folder(site.codex_home, "coding-agents").glob("*/launcher/hook.sh"))
    event = json.dumps({"hook_event_name": "Stop", "session_id": "another", "cwd": str(site.root)})
    sides = [[hook, "coding-agents"], [bench.python, "-c", "pass"]]
    both = [partial(lambda command, turn: site.meter(command, stdin=event), command) for command in sides]
    yield "no task is open", ratio(*bench.compare(*both))
    site.agents("intake brief.md")
    yield "another session's task is open", ratio(*bench.compare(*both))
