"""Python takes bytecode for current if its source has the same size and the same time, to the second."""

from collections.abc import Iterable
from contextlib import suppress
from glob import escape
from pathlib import Path


def bytecode_of(source: Path) -> list[Path]:
    if source.suffix != ".py":
        return []
    return list((source.parent / "__pycache__").glob(f"{escape(source.stem)}.*.pyc"))


def remove_misleading_bytecode(root: Path, changed: Iterable[str]) -> None:
    """Otherwise a check could pass on the code from before a quick edit."""
    for path in changed:
        for compiled in bytecode_of(root / path):
            with suppress(OSError):
                if _passes_for_current(compiled, root / path):
                    compiled.unlink()


def _passes_for_current(compiled: Path, source: Path) -> bool:
    """Whether it was made before the source's last edit, and Python would use it all the same."""
    now = source.stat()
    if compiled.stat().st_mtime_ns > now.st_ctime_ns:
        return False
    with compiled.open("rb") as file:
        header = file.read(16)
    seconds, size = int.from_bytes(header[8:12], "little"), int.from_bytes(header[12:16], "little")
    return (seconds, size) == (int(now.st_mtime), now.st_size)
