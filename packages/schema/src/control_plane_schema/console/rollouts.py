"""Reads the record that Codex keeps of a thread. Its format is internal, so unreadable means unknown."""

import json
import mmap
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from control_plane_schema.console.codex_home import codex_home


def files_of(thread: str) -> list[Path]:
    """Latest first. After each revert Codex goes on in a new file, `…-THREAD_ROLLOUT.jsonl`."""
    if not thread:
        return []
    days = sorted(codex_home().glob("sessions/*/*/*/"), reverse=True)
    files: list[Path] = []
    for folder in *days, codex_home() / "archived_sessions":
        with suppress(OSError):
            names = [name for name in os.listdir(folder) if name.endswith(".jsonl")]
            after_reverts = sorted((name for name in names if f"-{thread}_" in name), reverse=True)
            original = [name for name in names if name.endswith(f"-{thread}.jsonl")]
            files += [folder / name for name in after_reverts + original]
            if original:
                break
    return files


def lines_with(files: list[Path], mark: bytes) -> Iterator[bytes]:
    """Latest first. The files are mapped, since a long thread's are large and only a few lines matter."""
    for path in files:
        try:
            with path.open("rb") as file:
                record = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except (OSError, ValueError):
            continue
        found = record.rfind(mark)
        while found >= 0:
            start = record.rfind(b"\n", 0, found) + 1
            yield record[start : record.find(b"\n", found)]
            found = record.rfind(mark, 0, start)


def said(files: list[Path], mark: bytes, pattern: bytes) -> Iterator[str]:
    """The pattern's group in each line that has the mark, latest first: a resumed thread may have other settings."""
    for line in lines_with(files, mark):
        match = re.search(pattern, line)
        if match:
            yield match[1].decode()


def first_line(files: list[Path]) -> dict[str, Any]:
    """Its `payload` says where the thread came from."""
    try:
        with files[-1].open("rb") as file:
            return dict(json.loads(file.readline()))
    except (IndexError, OSError, ValueError, TypeError):
        return {}
