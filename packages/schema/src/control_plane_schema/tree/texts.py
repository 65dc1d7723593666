"""Reads the work tree's files as text."""

import os
from pathlib import Path

# Cut (bytes): A file that is diffed or read for tests. A larger one is measured, and named as not shown.
FILE_CAP = 4 << 20


def as_text(data: bytes | None) -> str | None:
    return None if data is None else data.decode("utf-8-sig", errors="replace")


def text_on_disk(root: Path, path: str) -> str | None:
    file = root / path
    return as_text(file.read_bytes()) if os.path.isfile(file) and file.stat().st_size <= FILE_CAP else None
