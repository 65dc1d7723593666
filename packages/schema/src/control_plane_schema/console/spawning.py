"""The words with which a model starts, reaches and replaces a subagent. Nothing is launched here."""

import json
import os
import re
from collections.abc import Iterable

from control_plane_schema.documents.actor import Actor, Host


def in_claude_code() -> bool:
    return "CLAUDECODE" in os.environ and "CODEX_THREAD_ID" not in os.environ


def nickname(name: str) -> str:
    """A new name for whoever takes this work, since V2 refuses one that it has seen."""
    return f"{name[:24]}_{os.urandom(2).hex()}"


def spawn_call(host: Host, name: str, command: str, role: str = "") -> str:
    """The tool call that has a subagent with a fresh history run the command."""
    arguments = {"message": f"Run `{command}` and follow it."}
    if role:
        arguments["agent_type"] = role
    if host.runtime != "v1":
        arguments["task_name"] = re.sub("[^a-z0-9]+", "_", nickname(name).lower())
        arguments["fork_turns"] = "none"
    return f"spawn_agent{json.dumps(arguments, separators=(',', ':'))}"


def calls_that_fit(calls: Iterable[str], room: int) -> list[str]:
    """The first call, and as many more as `room` bytes hold. The rest follow in the next `status`."""
    fitting: list[str] = []
    for call in calls:
        room -= len(call.encode()) + 1
        if fitting and room < 0:
            break
        fitting.append(call)
    return fitting


def reach(host: Host, worker: Actor) -> str:
    """How to talk to that worker again."""
    if worker.named or worker.depth == 0 or not worker.id:
        return str(worker)
    if host.runtime == "v1":  # Closing a child or leaving Codex unloads it; resuming a loaded one does no harm.
        return f"resume_agent, send_input {worker.id}"
    if host.is_elsewhere(worker):
        return f"in `codex resume {worker.session}`"
    return f"followup_task {worker.address or worker.id}" if host.runtime else str(worker)


def if_lost(holder: str, take_over: str) -> str:
    """`holder` is "a worker" or "an owner"."""
    return f"If {holder} is lost, a fresh one runs `{take_over}`"


def if_session_ended(name: str) -> str:
    return f"Ask the user whether the session that holds {name} has ended. If so"
