"""Finds out who is calling, from Codex's variables and its record of the thread. Unreadable means unknown."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from control_plane_schema.console import rollouts
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.actor import Actor, Host


def identify(label: str = "") -> Actor:
    thread = os.environ.get("CODEX_THREAD_ID", "")
    if not thread:
        return Actor(id=label, named=bool(label))
    actor = Actor(id=thread, label=label, session=os.environ.get("CODEX_SESSION_ID", ""))
    if facts := _first_record(thread):
        spawn = _field(facts, "source", "subagent", "thread_spawn")
        actor.parent = str(facts.get("parent_thread_id") or _field(spawn, "parent_thread_id") or "")
        depth = _field(spawn, "depth")
        actor.depth = depth if isinstance(depth, int) else int(bool(actor.parent))
        actor.address = str(_field(spawn, "agent_path") or "")
        actor.session = actor.session or str(facts.get("session_id", ""))
    while (origin := facts.get("forked_from_id")) and origin not in actor.inherits:
        actor.inherits.append(str(origin))
        facts = _first_record(str(origin))
    actor.session = actor.session or thread
    return actor


def host_of_caller(project: Path | None) -> Host:
    """`project` is the folder whose own settings Codex loads, if any."""
    thread = os.environ.get("CODEX_THREAD_ID", "")
    record, session = rollouts.files_of(thread), str(_first_record(thread).get("session_id", ""))
    runtime = next(_said(record, b'"multi_agent_version"', rb'"multi_agent_version": ?"(\w+)"'), "")
    if runtime == "v1":
        settings = _agent_settings(codex_home()) | (_agent_settings(project / ".codex") if project else {})
        children = settings.get("max_threads", 6)
        return Host(runtime="v1", session=session, children=children, max_depth=settings.get("max_depth", 1))
    if runtime == "disabled":
        return Host(session=session, children=0)
    told = _said(record, b" available concurrency slots", rb'"role": ?"developer".*There are (\d+) available')
    return Host(runtime="v2" if runtime else "", session=session, children=int(next(told, 4)) - 1)  # Less the root.


def closed_children(thread: str) -> set[str]:
    """The V1 children that this thread has closed. Older versions do not record it."""
    return set(_said(rollouts.files_of(thread), b'"tool":"close_agent"', rb'"receiver_thread_ids":\["([\w-]+)'))


def _said(files: list[Path], mark: bytes, pattern: bytes) -> Iterator[str]:
    """The pattern's group in each line that has the mark, latest first: a resumed thread may have other settings."""
    for line in rollouts.lines_with(files, mark):
        match = re.search(pattern, line)
        if match:
            yield match[1].decode()


def _first_record(thread: str) -> dict[str, Any]:
    payload = rollouts.first_line(rollouts.files_of(thread)).get("payload")
    return payload if isinstance(payload, dict) else {}


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _agent_settings(folder: Path) -> dict[str, int]:
    import tomllib

    try:
        table = tomllib.loads((folder / "config.toml").read_text("utf-8-sig"))["agents"]
        alias = {"max_concurrent_threads_per_session": "max_threads"}
        return {alias.get(key, key): value for key, value in table.items() if isinstance(value, int)}
    except (OSError, ValueError, KeyError, AttributeError):
        return {}
