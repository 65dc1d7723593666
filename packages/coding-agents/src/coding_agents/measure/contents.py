"""The bytes behind a snapshot's entries, and diffs between them."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from control_plane_schema.documents.tree import ABSENT, SUBMODULE, Changes, Tree, content_id
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.store import Store
from control_plane_schema.secrets.known import known_secrets
from control_plane_schema.secrets.masking import Secrets
from control_plane_schema.secrets.names import is_secret_file
from control_plane_schema.tree.entries import LINK
from control_plane_schema.tree.git import Git, read_blobs
from control_plane_schema.tree.texts import FILE_CAP

# Cut (bytes): The copies of uncommitted files that are kept at one time, for later diffs.
KEPT_AT_ONCE = 64 << 20


class Contents:
    """`now` says which entries can be read from the working tree; the rest come from git or from kept copies."""

    def __init__(self, store: Store, now: Tree) -> None:
        self._root, self._now, self._store = store.root, now, store

    def keep(self, paths: Iterable[str]) -> None:
        """Copies uncommitted files that a later diff will need."""
        room, folder = KEPT_AT_ONCE, self._store.subfolder("_blobs")
        for path in paths:
            entry = self._uncommitted_entry(path)
            copy = folder / content_id(entry)
            if room <= 0 or not _is_readable(path, entry) or copy.exists():
                continue
            data = self._from_disk(path, entry)
            if data is not None and _is_text(data):
                replace(copy, data, mode=0o600, sync=False)
                room -= len(data)

    def keep_bytes(self, entry: str, data: bytes) -> None:
        """Keeps a version of a file that is neither on disk nor in git."""
        replace(self._store.subfolder("_blobs") / content_id(entry), data, mode=0o600, sync=False)

    def read(self, entries: Mapping[str, str]) -> dict[str, bytes]:
        """Leaves out what is absent, secret, too large or lost."""
        found: dict[str, bytes] = {}
        in_git: dict[str, dict[str, str]] = {}
        for path, entry in entries.items():
            if not _is_readable(path, entry):
                continue
            kept = self._store.folder / "_blobs" / content_id(entry)
            if self._uncommitted_entry(path) == entry:
                data = self._from_disk(path, entry)
                if data is not None:
                    found[path] = data
            elif kept.is_file():
                found[path] = kept.read_bytes()
            else:
                in_git.setdefault(self._repository_of(path), {})[path] = content_id(entry)
        for repository, ids in in_git.items():
            blobs = dict(read_blobs(self._root / repository, set(ids.values()), FILE_CAP))
            for path, blob_id in ids.items():
                if blob_id in blobs:
                    found[path] = blobs[blob_id]
        return found

    def sides(self, changes: Changes) -> tuple[dict[str, bytes], dict[str, bytes]]:
        before = self.read({path: old for path, (old, _) in changes.items()})
        return before, self.read({path: new for path, (_, new) in changes.items()})

    def diff(self, changes: Changes, renames: bool = True) -> bytes:
        """A unified diff, after a line for each changed file that it cannot show."""
        moves = "--find-renames" if renames else "--no-renames"
        patch, unshown = self.compare(changes, "--no-prefix", moves)
        notes = "".join(f"Changed, not shown (binary, large, secret or not kept): {p}\n" for p in sorted(unshown))
        return os.fsencode(notes) + _masked(patch, known_secrets(self._root))

    def compare(self, changes: Changes, *options: str) -> tuple[bytes, set[str]]:
        """What `git diff` prints for copies of both sides, and the paths that could not be copied."""
        old_files, new_files = self.sides(changes)
        unshown = set()
        for path, (old, new) in changes.items():
            if (old and not _is_text(old_files.get(path))) or (new and not _is_text(new_files.get(path))):
                unshown.add(path)
        place = self._store.folder if os.access(self._store.folder, os.W_OK) else None
        with tempfile.TemporaryDirectory(dir=place, prefix="_diff") as scratch:
            old_folder, new_folder = Path(scratch, "a"), Path(scratch, "b")
            old_folder.mkdir()
            new_folder.mkdir()
            for path, (old, new) in changes.items():
                if path in old_files and path not in unshown:
                    _write_copy(old_folder / path, old_files[path], old)
                if path in new_files and path not in unshown:
                    _write_copy(new_folder / path, new_files[path], new)
            style = ("--no-color", "--no-ext-diff", "--no-textconv", "--text", *options)
            git = Git(Path(scratch), "-c", "core.quotePath=false", "diff", "--no-index", *style, "a", "b")
            return git.output(accept=(0, 1)), unshown

    def _uncommitted_entry(self, path: str) -> str:
        """The path's entry in the working tree, if it differs from the base."""
        return self._now.files[path].after if path in self._now.files else ABSENT

    def _repository_of(self, path: str) -> str:
        """The prefix of the innermost submodule that holds the path, or "" for the repository itself."""
        holders = [prefix for prefix in self._now.heads if path.startswith(prefix)]
        return max(holders, key=len)

    def _from_disk(self, path: str, entry: str) -> bytes | None:
        file = self._root / path
        try:
            if entry.startswith(LINK):
                return os.fsencode(os.readlink(file))
            if file.stat().st_size > FILE_CAP:
                return None
            data = file.read_bytes()
        except FileNotFoundError:
            return None
        known_secrets(self._root).meet(data)  # A later shell may show this file's diff, and lack the variable.
        return data


def _is_text(data: bytes | None) -> bool:
    return data is not None and b"\0" not in data


def _write_copy(copy: Path, data: bytes, entry: str) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(data)
    copy.chmod(0o700 if entry.startswith("100755") else 0o600)


def _masked(patch: bytes, secrets: Secrets) -> bytes:
    """Masks each file's hunks. Its header names the file, and stays."""
    parts = []
    for part in re.split(rb"(?m)^(?=diff --git )", patch):
        header, mark, hunks = part.partition(b"\n@@ ")
        parts += [header, mark, secrets.mask_bytes(hunks)]
    return b"".join(parts)


def _is_readable(path: str, entry: str) -> bool:
    return bool(entry) and not entry.startswith(SUBMODULE) and not is_secret_file(path)
