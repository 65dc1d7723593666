"""A plugin's state folder. Nothing here reads the journals of closed work."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import encode
from control_plane_schema.documents.reply import Refusal, Reply, program, refusal
from control_plane_schema.documents.tree import STATE_FOLDERS, Tree
from control_plane_schema.journal.files import close_to_others, draft_in, locked, make_folder, read_or_empty, replace
from control_plane_schema.journal.journal import Journal, S
from control_plane_schema.secrets.known import TRACES_FILE, known_secrets, read_traces
from control_plane_schema.tree.git import Git
from control_plane_schema.tree.snapshot import snapshot

# Names that begin with an underscore are the store's own.
VALID_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
# Cut: The latest masked secrets that later commands in a repository still know. Every text is searched for each.
SECRETS_REMEMBERED = 50


class Store:
    def __init__(self, root: Path, plugin: str, release: str, folder: Path | None = None) -> None:
        """`folder` is for state that is thrown away."""
        self.root, self.folder = root, folder or root / f".{plugin}"
        self._plugin, self._release = plugin, release
        self.has_written = False
        if os.path.lexists(self.folder):
            self._refuse_links(self.folder, deep=False)
            self._refuse_links(self.folder / "_open")
            if Git(root, "ls-files", "--", self.folder.name).output():
                fix = f"git rm -r --cached {self.folder.name}; delete the folder too if it came with a clone"
                raise refusal("state-unsafe", f"git tracks {self.folder.name}", fix, status=3)
            close_to_others(self.folder)

    @contextmanager
    def lock(self) -> Iterator[None]:
        make_folder(self.folder)
        with locked(self.folder / "_lock"):
            if not read_or_empty(self.folder / ".gitignore"):
                replace(self.folder / ".gitignore", b"*\n")
            self.has_written = True
            try:
                yield
            finally:
                self._note_secrets()

    def snapshot(self, like: Tree | None = None, take: Callable[[Path, Tree], Tree] = snapshot) -> Tree:
        """A command that writes anyway also remembers the ids of large files, for the commands after it."""
        known = {}
        with suppress(ValueError, TypeError):
            for path, stamp, entry in json.loads(read_or_empty(self.folder / "_large")):
                known[path] = (stamp, entry)
        tree = take(self.root, (like or Tree()).model_copy(update={"large": known}))
        if self.has_written and tree.large != known:
            replace(self.folder / "_large", encode([(path, *seen) for path, seen in tree.large.items()]), sync=False)
        for name in STATE_FOLDERS:
            noted = _noted_reports(self.root / name)
            for path, change in tree.files.items():
                if change.after and noted.get(path) == change.after:
                    tree.reports.append(path)
        return tree

    def note_reports(self, entries: dict[str, str]) -> None:
        """Under the lock. Lets the work of either plugin leave these files out, while they keep these entries."""
        replace(self.folder / "_reports", encode(_noted_reports(self.folder) | entries), sync=False)

    def noted_paths(self) -> list[str]:
        """Every file that a report or a check has written, whatever it holds now."""
        return [path for name in STATE_FOLDERS for path in _noted_reports(self.root / name)]

    def draft_for(self, path: Path) -> Path:
        """For a file in the work tree. A draft that a crash left beside it would count as a change."""
        with suppress(OSError):
            nearest = next(filter(Path.exists, path.parents))
            is_on_same_disk = nearest.stat().st_dev == self.folder.stat().st_dev
            if is_on_same_disk and path.is_relative_to(self.root) and os.access(self.folder, os.W_OK):
                return draft_in(self.folder)
        return draft_in(path.parent)

    def subfolder(self, name: str) -> Path:
        self._refuse_links(self.folder / name)
        return self.folder / name

    def journal(self, name: str, model: type[S], read: bool = True) -> Journal[S]:
        journal = Journal(self.root, self.subfolder(name), model, program(self._plugin), self._release)
        if read:
            journal.refresh()
        return journal

    def open_ids(self) -> list[str]:
        """After a crash this may list work that never opened or has closed: the journal has the last word."""
        return self._ids_in(self.folder / "_open")

    def live_ids(self, wanted: str = "") -> list[str]:
        """All that a command might read without being told to, and `wanted`."""
        return list(dict.fromkeys([*self.open_ids(), *filter(self.has, [self.latest_id(), wanted])]))

    def recent_ids(self, limit: int) -> tuple[list[str], int]:
        """The open work and then the latest closed, newest first; and how many there are in all."""
        written = {}
        for name in self._ids_in(self.folder):
            with suppress(OSError):
                written[name] = os.stat(f"{self.folder}/{name}/journal.jsonl").st_mtime_ns
        still_open = [name for name in self.open_ids() if name in written]
        closed = sorted(written.keys() - set(still_open), key=written.__getitem__, reverse=True)
        return still_open + closed[:limit], len(written)

    def find_damage(self, journals: list[Journal[Any]], repairer: Actor | None) -> Reply:
        """Reports damage or, given who does it, repairs it."""
        reply = Reply()
        for journal in journals:
            try:
                journal.refresh()
            except Refusal as refused:
                if repairer is None or refused.status != 1:
                    reply.gaps += refused.gaps
                    continue
                with self.lock():
                    reply.lines.append(f"{journal.id}: {journal.repair(repairer)}")
        if not reply.gaps:
            reply.lines.append("State: intact")
        return reply

    def has(self, name: str) -> bool:
        return bool(VALID_ID.fullmatch(name)) and os.path.exists(self.folder / name / "journal.jsonl")

    def latest_id(self) -> str:
        name = read_or_empty(self.folder / "_latest").decode(errors="replace")
        return name if self.has(name) else ""

    def set_latest(self, name: str) -> None:
        replace(self.folder / "_latest", name.encode(), sync=False)

    def new_id(self, letter: str, wanted: str = "") -> str:
        if wanted and (not VALID_ID.fullmatch(wanted) or self.has(wanted)):
            fix = "Choose an unused --id of up to 64 letters, digits, dots and hyphens, or leave it out"
            raise refusal("bad-id", "that id is taken or malformed", fix, wanted)
        latest = re.fullmatch(rf"{letter}(\d+)", self.latest_id())
        number = int(latest[1]) if latest else 1
        while self.has(f"{letter}{number}"):
            number += 1
        return wanted or f"{letter}{number}"

    def _note_secrets(self) -> None:
        """So that a later shell, which may lack their variables, masks them too."""
        secrets = known_secrets(self.root)
        new = secrets.new_traces()
        if not new:
            return
        secrets.traces += new
        with suppress(OSError):
            replace(self.folder / TRACES_FILE, encode([*read_traces(self.folder), *new][-SECRETS_REMEMBERED:]))

    @staticmethod
    def _ids_in(folder: Path) -> list[str]:
        if not folder.is_dir():
            return []
        names = filter(VALID_ID.fullmatch, os.listdir(folder))
        return sorted(names, key=lambda name: (len(name), name))

    def _refuse_links(self, path: Path, deep: bool = True) -> None:
        """A link would let a clone steer our writes out of the folder."""
        if path.is_symlink():
            name = path.relative_to(self.root)
            raise refusal("state-unsafe", f"{name} is a symbolic link", "Remove that link", status=3)
        if path.is_dir():
            with os.scandir(path) as entries:
                for entry in entries:
                    if entry.is_symlink() or (deep and entry.is_dir()):
                        self._refuse_links(Path(entry.path))


def _noted_reports(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        if (folder / "_reports").is_file():
            return dict(json.loads((folder / "_reports").read_bytes()))
    return {}
