"""Files that a worker hands in as evidence, such as screenshots."""

from pathlib import Path

from coding_agents.task.facts import Changeset
from coding_agents.task.records import Attached
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.reply import refusal
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal
from control_plane_schema.secrets.names import is_secret_file

# Limit (bytes): An attachment.
ATTACHMENT_LIMIT = 20 << 20


def read_attachment(path: Path) -> bytes:
    fix = f"Attach a file of at most {ATTACHMENT_LIMIT >> 20} MB that is not named like a secret"
    if not path.is_file():
        raise refusal("bad-attachment", "no such file", fix, path.name)
    if path.stat().st_size > ATTACHMENT_LIMIT or is_secret_file(path.name):
        raise refusal("bad-attachment", "cannot be attached", fix, path.name)
    return path.read_bytes()


def keep_attachment(call: Call, journal: Journal[Task], now: Changeset, path: Path, data: bytes) -> str:
    """Copies it into the task's folder, and gives its name there. If it is new and out of scope, it is no change."""
    name, in_tree = f"attached/{digest(data)[:6]}-{path.name}", call.shown(path)
    is_text = b"\0" not in data
    replace(journal.folder / name, call.secrets.mask_bytes(data) if is_text else data)
    change = now.changes.get(in_tree)
    if change and not change.before and in_tree in now.tree.untracked and not now.ownership.writable.covers(in_tree):
        journal.append(Attached(path=in_tree, entry=change.after), call.caller)
    return name
