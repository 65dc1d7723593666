"""Makes a folder equal to the work tree, copying only what differs. Installed dependencies are linked."""

import contextlib
import hashlib
import os
import shutil
import stat
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from coding_agents.proof.scratch import node_modules
from coding_agents.proof.scratch.links import copy_link
from coding_agents.proof.scratch.place import NoCopyError, remove
from control_plane_schema.documents.tree import STATE_FOLDERS
from control_plane_schema.hidden.ignored import list_with_caches
from control_plane_schema.run.bytecode import bytecode_of

# Cut (bytes): The scratch copy, or half the free space if that is less. Past it, the proof is not measured.
MOST_BYTES = 4 << 30
_CHUNK = 64 << 10
_LEFT_OUT = frozenset({".git", *STATE_FOLDERS, "__pycache__", ".tox", ".nox", ".pytest_cache"})
_MARKS_AN_ENVIRONMENT = frozenset({"pyvenv.cfg", "conda-meta"})
# Caches, and build folders that are tied to the path of the work tree.
_MARKS_A_CACHE = frozenset({"CACHEDIR.TAG", "CMakeCache.txt"})


class Copied(NamedTuple):
    """A file's content, and how it and its copy stood when the copy was made."""

    content: str
    original: str
    copy: str


@dataclass
class Mirror:
    root: Path
    copy: Path
    deadline: float
    earlier: dict[str, Copied]  # What a kept copy already holds.
    copied: dict[str, Copied] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)
    cargo_targets: list[str] = field(default_factory=list)
    size: int = 0
    _listed_as_ignored: frozenset[str] = frozenset()
    _room: int = 0

    def update(self) -> None:
        self._listed_as_ignored = frozenset(path.rstrip("/") for path in list_with_caches(self.root))
        self.copy.mkdir(parents=True, exist_ok=True)
        self._room = min(MOST_BYTES, shutil.disk_usage(self.copy).free // 2)
        self._folder("", _entries_of(self.root), is_ignored=False)

    def is_out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def _folder(self, prefix: str, entries: dict[str, os.DirEntry[str]], is_ignored: bool) -> None:
        for stale in set(os.listdir(self.copy / prefix)) - entries.keys() - {"__pycache__"}:
            remove(self.copy / prefix / stale)
        for name, entry in entries.items():
            path = prefix + name
            # A file that cannot be read, or that went away meanwhile, is one that no test can need.
            with contextlib.suppress(FileNotFoundError, PermissionError):
                self._entry(path, entry, is_ignored or path in self._listed_as_ignored)

    def _entry(self, path: str, entry: os.DirEntry[str], is_ignored: bool) -> None:
        if entry.name == "node_modules" and entry.is_dir():
            remove(self.copy / path)
            node_modules.link(self.root, self.copy, path)
        elif entry.is_symlink():
            remove(self.copy / path)
            copy_link(self.root, self.copy, path)
        elif entry.is_dir():
            self._subfolder(path, is_ignored)
        elif entry.is_file():
            self._file(path, entry.stat(), is_ignored)

    def _subfolder(self, path: str, is_ignored: bool) -> None:
        original, copy = self.root / path, self.copy / path
        entries = _entries_of(original)
        names = entries.keys()
        if names & _MARKS_AN_ENVIRONMENT:
            remove(copy)
            copy.symlink_to(original)
        elif ".rustc_info.json" in names:
            self._seed_cargo_target(path)
        elif not names & _MARKS_A_CACHE:
            if copy.is_symlink() or not copy.is_dir():
                remove(copy)
                copy.mkdir()
            self._folder(f"{path}/", entries, is_ignored)

    def _file(self, path: str, status: os.stat_result, is_ignored: bool) -> None:
        self.size += status.st_size
        if is_ignored:
            self.ignored.add(path)
        copy = f"{self.copy}/{path}"  # pathlib would take most of the time in a large repository.
        known, copy_stamp = self.earlier.get(path), _stamp_if_there(copy)
        if known and (known.original, known.copy) == (_stamp(status), copy_stamp):
            self.copied[path] = known
            return
        self._spend(path, status.st_size)
        if copy_stamp:
            discard(Path(copy))
        content = _copy_file(f"{self.root}/{path}", copy)
        os.chmod(copy, stat.S_IMODE(status.st_mode))
        # Times tell a build what is up to date. Cargo's builds hold their folder's path, and a kept copy's are older.
        must_look_new = path.endswith(".rs") or (bool(self.earlier) and not is_ignored)
        if not must_look_new:
            os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
        self.copied[path] = Copied(content, _stamp(status), _stamp(os.lstat(copy)))

    def _spend(self, path: str, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise NoCopyError(f"the work tree, with its ignored files, is too large to copy (reached at {path})")
        if self.is_out_of_time():
            raise NoCopyError("the time ran out while the work tree was copied; `check --fresh` goes on from there")

    def _seed_cargo_target(self, path: str) -> None:
        """Copies the built dependencies once, if there is room. From then on the copy has a build of its own."""
        self.cargo_targets.append(path)
        if (self.copy / path).exists():
            return
        for part in ("deps", "build", ".fingerprint"):
            built = self.root / path / "debug" / part
            size = size_of(built)
            if not built.is_dir() or size > self._room // 2:
                return
            self._room -= size
            shutil.copytree(built, self.copy / path / "debug" / part, symlinks=True)


def discard(file: Path) -> None:
    """Removes a file, and its bytecode, which would be taken for that of a new file of the same size and second."""
    remove(file)
    for compiled in bytecode_of(file):
        compiled.unlink()


def size_of(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        size += sum(os.lstat(os.path.join(parent, name)).st_size for name in names)
    return size


def _entries_of(folder: Path) -> dict[str, os.DirEntry[str]]:
    with os.scandir(folder) as listing:
        return {entry.name: entry for entry in listing if entry.name not in _LEFT_OUT}


def _stamp_if_there(path: str) -> str:
    try:
        return _stamp(os.lstat(path))
    except OSError:
        return ""


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _copy_file(original: str, copy: str) -> str:
    """Returns the digest of its content."""
    content = hashlib.sha256()
    with open(original, "rb") as source, open(copy, "xb") as target:
        chunk = source.read(_CHUNK)
        while chunk:
            content.update(chunk)
            target.write(chunk)
            chunk = source.read(_CHUNK)
    return content.hexdigest()
