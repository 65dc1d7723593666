"""The project's config.toml, and a record of what `init` set in it, so that `--remove` can put that back."""

import json
from pathlib import Path
from typing import Any

from coding_agents.codex import files, toml_file
from coding_agents.codex.init.plan import Plan
from coding_agents.codex.runtime import V2
from coding_agents.codex.settings import PROJECT_CONFIG
from control_plane_schema.documents.reply import refusal

RECORD = Path(".codex/coding-agents.json")


def change(plan: Plan, changes: toml_file.Changes) -> None:
    current, record = toml_file.read(plan.root / PROJECT_CONFIG), _read_record(plan.root)
    changes = {key: value for key, value in changes.items() if toml_file.lookup(current, key) != value}
    for key, value in changes.items():
        now = toml_file.lookup(current, key)
        if key == f"{V2}.enabled" and isinstance(toml_file.lookup(current, V2), bool):
            now = toml_file.lookup(current, V2)
        still_ours = key in record and record[key]["set"] == now
        record[key] = {"was": record[key]["was"] if still_ours else now, "set": value}
    if changes:
        plan.put(plan.root / RECORD, f"{json.dumps(record, indent=2)}\n".encode())
        _edit(plan, changes)


def revert(plan: Plan) -> None:
    if record := _read_record(plan.root):
        current = toml_file.read(plan.root / PROJECT_CONFIG)
        ours = {key: entry["was"] for key, entry in record.items() if toml_file.lookup(current, key) == entry["set"]}
        plan.notes += [f"Kept {key}, which you changed since." for key in record if key not in ours]
        _edit(plan, ours)
        plan.put(plan.root / RECORD, None)


def _edit(plan: Plan, changes: toml_file.Changes) -> None:
    path = plan.root / PROJECT_CONFIG
    edited = toml_file.edit(files.read_if_present(path) or b"", changes, path)
    plan.put(path, edited if edited.strip() or path.is_symlink() else None)
    told = [f"{key} unset" if value is None else f"{key} = {json.dumps(value)}" for key, value in changes.items()]
    plan.notes += [f"Settings: {', '.join(told)}"] if told else []


def _read_record(root: Path) -> dict[str, dict[str, Any]]:
    try:
        record = json.loads(files.read_if_present(root / RECORD) or b"{}")
        return {key: {"was": entry["was"], "set": entry["set"]} for key, entry in record.items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        fix = "Delete it. It only lets `init --remove` put your earlier settings back."
        raise refusal("record-invalid", f"{RECORD} is damaged.", fix) from None
