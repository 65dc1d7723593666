"""Records lost to other writers, or to a kill."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from support.prices import START
from support.project import finished

WRITERS, EACH, KILLS = 30, 10, 100


def writers(bench):
    site = _opened(bench)

    def write(writer):
        return sum(finished(site.start("coding-agents", f"decide {writer}/{n}")).status != 0 for n in range(EACH))

    with ThreadPoolExecutor(WRITERS) as pool:
        failed = sum(pool.map(write, range(WRITERS)))
    lost = {f"{writer}/{n}" for writer in range(WRITERS) for n in range(EACH)} - _decisions(site)
    yield f"{WRITERS} writers, {EACH} records each", f"{len(lost)} lost, {failed} failed"


def kills(bench):
    """A kill at a random time would mostly hit start-up, so each comes once the writer has opened its lock."""
    site, chance = _opened(bench), random.Random(1)
    kept, lost, stuck, killed, written = _decisions(site), 0, 0, 0, 0
    while killed < KILLS:
        text = f"rule {chance.random()}"
        writer = site.start("coding-agents", f"decide '{text}'")
        while writer.poll() is None and not _holds_lock(writer.pid):
            time.sleep(0.0005)
        time.sleep(chance.uniform(0, 0.02))
        writer.kill()
        killed += finished(writer).status < 0
        # The next writer shows whether a lock was left behind.
        stuck += finished(site.start("coding-agents", f"decide 'after {text}'")).status != 0
        now = _decisions(site)
        lost += not kept | {f"after {text}"} <= now
        kept, written = now, written + (text in now)
    yield f"{KILLS} kills", f"{lost} lost histories, {stuck} stale locks; {written} came after the record was written"


def _opened(bench):
    site = bench.site(START)
    site.agents("intake brief.md")
    return site


def _decisions(site):
    contract = json.loads(site.agents("audit --json", status=1).text).get("contract", {"decisions": []})
    return {item["text"] for item in contract["decisions"]}


def _holds_lock(pid):
    try:
        return any(file.path.endswith("/_lock") for file in psutil.Process(pid).open_files())
    except psutil.Error:
        return False
