"""Long histories, made in seconds by repeating the records that real commands wrote."""

import json
import os

from agentic_runner.job.state import Job
from coding_agents.task.state import Task
from control_plane_schema.journal import chain


def repeat(site, journal, first, copies, renamed):
    """Appends copies of the records from `first` on. `renamed(n)` maps words in them to those of the nth copy."""
    path = site.root / journal / "journal.jsonl"
    kinds = {record.kind: record for record in (Job if "runner" in journal else Task).RECORDS}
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


def close_many(site, folder, name, total):
    """Copies of closed work, up to `total`."""
    state = site.root / folder
    for number in range(2, total + 1):
        (copy := state / f"{name[0]}{number}").mkdir()
        for file in "journal.jsonl", "receipt.json":
            os.link(state / name / file, copy / file)
    (state / "_latest").write_text(f"{name[0]}{total}")
