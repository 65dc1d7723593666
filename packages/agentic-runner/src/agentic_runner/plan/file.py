"""Reads a plan as people type it. A faulty part is reported and set aside, so that one reading finds every fault."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from pydantic import ValidationError
from pydantic_core import ErrorDetails
from tomlkit.exceptions import ParseError, TOMLKitError

from agentic_runner.plan.faults import Faults, Place, likely
from agentic_runner.plan.form import Branch, Plan, PlannedCheck, TomlTable
from agentic_runner.plan.rules import UNREADABLE, examine
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import clip

T = TypeVar("T", bound=TomlTable)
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
_FORMS = {
    "string_type": 'Write one text in quotes, as in "text"',
    "list_type": 'Write a list, as in ["one", "two"]',
    "bool_type": "Write true or false, without quotes",
    "int_type": "Write a whole number, without quotes",
    "model_type": 'Write a command in quotes, or { command = "…" }',
}


def read_plan(path: Path, root: Path) -> Plan:
    text = _text(path)
    faults = Faults(path.name, text)
    data = _known_keys(Plan, _parse(text, path.name), (), faults)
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
    examine(plan, root, faults)
    faults.refuse_any()
    return plan


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _invalid(path.name, f"cannot be read: {error.strerror}", "Name the plan's TOML file") from None
    if len(data) > MAX_BYTES:
        raise refusal("too-large", "is over 1 MB", "Move long texts into briefs, or split the job", path.name)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _invalid(f"{path.name}:{line}", "is not UTF-8", "Save it as UTF-8") from None
    if "\0" in text:
        raise _invalid(path.name, "is UTF-16 or binary, not UTF-8 text", "Save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _parse(text: str, name: str) -> dict[str, Any]:
    try:
        return tomlkit.parse(text).unwrap()
    except ParseError as error:
        line = "".join(text.split("\n")[error.line - 1 : error.line])
        raise _invalid(f"{name}:{error.line}", f"is not TOML: {error}", _syntax_fix(line)) from None
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise _invalid(name, f"is not TOML: {error}", "Give each table and each key once") from None


def _syntax_fix(line: str) -> str:
    if any(mark in line for mark in "\u201c\u201d\u2018\u2019"):
        return "Use straight quotes in place of the curly ones"
    if line.startswith("```"):
        return "Remove the Markdown fence around the plan"
    if "\u00a0" in line:
        return "Use a plain space in place of the no-break space"
    if "\\" in line:
        return "Write paths with /, and put a text that has a backslash in single quotes"
    return 'Write key = "text" or key = ["one", "two"], and give each table and each key once'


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
    return _table(PlannedCheck, typed, place, faults) if isinstance(typed, dict) else typed


def _report(details: ErrorDetails, place: Place, faults: Faults) -> None:
    key = str(details["loc"][0])
    if details["type"] == "missing":
        where = "" if place else " above the first table"
        faults.add(place, f"has no {key}", f'Add {key} = "…"{where}')
    elif key == "due":
        faults.add((*place, key), details["msg"], 'Write a duration in quotes, as in "30m"')
    else:
        faults.add((*place, key), details["msg"], _FORMS.get(details["type"], "Keep within that limit"))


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
    """A misspelt key stands in for the one that was meant, so that it causes no second fault."""
    fields = model.model_fields
    known = {key: value for key, value in data.items() if key in fields}
    for key in [key for key in data if key not in fields]:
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


def _invalid(subject: str, message: str, fix: str) -> Refusal:
    return refusal("plan-invalid", clip(message, 300), fix, subject)
