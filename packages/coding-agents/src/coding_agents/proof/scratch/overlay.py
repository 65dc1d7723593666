"""Lays other versions of some files over the copy, and takes them off again."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from coding_agents.proof.scratch.mirror import discard
from coding_agents.proof.scratch.place import remove
from control_plane_schema.documents.base import digest
from control_plane_schema.tree.entries import LINK

EXECUTABLE = "100755"


class Version(NamedTuple):
    data: bytes
    mode: str = "100644"


# The files that differ from the work tree. None is a file that is absent.
Files = Mapping[str, Version | None]


class Overlay:
    def __init__(self, copy: Path, shelf: Path) -> None:
        """The copy's own versions wait in the folder `shelf`."""
        self._copy, self._shelf = copy, shelf
        self._laid: dict[str, Version | None] = {}
        self._overwritten: set[str] = set()
        remove(shelf)
        shelf.mkdir()

    def lay(self, files: Files) -> None:
        lifted = [path for path in self._laid if path not in files]
        changed = [path for path in files if path not in self._laid or files[path] != self._laid[path]]
        # All removals come first, since a folder may take the place of a file.
        for path in lifted + changed:
            self._clear(path)
        for path in lifted:
            self._restore(path)
        for path in changed:
            self._write(path, files[path])

    def _shelved(self, path: str) -> Path:
        return self._shelf / digest(os.fsencode(path))

    def _is_behind_a_link(self, path: str) -> bool:
        return not (self._copy / path).parent.resolve().is_relative_to(self._copy)

    def _clear(self, path: str) -> None:
        file = self._copy / path
        if self._is_behind_a_link(path) or not (file.is_symlink() or file.is_file()):
            return
        if path in self._laid:
            discard(file)
        else:
            file.rename(self._shelved(path))
        self._prune(file.parent)

    def _prune(self, folder: Path) -> None:
        """Python would import a folder that was left empty."""
        while folder != self._copy and set(os.listdir(folder)) <= {"__pycache__"}:
            remove(folder)
            folder = folder.parent

    def _restore(self, path: str) -> None:
        del self._laid[path]
        file = self._copy / path
        if not os.path.lexists(self._shelved(path)) or self._is_behind_a_link(path):
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        remove(file)
        self._shelved(path).rename(file)
        if path in self._overwritten:  # A build must see that it changed back.
            self._overwritten.remove(path)
            os.utime(file, follow_symlinks=False)

    def _write(self, path: str, version: Version | None) -> None:
        self._laid[path] = version
        file = self._copy / path
        if version is None or self._is_behind_a_link(path):
            return
        self._overwritten.add(path)
        with contextlib.suppress(FileExistsError, NotADirectoryError):  # A file of the work tree is in its way.
            file.parent.mkdir(parents=True, exist_ok=True)
            discard(file)
            if version.mode == LINK:
                file.symlink_to(os.fsdecode(version.data))
            else:
                file.write_bytes(version.data)
                file.chmod(0o755 if version.mode == EXECUTABLE else 0o644)
