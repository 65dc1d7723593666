"""Long histories, made in seconds by repeating the records that real commands wrote."""

import json
import os

from agentic_runner.job.state import Job
from coding_agents.task.state import Task
from control_plane_schema.journal import chain

TASK, JOB = ".coding-agents/T1", ".agentic-runner/J1"


def repeat(site, journal, first, copies, renamed):
    """Appends copies of the records from `first` on. `renamed(n)` maps words in them to those of the nth copy."""
    path = site.root / journal / "journal.jsonl"
    state = Job if journal == JOB else Task
    kinds = {record.kind: record for record in state.RECORDS}
    lines = path.read_bytes().splitlines(keepends=True)
    pattern, last = b"".join(lines[first:]).decode(), lines[-1]
    with path.open("ab") as file:
        for number in range(copies):
            copy = pattern
            for old, new in renamed(number).items():
                copy = copy.replace(old, new)
            for line in copy.splitlines():
                record, stamp = chain.decode(json.loads(line), kinds, 0)
                last = chain.next_line(last, record, stamp.by, stamp.at)
                file.write(last)


def length(site, journal):
    return site.read(f"{journal}/journal.jsonl").count("\n")


def add_assignments(site, count):
    """All of them collected. The first wrote prices/seed.py, and the nth after it prices/part{n}.py."""
    first = length(site, TASK)
    site.agents("assign seed --goal 'Write one more part of the price list' --scope prices/seed.py")
    site.agents("take seed", "worker-seed")
    site.write({"prices/seed.py": "PART = 1\n"})
    site.agents("collect seed --summary 'That part is written, with a test'", "worker-seed")
    repeat(site, TASK, first, count - 1, lambda n: {"seed": f"part{n}"})


def close_many(site, journal, total):
    """Copies of that closed task or job, up to `total`."""
    original = site.root / journal
    letter = original.name[0]
    for number in range(2, total + 1):
        copy = original.with_name(f"{letter}{number}")
        copy.mkdir()
        for file in "journal.jsonl", "receipt.json":
            os.link(original / file, copy / file)
    original.with_name("_latest").write_text(f"{letter}{total}")
