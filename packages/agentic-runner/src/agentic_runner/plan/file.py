"""Reads a plan as people type it. A faulty part is reported and set aside, so that one reading finds every fault."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from agentic_runner.plan.form import Branch, Plan, PlannedCheck
from agentic_runner.plan.rules import UNREADABLE, find_faults
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.toml_faults import HOW_TO_WRITE, Faults, Place, TomlTable, likely, read_toml
from control_plane_schema.secrets.known import known_secrets

T = TypeVar("T", bound=TomlTable)
# Limit (bytes): A job's plan.
# Limit: Branches in a plan.
MAX_BYTES, MAX_BRANCHES = 1_000_000, 5000

# Each key, and what other tools call it.
_OTHER_WORDS = {
    "needs": "after depends depends_on depends-on dependencies deps requires",
    "inputs": "reads sources",
    "each": "for_each for-each foreach items batch",
    "criteria": "acceptance",
    "person": "human manual",
    "owner": "agent assignee skill tool",
    "goal": "title name description task",
    "outputs": "files artifacts deliverables",
    "scope": "paths",
    "checks": "tests verify validation",
    "approver": "reviewer approval",
    "due": "deadline",
    "why": "reason",
    "command": "run cmd",
}


def read_plan(path: Path, root: Path) -> Plan:
    data, faults = read_toml(path.name, _bytes(path), "plan-invalid")
    data = _known_keys(Plan, data, (), faults)
    tables = data.get("branch")
    if not isinstance(tables, dict) or not tables:
        fix = "Give each part of the job a table [branch.NAME], in single brackets, with owner, goal and outputs"
        faults.add(("branch",), "names no branch", fix)
        tables = {}
    if len(tables) > MAX_BRANCHES:
        raise refusal("too-large", f"has over {MAX_BRANCHES:,} branches", "Split the job", path.name)
    plan = _table(Plan, data | {"branch": {}}, (), faults)
    for name, table in tables.items():
        if isinstance(table, dict):
            plan.branch[name] = _table(Branch, table, ("branch", name), faults)
        else:
            faults.add(("branch", name), "is not a branch's table", "Begin each branch with [branch.NAME]")
    find_faults(plan, root, faults)
    faults.refuse_any()
    return known_secrets(root).mask_fields(plan)


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        fix = "Name the plan's TOML file"
        raise refusal("plan-invalid", f"cannot be read: {error.strerror}", fix, path.name) from None
    if len(data) > MAX_BYTES:
        raise refusal("too-large", "is over 1 MB", "Move long texts into briefs, or split the job", path.name)
    return data


def _table(model: type[T], data: dict[str, Any], place: Place, faults: Faults) -> T:
    data = _known_keys(model, data, place, faults)
    if isinstance(data.get("checks"), dict):
        data["checks"] = [data["checks"]]
    if isinstance(data.get("checks"), list):
        data["checks"] = [_check(each, (*place, "checks"), faults) for each in data["checks"]]
    try:
        return model.model_validate(data)
    except ValidationError as error:
        for details in error.errors():
            _report(details, place, faults)
            _set_aside(data, str(details["loc"][0]))
    return model.model_validate(data)


def _check(typed: Any, place: Place, faults: Faults) -> Any:
    if isinstance(typed, dict):
        return _table(PlannedCheck, typed, place, faults)
    return typed


def _report(details: ErrorDetails, place: Place, faults: Faults) -> None:
    key = str(details["loc"][0])
    if details["type"] == "missing":
        where = "" if place else " above the first table"
        faults.add(place, f"has no {key}", f'Add {key} = "…"{where}')
    elif key == "due":
        faults.add((*place, key), details["msg"], 'Write a duration in quotes, as in "30m"')
    else:
        faults.add((*place, key), details["msg"], HOW_TO_WRITE.get(details["type"], "Keep within that limit"))


def _set_aside(data: dict[str, Any], key: str) -> None:
    """A value that others depend on gets a stand-in, so that its absence is no second fault."""
    data.pop(key, None)
    if key in ("goal", "owner", "command"):
        data[key] = UNREADABLE
    elif key in ("outputs", "scope"):
        data[key] = [UNREADABLE]


def _key_meant(typed: str, fields: Collection[str]) -> str:
    for key in fields:
        if typed.lower() in _OTHER_WORDS.get(key, "").split():
            return key
    return likely(typed, fields)


def _known_keys(model: type[TomlTable], data: dict[str, Any], place: Place, faults: Faults) -> dict[str, Any]:
    """The table less its unknown keys. A misspelt key stands in for the one meant, so that it is no second fault."""
    fields = model.model_fields
    known = {key: value for key, value in data.items() if key in fields}
    for key in data:
        if key in fields:
            continue
        meant = _key_meant(key, fields)
        if model is Branch and key in Plan.model_fields:
            fix = "It belongs to the whole job: move it above the first table"
        elif model is Branch and isinstance(data[key], dict) and not meant:
            fix = f'Put a name that has a dot in quotes, as in [branch."{place[-1]}.{key}"]'
        elif meant:
            fix = f"Did you mean {meant}?"
            known.setdefault(meant, data[key])
        else:
            fix = f"Remove it; the keys here are {', '.join(fields)}"
        faults.add((*place, key), "unknown key", fix)
    return known
