"""Keeps a copy of rejected files, so that whoever rejected them need only read what has changed since."""

import shutil
from pathlib import Path

from agentic_runner.job.board import Board
from agentic_runner.job.state import Job
from control_plane_schema.console.call import Call
from control_plane_schema.documents.tree import content_id
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal
from control_plane_schema.secrets.names import is_secret_file
from control_plane_schema.tree.git import Git, read_blobs

# Cut (bytes): A rejected file that is kept for a later diff. Of a larger one, the diff says only that it changed.
# Cut (bytes): All the rejected files that are kept for one branch.
_FILE_BYTES, _ALL_BYTES = 1 << 20, 50 << 20


def keep_rejected(call: Call, journal: Journal[Job], board: Board, name: str) -> str:
    """Copies the branch's files, and gives the folder that holds them under `rejected/`."""
    folder = journal.folder / "rejections" / str(journal.length)
    _copy(call.root, board, board.holdings.files(name), folder / "rejected")
    return call.shown(folder)


def write_diff(call: Call, board: Board, name: str) -> str:
    """Gives the file that shows what changed since the last rejection, or "" if there is none to compare with."""
    rejections = board.job.progress[name].rejections
    if not rejections or board.graph.branches[name].is_action:
        return ""
    folder = call.root / rejections[-1].kept
    if not (folder / "rejected").is_dir():
        return ""
    kept = {str(path.relative_to(folder / "rejected")) for path in (folder / "rejected").rglob("*") if path.is_file()}
    files = board.holdings.files(name)
    _restore_from_base(call.root, board, [path for path in files if path not in kept], folder / "rejected")
    _copy(call.root, board, sorted({*kept, *files}), folder / "now")
    git = Git(folder, "diff", "--no-index", "--no-prefix", "--no-color", "--no-ext-diff", "--", "rejected", "now")
    text = git.output(accept=(0, 1)).decode(errors="replace")
    shutil.rmtree(folder / "now")
    replace(folder / "changes.diff", call.scrub(text).encode(), sync=False)
    return call.shown(folder / "changes.diff")


def _copy(root: Path, board: Board, paths: list[str], target: Path) -> None:
    """A link, a file of secrets, or a file past the limits is stood in for by its content id."""
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    room = _ALL_BYTES
    for path in paths:
        source = root / path
        is_too_large = source.is_file() and source.stat().st_size > min(_FILE_BYTES, room)
        if source.is_symlink() or is_too_large or is_secret_file(path):
            replace(target / path, f"Not copied: {board.holdings.entry(path)}\n".encode(), sync=False)
        elif source.is_file():
            room -= source.stat().st_size
            replace(target / path, source.read_bytes(), sync=False)


def _restore_from_base(root: Path, board: Board, paths: list[str], target: Path) -> None:
    """Adds to the copy the files that the rejected delivery had left alone, as git has them."""
    ids = {}
    for path in paths:
        if path in board.holdings.changes and not is_secret_file(path):
            ids[path] = content_id(board.holdings.changes[path].before)
    blobs = dict(read_blobs(root, filter(None, ids.values()), _FILE_BYTES))
    for path, blob in ids.items():
        is_free = not (target / path).exists() and not any(parent.is_file() for parent in (target / path).parents)
        if blob in blobs and is_free:
            replace(target / path, blobs[blob], sync=False)
