"""Finds out who is calling, from Codex's variables and its record of the thread. Unreadable means unknown."""

import os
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
    facts = _first_record(thread)
    if facts:
        spawn = _field(facts, "source", "subagent", "thread_spawn")
        actor.parent = str(facts.get("parent_thread_id") or _field(spawn, "parent_thread_id") or "")
        depth = _field(spawn, "depth")
        actor.depth = depth if isinstance(depth, int) else int(bool(actor.parent))
        actor.address = str(_field(spawn, "agent_path") or "")
    actor.session = actor.session or str(facts.get("session_id", "")) or thread
    origin = facts.get("forked_from_id")
    while origin and str(origin) not in actor.inherits:
        actor.inherits.append(str(origin))
        origin = _first_record(str(origin)).get("forked_from_id")
    return actor


def host_of_caller(project: Path | None) -> Host:
    """`project` is the folder whose own settings Codex loads, if any."""
    thread = os.environ.get("CODEX_THREAD_ID", "")
    record, session = rollouts.files_of(thread), str(_first_record(thread).get("session_id", ""))
    runtime = next(rollouts.said(record, b'"multi_agent_version"', rb'"multi_agent_version": ?"(\w+)"'), "")
    if runtime == "v1":
        settings = _agent_settings(codex_home())
        if project:
            settings |= _agent_settings(project / ".codex")
        children = settings.get("max_threads", 6)
        return Host(runtime="v1", session=session, children=children, max_depth=settings.get("max_depth", 1))
    if runtime == "disabled":
        return Host(session=session, children=0)
    told = rollouts.said(record, b" available concurrency slots", rb'"role": ?"developer".*There are (\d+) available')
    slots = int(next(told, 4))  # The root thread has one of them.
    return Host(runtime="v2" if runtime else "", session=session, children=slots - 1)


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
