"""The project's config.toml, and a note of what `init` set in it, so that `--remove` can put that back."""

import json
from pathlib import Path
from typing import Any

from coding_agents.codex import toml_file, user_files
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.runtime import V2
from coding_agents.codex.settings import PROJECT_CONFIG
from control_plane_schema.documents.reply import refusal

UNDO_FILE = Path(".codex/coding-agents.json")


def change(edits: FileEdits, changes: toml_file.KeyChanges) -> None:
    current = toml_file.read(edits.root / PROJECT_CONFIG)
    undo = _read_undo(edits.root)
    changes = {key: value for key, value in changes.items() if toml_file.lookup(current, key) != value}
    if not changes:
        return
    for key, value in changes.items():
        was = _present_value(current, key)
        if key in undo and undo[key]["set"] == was:  # An earlier `init` set it.
            was = undo[key]["was"]
        undo[key] = {"was": was, "set": value}
    edits.put(edits.root / UNDO_FILE, f"{json.dumps(undo, indent=2)}\n".encode())
    _edit(edits, changes)


def revert(edits: FileEdits) -> None:
    undo = _read_undo(edits.root)
    if not undo:
        return
    current = toml_file.read(edits.root / PROJECT_CONFIG)
    changes = {}
    for key, entry in undo.items():
        if toml_file.lookup(current, key) == entry["set"]:
            changes[key] = entry["was"]
        else:
            edits.notes.append(f"Kept {key}, which you changed since.")
    _edit(edits, changes)
    edits.put(edits.root / UNDO_FILE, None)


def _present_value(config: toml_file.TomlTable, key: str) -> Any:
    """V2's switch may still be a plain boolean, in place of a table with `enabled`."""
    switch = toml_file.lookup(config, V2)
    if key == f"{V2}.enabled" and isinstance(switch, bool):
        return switch
    return toml_file.lookup(config, key)


def _edit(edits: FileEdits, changes: toml_file.KeyChanges) -> None:
    path = edits.root / PROJECT_CONFIG
    edited = toml_file.edit(user_files.read_if_present(path) or b"", changes, path)
    is_worth_keeping = edited.strip() or path.is_symlink()
    edits.put(path, edited if is_worth_keeping else None)
    if changes:
        told = [_describe(key, value) for key, value in changes.items()]
        edits.notes.append(f"Settings: {', '.join(told)}")


def _describe(key: str, value: Any) -> str:
    if value is None:
        return f"{key} unset"
    return f"{key} = {json.dumps(value)}"


def _read_undo(root: Path) -> dict[str, dict[str, Any]]:
    try:
        undo = json.loads(user_files.read_if_present(root / UNDO_FILE) or b"{}")
        return {key: {"was": entry["was"], "set": entry["set"]} for key, entry in undo.items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        fix = "Delete it. It only lets `init --remove` put your earlier settings back."
        raise refusal("record-invalid", f"{UNDO_FILE} is damaged.", fix) from None
