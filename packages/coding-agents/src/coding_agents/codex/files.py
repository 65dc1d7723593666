"""Writing files that Codex may read at any moment."""

import os
import stat
from pathlib import Path


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def replace(path: Path, data: bytes | None, new_mode: int = 0o666) -> None:
    """Give the file this content in one step, or delete it for None. A link stays a link, and a mode stays."""
    target = path.resolve()
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    if data is None:
        target.unlink(missing_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or new_mode), "wb") as file:
            if mode:
                os.fchmod(file.fileno(), mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def draft_of(path: Path) -> Path:
    """A fixed name, so that what a crash left behind can be found."""
    target = path.resolve()
    return target.with_name(f".{target.name}.draft")
