"""One journal: reading it into a state, and appending to it."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Generic, TypeVar

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import encode
from control_plane_schema.documents.records import Noticed, Record
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal import chain
from control_plane_schema.journal.files import make_folder, open_private, read_or_empty, replace
from control_plane_schema.journal.state import State
from control_plane_schema.secrets.known import known_secrets

S = TypeVar("S", bound=State)
# Limit: Records in one task or job. It can still be closed.
RECORD_LIMIT = 100_000
_CACHE_EVERY = 64


class Journal(Generic[S]):
    """Readers need no lock. Whoever appends holds the store's lock, and calls `refresh` under it first."""

    def __init__(self, root: Path, folder: Path, model: type[S], program: str, release: str) -> None:
        self.folder, self.id, self.path = folder, folder.name, folder / "journal.jsonl"
        self.marker = folder.parent / "_open" / folder.name
        self._model, self._program, self._release = model, program, release
        self._root = root
        self.receipt_path = folder / "receipt.json"
        self.length = 0  # In records.
        self._kinds = {record.kind: record for record in model.RECORDS}
        self._data = b""
        self._cached = 0  # How many records the cache holds.
        self._trees: dict[str, Tree] = {}
        self.state = model.model_construct()  # Without a validator, which is slow to build.

    def refresh(self) -> None:
        try:
            self._read()
        except chain.Broken as broken:
            line = read_or_empty(self.path).count(b"\n", 0, broken.offset) + 1
            message = f"its journal was damaged or edited by hand at line {line}"
            raise refusal("state-damaged", message, f"{self._program} doctor --repair", self.id) from None
        except chain.TooNew:
            raise self._too_new() from None

    def append(self, record: Record, by: Actor) -> None:
        if self.length >= RECORD_LIMIT and record.kind != "close":
            message = f"{self.id} holds {RECORD_LIMIT:,} records"
            fix = f"`{self._program} cancel --reason blocker_or_failure --task {self.id}`, and start anew"
            raise refusal("too-large", message, fix)
        line = self._next_line(self._data, record, by)
        # Folded from the bytes, so that the state is what any later reader will get.
        self._fold(chain.decode(json.loads(line), self._kinds, self.length))
        make_folder(self.folder)
        if not self._data:
            self._mark()  # First, so that no crash leaves open work that nothing lists.
        with open(self.path, "ab", buffering=0, opener=open_private) as file:
            file.truncate(len(self._data))
            try:
                rest = memoryview(line)
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(len(self._data))
                raise
        self._data += line
        with contextlib.suppress(OSError):  # The record is safe; these two only help.
            self._mark()
            if self.length >= self._cached + _CACHE_EVERY:
                self._write_cache()

    def history(self) -> Iterator[chain.Line]:
        return chain.read_lines(self._data, self._kinds)

    def keep(self, tree: Tree) -> str:
        if self.recall(tree.fingerprint) is None:
            replace(self._tree_path(tree.fingerprint), encode(tree))
        return tree.fingerprint

    def recall(self, fingerprint: str) -> Tree | None:
        """A lost tree costs only the evidence that rests on it."""
        if fingerprint not in self._trees:
            try:
                self._trees[fingerprint] = Tree.model_validate(json.loads(read_or_empty(self._tree_path(fingerprint))))
            except ValueError:
                return None
        return self._trees[fingerprint]

    def repair(self, by: Actor) -> str:
        """Keeps the intact part and sets the whole damaged file aside. Returns what it did, or "" if all is well."""
        try:
            self._read()
            return ""
        except chain.TooNew:
            raise self._too_new() from None
        except chain.Broken as broken:
            data, intact = read_or_empty(self.path), broken.offset
        aside = self.path.with_name(f"damaged-{time.time_ns()}.jsonl")
        replace(aside, data)
        kept = data.count(b"\n", 0, intact)
        notice = f"The journal was repaired: kept {kept} records; the damaged file is {aside.name}"
        replace(self.marker, b"{}")
        replace(self.path, data[:intact] + self._next_line(data[:intact], Noticed(text=notice), by))
        self._read()
        self._mark()
        return notice

    def _next_line(self, journal: bytes, record: Record, by: Actor) -> bytes:
        return chain.next_line(journal, known_secrets(self._root).mask_fields(record), by, time.time())

    def _read(self) -> None:
        promised = self._promised_size()  # Before the journal, which a writer extends first.
        raw = read_or_empty(self.path)
        data = raw[: raw.rfind(b"\n") + 1]
        offset = len(self._data)
        if not offset or not data.startswith(self._data):
            self.state, offset = self._read_cache(data)
            self.length = self._cached = data.count(b"\n", 0, offset)
        self._data = b""
        for line in chain.read_lines(data, self._kinds, offset, self.length):
            self._fold(line)
        if len(raw) == len(data) < promised:  # Whole lines were cut from the end.
            raise chain.Broken(len(data))
        self._data = data

    def _fold(self, line: chain.Line) -> None:
        self.state.apply(line.record, line.stamp)
        self.length += 1

    def _mark(self) -> None:
        summary = self.state.summary()
        if summary is None:
            self.marker.unlink(missing_ok=True)
        else:
            replace(self.marker, encode({"size": len(self._data)} | summary.model_dump()), sync=False)

    def _promised_size(self) -> int:
        try:
            return int(json.loads(read_or_empty(self.marker))["size"])
        except (ValueError, KeyError, TypeError):
            return 0

    def _write_cache(self) -> None:
        state = encode(self.state.model_dump(exclude_defaults=True))
        header = f"{len(self._data)} {self._seal(self._data, state)}\n"
        replace(self.folder / "cache", header.encode() + state, sync=False)
        self._cached = self.length

    def _read_cache(self, data: bytes) -> tuple[S, int]:
        """The cache is believed only for the very bytes, and the release, that it was folded from."""
        header, _, state = read_or_empty(self.folder / "cache").partition(b"\n")
        size, _, seal = header.partition(b" ")
        if size.isdigit() and seal == self._seal(data[: int(size)], state).encode():
            return self._model.model_validate(json.loads(state)), int(size)
        return self._model.model_construct(), 0

    def _seal(self, journal: bytes, state: bytes) -> str:
        seal = hashlib.sha256(self._release.encode())
        seal.update(journal)
        seal.update(state)
        return seal.hexdigest()

    def _tree_path(self, fingerprint: str) -> Path:
        return self.folder / "trees" / f"{fingerprint[:24]}.json"

    def _too_new(self) -> Refusal:
        return refusal("state-newer", "it was written by a newer release", "Update the plugin", self.id, status=3)
