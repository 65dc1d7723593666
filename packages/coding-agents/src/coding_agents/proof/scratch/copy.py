"""The scratch copy as a whole: opening it, running a command in it, and putting it away."""

import contextlib
import json
import os
import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from coding_agents.measure.output.tally import read_log
from coding_agents.measure.running.counting import execute_counted
from coding_agents.proof.scratch import guard, links, place, repository
from coding_agents.proof.scratch.launch import Launcher
from coding_agents.proof.scratch.mirror import Copied, Mirror, size_of
from coding_agents.proof.scratch.overlay import Files, Overlay
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.contract import Run

# A smaller copy is made again about as fast as it is brought up to date.
# Fixed: A scratch copy of this many files is kept, and the next proof copies only what changed.
# Fixed (bytes): So is a scratch copy of this size.
KEPT_FROM_FILES, KEPT_FROM_BYTES = 5000, 200 << 20

_DENIED = re.compile(r"(?i)^.*permission denied.*$", re.MULTILINE)
_ABSOLUTE_PATH = re.compile(r"(?<![\w.])/[^\s'\":]+")


@contextlib.contextmanager
def open_copy(root: Path, deadline: float) -> Iterator["Copy"]:
    """Raises `NoCopyError` if there is no place, room or time for one."""
    root = root.resolve()
    with place.claim(root) as folder:
        mirror = Mirror(root, folder / "tree" / root.name, deadline, _take_record(folder))
        try:
            mirror.update()
        except place.NoCopyError:
            if mirror.is_out_of_time():
                _keep(folder, mirror.earlier | mirror.copied)
            raise
        copy = Copy(folder, mirror)
        yield copy
        size = mirror.size + size_of(copy.launcher.cargo_target)
        if len(mirror.copied) >= KEPT_FROM_FILES or size >= KEPT_FROM_BYTES:
            copy.overlay.lay({})
            _keep(folder, mirror.copied)


def _take_record(folder: Path) -> dict[str, Copied]:
    """Removes the record too, so that a proof that is killed leaves a folder that nobody trusts."""
    record = folder / place.KEPT_RECORD
    try:
        return {path: Copied(*fields) for path, fields in json.loads(record.read_bytes()).items()}
    except (FileNotFoundError, ValueError):
        return {}
    finally:
        record.unlink(missing_ok=True)


def _keep(folder: Path, copied: dict[str, Copied]) -> None:
    place.remove(folder / "tmp")
    (folder / place.KEPT_RECORD).write_text(json.dumps(copied))


class Copy:
    def __init__(self, folder: Path, mirror: Mirror) -> None:
        self.root, self.path, self._folder = mirror.root, mirror.copy, folder
        self.ignored = mirror.ignored
        self._contents = {path: each.content for path, each in mirror.copied.items() if path not in mirror.ignored}
        # A sum, so that a few files can be exchanged without reading the rest.
        self._sum = sum(_term(path, content) for path, content in self._contents.items())
        self.overlay = Overlay(self.path, folder / "shelf")
        cargo_target = self.path / mirror.cargo_targets[0] if mirror.cargo_targets else folder / "target"
        self.launcher = Launcher(self.root, self.path, folder, cargo_target)
        self.launcher.prepare()
        git_folders = repository.git_folders(self.root)
        repository.clone(self.root, git_folders[0], self.path, folder / "clone")
        links.link_neighbours(self.root, self.path)
        self._protected = [self.root, *git_folders]
        self._writable = [folder, *guard.usual_places()]
        self.is_guarded = guard.is_available()

    @property
    def paths(self) -> list[str]:
        """The work tree's files that git does not ignore."""
        return sorted(self._contents)

    def fingerprint(self, files: Files) -> str:
        """The same for the same content, whichever part of it the work tree holds."""
        total = self._sum
        for path, version in files.items():
            if path in self._contents:
                total -= _term(path, self._contents[path])
            if version is not None:
                total += _term(path, digest(version.data))
        return f"{total:x}"

    def run(self, command: str, files: Files, timeout: float, stops_at_failure: bool) -> tuple[Run, str]:
        """Runs the command with those files laid over the copy. Its output names the work tree for the copy."""
        self.overlay.lay(files)
        log, stop = self._folder / "log", threading.Event()
        command = self.launcher.command(command, stops_at_failure)
        variables = self.launcher.variables(stops_at_failure, self.is_guarded)

        def confined() -> Run:
            if self.is_guarded:
                guard.confine_this_thread(self._writable, self._protected)
            return execute_counted(command, self.path, log, timeout, stop=stop, variables=variables)

        with ThreadPoolExecutor(1) as thread:
            try:
                run = thread.submit(confined).result()
            finally:
                stop.set()
        return run, read_log(log).replace(str(self.path), str(self.root))

    def allow_denied_writes(self, output: str) -> bool:
        """Lets later runs write where this one was denied, the repository aside. Says whether that changes anything."""
        denied = list(map(Path, _ABSOLUTE_PATH.findall("\n".join(_DENIED.findall(output)))))
        folders = list(map(_existing_parent, denied))
        if not self.is_guarded or not folders or any(map(self._is_protected, denied)):
            return False
        # Landlock cannot allow a new entry beside the repository without allowing the repository.
        self.is_guarded = not any(self.root.is_relative_to(folder) for folder in folders)
        self._writable += folders
        return True

    def _is_protected(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(folder) for folder in self._protected)


def _term(path: str, content: str) -> int:
    return int(digest(os.fsencode(f"{path}\0{content}")), 16)


def _existing_parent(path: Path) -> Path:
    return next(folder for folder in path.resolve().parents if folder.exists())
