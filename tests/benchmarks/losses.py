"""Records lost to other writers, or to a kill."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil

from benchmarks.figures import Figure
from support.prices import START
from support.project import finished

WRITERS, EACH, KILLS = 30, 10, 100


def writers(bench):
    site = _opened(bench)
    with ThreadPoolExecutor(WRITERS) as pool:
        failed = sum(pool.map(partial(_write_all, site), range(WRITERS)))
    recorded, lost = _decisions(site), 0
    for writer in range(WRITERS):
        lost += len(set(_texts_of(writer)) - recorded)
    what = f"{WRITERS} writers of {EACH} records each"
    yield Figure(what, f"{lost} lost, {failed} failed", "0 and 0", not lost and not failed)


def _texts_of(writer):
    return [f"{writer}/{number}" for number in range(EACH)]


def _write_all(site, writer):
    """Returns how many commands failed."""
    statuses = [finished(site.start("coding-agents", f"decide {text}")).status for text in _texts_of(writer)]
    return len(statuses) - statuses.count(0)


def kills(bench):
    site, chance = _opened(bench), random.Random(1)
    kept = _decisions(site)
    killed = written = lost = stuck = 0
    while killed < KILLS:
        text = f"rule {chance.random()}"
        was_killed = _kill_writer(site, text, delay=chance.uniform(0, 0.02))
        # The next writer shows whether a lock was left behind.
        if site.run("coding-agents", f"decide 'after {text}'", "lead").status != 0:
            stuck += 1
        now = _decisions(site)
        if not now >= {*kept, f"after {text}"}:
            lost += 1
        if was_killed:
            killed += 1
            written += text in now
        kept = now
    what = f"{KILLS} kills within 20 ms of opening the lock, {written} of them after the record was written"
    yield Figure(what, f"{lost} lost histories, {stuck} stale locks", "0 and 0", not lost and not stuck)


def _kill_writer(site, text, delay):
    """False if it ended first. A kill at a random time would mostly hit start-up, so `delay` runs from its lock."""
    writer = site.start("coding-agents", f"decide '{text}'")
    while writer.poll() is None and not _holds_lock(writer.pid):
        time.sleep(0.0005)
    time.sleep(delay)
    writer.kill()
    return finished(writer).status < 0


def _opened(bench):
    site = bench.site(START)
    site.agents("intake brief.md")
    return site


def _decisions(site):
    """Empty if the history cannot be read."""
    try:
        contract = site.run("coding-agents", "audit", "lead")["contract"]
    except KeyError:
        return set()
    return {item["text"] for item in contract["decisions"]}


def _holds_lock(pid):
    try:
        return any(file.path.endswith("/_lock") for file in psutil.Process(pid).open_files())
    except psutil.Error:
        return False
