"""The project's config.toml, and a note of what `init` set in it, so that `--remove` can put that back."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coding_agents.codex import toml_file, user_files
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.init.layout import Layout, layout_of
from coding_agents.codex.runtime import V2
from coding_agents.codex.settings import PROJECT_CONFIG
from control_plane_schema.documents.reply import refusal

UNDO_FILE = Path(".codex/coding-agents.json")
_LAYOUT = "layout"  # Beside the settings' keys in that file.


@dataclass
class _Undo:
    """For each key, what it `was` and what `init` `set`. There is no layout if there was no file."""

    keys: dict[str, dict[str, Any]]
    layout: Layout | None

    def changes(self, config: toml_file.TomlTable) -> dict[str, Any]:
        """A key that the user has changed since is left out."""
        return {key: each["was"] for key, each in self.keys.items() if toml_file.lookup(config, key) == each["set"]}

    def with_old_values(self, data: bytes, path: Path) -> bytes:
        return toml_file.edit(data, self.changes(toml_file.parse(data, path)), path)

    def original(self, data: bytes | None, path: Path) -> bytes | None:
        """The file without what `init` did: its very bytes, unless the user has edited it since."""
        if data is None or not self.keys:
            return data
        reverted = self.with_old_values(data, path)
        if self.layout and self.layout.fits(reverted):
            return self.layout.restore(reverted)
        return reverted if reverted.strip() or path.is_symlink() else None

    def encode(self) -> bytes:
        layout = {_LAYOUT: self.layout.model_dump()} if self.layout else {}
        return f"{json.dumps(self.keys | layout, indent=2)}\n".encode()


def change(edits: FileEdits, changes: toml_file.KeyChanges) -> None:
    path = edits.root / PROJECT_CONFIG
    current, data = toml_file.read(path), user_files.read_if_present(path)
    undo = _read_undo(edits.root)
    changes = {key: value for key, value in changes.items() if toml_file.lookup(current, key) != value}
    if not changes:
        return
    original = undo.original(data, path)
    for key, value in changes.items():
        was = _present_value(current, key)
        if key in undo.keys and undo.keys[key]["set"] == was:  # An earlier `init` set it.
            was = undo.keys[key]["was"]
        undo.keys[key] = {"was": was, "set": value}
    edited = toml_file.edit(data or b"", changes, path)
    undo.layout = None
    if original is not None:
        undo.layout = layout_of(original, undo.with_old_values(edited, path))
    edits.put(edits.root / UNDO_FILE, undo.encode())
    edits.put(path, edited if edited.strip() or path.is_symlink() else None)
    _tell(edits, changes)


def revert(edits: FileEdits) -> None:
    undo = _read_undo(edits.root)
    if not undo.keys:
        return
    path = edits.root / PROJECT_CONFIG
    changes = undo.changes(toml_file.read(path))
    edits.notes += [f"Kept {key}, which you changed since." for key in undo.keys if key not in changes]
    edits.put(path, undo.original(user_files.read_if_present(path) or b"", path))
    _tell(edits, changes)
    edits.put(edits.root / UNDO_FILE, None)


def _present_value(config: toml_file.TomlTable, key: str) -> Any:
    """V2's switch may still be a plain boolean, in place of a table with `enabled`."""
    switch = toml_file.lookup(config, V2)
    if key == f"{V2}.enabled" and isinstance(switch, bool):
        return switch
    return toml_file.lookup(config, key)


def _tell(edits: FileEdits, changes: toml_file.KeyChanges) -> None:
    if changes:
        told = [_describe(key, value) for key, value in changes.items()]
        edits.notes.append(f"Settings: {', '.join(told)}")


def _describe(key: str, value: Any) -> str:
    if value is None:
        return f"{key} unset"
    return f"{key} = {json.dumps(value)}"


def _read_undo(root: Path) -> _Undo:
    try:
        undo = json.loads(user_files.read_if_present(root / UNDO_FILE) or b"{}")
        layout = Layout.model_validate(undo.pop(_LAYOUT)) if _LAYOUT in undo else None
        return _Undo({key: {"was": entry["was"], "set": entry["set"]} for key, entry in undo.items()}, layout)
    except (ValueError, KeyError, TypeError, AttributeError):
        fix = "Delete it. It only lets `init --remove` put your earlier settings back."
        raise refusal("record-invalid", f"{UNDO_FILE} is damaged.", fix) from None
