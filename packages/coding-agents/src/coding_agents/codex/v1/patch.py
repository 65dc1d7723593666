"""Putting V1 into config.toml, and taking it out again.

Any step may be the last, so these hold between all of them:
- config.toml is whole, and names the catalog only while the catalog exists.
- While config.toml may hold a change of ours, the record and the backup exist.
"""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, TypeVar

from coding_agents.codex import toml_file, user_files
from coding_agents.codex.runtime import V2
from coding_agents.codex.v1 import folders
from coding_agents.codex.v1.traces import CATALOG_KEY, config_names_hold_catalog, hold_catalog, hold_folder
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal, refusal

PAUSES = (0.04, 0.08, 0.16, 0.32, 0.64, 1.28)  # Between seven tries.
KEEP_EDITS = "codex-v1 hold --restore --keep-edits"

T = TypeVar("T")


class _Vanished(OSError):
    """The file is missing or empty, as it is for a moment while some editors save it."""


@dataclass(frozen=True)
class PatchRecord:
    original: str | None  # Checksums; None if there was no file.
    patched: str | None
    before: dict[str, Any]
    ours: dict[str, Any]


class ConfigPatch:
    def __init__(self) -> None:
        self.config = codex_home() / "config.toml"
        self.folder = hold_folder()
        self.catalog = hold_catalog()
        self.backup = self.folder / "config.toml.backup"
        self.record = self.folder / "record.json"

    def apply(self) -> None:
        _patiently(self._apply)

    def restore(self, keep_edits: bool = False) -> bool:
        """Take our changes out, and say whether there were any. On a conflict, refuse and touch nothing."""
        if not self.folder.exists() and not config_names_hold_catalog():
            return False
        try:
            changed = _patiently(partial(self._restore, keep_edits))
        except _Vanished:
            raise self._conflict(f"{self.config} was deleted or emptied during the hold.") from None
        user_files.draft_of(self.config).unlink(missing_ok=True)
        self.record.unlink(missing_ok=True)
        folders.delete(self.folder)
        return changed

    def _apply(self) -> None:
        original = user_files.read_if_present(self.config)
        settings = toml_file.parse(original or b"", self.config)
        switch = f"{V2}.enabled" if isinstance(toml_file.lookup(settings, V2), dict) else V2
        ours = {CATALOG_KEY: str(self.catalog), switch: False}
        patched = toml_file.edit(original or b"", ours, self.config)
        before = {key: toml_file.lookup(settings, key) for key in ours}
        record = PatchRecord(_checksum(original), _checksum(patched), before, ours)
        user_files.write(self.backup, original, 0o600)
        user_files.write(self.record, json.dumps(asdict(record)).encode(), 0o600)
        self._swap(original, patched)

    def _restore(self, keep_edits: bool) -> bool:
        current = user_files.read_if_present(self.config)
        record = self._read_record(current, keep_edits)
        if record is None or _checksum(current) == record.original:
            return False
        backup = user_files.read_if_present(self.backup)
        intact = _checksum(backup) == record.original
        if not intact and not keep_edits:
            raise self._conflict("The backup does not match its checksum.")
        if backup and not current and not keep_edits:
            raise _Vanished
        if intact and _checksum(current) == record.patched:
            restored = backup
        elif current:
            restored = self._without_our_changes(current, record, keep_edits)
        else:
            return False
        if restored == current:
            return False
        self._swap(current, restored)
        return True

    def _read_record(self, current: bytes | None, keep_edits: bool) -> PatchRecord | None:
        try:
            return PatchRecord(**json.loads(self.record.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            if str(self.catalog).encode() not in (current or b""):
                return None
        if not keep_edits:
            raise self._conflict(f"The record of the changes is lost, so check {V2} yourself.")
        return PatchRecord("unknown", "unknown", {CATALOG_KEY: None}, {CATALOG_KEY: str(self.catalog)})

    def _without_our_changes(self, current: bytes, record: PatchRecord, keep_edits: bool) -> bytes:
        settings = toml_file.parse(current, self.config)
        undo = {}
        for key, ours in record.ours.items():
            before = record.before[key]
            if key == V2 and isinstance(toml_file.lookup(settings, V2), dict):
                key = f"{V2}.enabled"  # The switch was made into a table meanwhile.
            now = toml_file.lookup(settings, key)
            if now == ours:
                undo[key] = before
            elif now != before and before != ours and not keep_edits:
                raise self._conflict(f"{key} in {self.config} was changed by someone else during the hold.")
        return toml_file.edit(current, undo, self.config)

    def _swap(self, expected: bytes | None, new: bytes | None) -> None:
        if user_files.read_if_present(self.config) != expected:
            raise OSError(f"{self.config} keeps changing")
        user_files.write(self.config, new, 0o600)

    def _conflict(self, cause: str) -> Refusal:
        compare = f"Compare it with {self.backup}, and copy what you need. " if self.backup.exists() else ""
        return refusal("hold-conflict", cause, f"{compare}`{KEEP_EDITS}` takes out only what is still codex-v1's.")


def _patiently(action: Callable[[], T]) -> T:
    """Editors, sync clients and Codex itself hold or replace the file for moments."""
    for pause in PAUSES:
        try:
            return action()
        except OSError:
            time.sleep(pause)
    return action()


def _checksum(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
