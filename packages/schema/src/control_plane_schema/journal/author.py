"""Finds out who is calling, from Codex's variables and its record of the thread. Unreadable means unknown."""

import json
import os
import re
from pathlib import Path
from typing import Any

from ..actor import Actor, Host

_READ_AT_MOST = 512 << 10


def caller(label: str = "") -> Actor:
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


def host(root: Path) -> Host:
    start = _rollout(os.environ.get("CODEX_THREAD_ID", ""))
    runtime = re.findall(rb'"multi_agent_version": ?"(\w+)"', start)[-1:]
    if runtime == [b"v1"]:
        settings = _agent_settings(_home()) | _agent_settings(root / ".codex")
        children = settings.get("max_concurrent_threads_per_session", settings.get("max_threads", 6))
        return Host(runtime="v1", children=children, max_depth=settings.get("max_depth", 1))
    if runtime == [b"disabled"]:
        return Host(children=0)
    slots = re.search(rb"There are (\d+) available concurrency slots", start)  # They count the root.
    return Host(runtime="v2" if runtime else "", children=int(slots[1]) - 1 if slots else 3)


def _home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"))


def _rollout(thread: str) -> bytes:
    if not thread:
        return b""
    try:
        for day in sorted(_home().glob("sessions/*/*/*/"), reverse=True):
            for name in os.listdir(day):
                if name.endswith(f"-{thread}.jsonl"):
                    with (day / name).open("rb") as file:
                        return file.read(_READ_AT_MOST)
    except OSError:
        pass
    return b""


def _first_record(thread: str) -> dict[str, Any]:
    try:
        return dict(json.loads(_rollout(thread).partition(b"\n")[0])["payload"])
    except (ValueError, KeyError, TypeError):
        return {}


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _agent_settings(folder: Path) -> dict[str, int]:
    import tomllib

    try:
        table = tomllib.loads((folder / "config.toml").read_text("utf-8-sig"))["agents"]
        return {key: value for key, value in table.items() if isinstance(value, int)}
    except (OSError, ValueError, KeyError, AttributeError):
        return {}
