"""Files that are the user's, and that Codex may read at any moment: its settings and its roles."""

from pathlib import Path

from control_plane_schema.journal.files import replace


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write(path: Path, data: bytes | None, new_mode: int = 0o666) -> None:
    """Give the file this content in one step, or delete it for None. A link stays a link."""
    draft_of(path).unlink(missing_ok=True)
    if data is None:
        path.resolve().unlink(missing_ok=True)
    else:
        replace(path.resolve(), data, new_mode, draft=draft_of(path))


def draft_of(path: Path) -> Path:
    """A fixed name, so that what a crash left behind can be found."""
    target = path.resolve()
    return target.with_name(f".{target.name}.draft")
