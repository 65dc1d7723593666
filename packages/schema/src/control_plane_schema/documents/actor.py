"""Who made a record, and what their host lets them spawn."""

import json
import re

from control_plane_schema.documents.base import Document


class Actor(Document):
    """`id` is the Codex thread or, where `named`, only what the caller called itself; "" is unknown.

    `depth` is null where the thread's history could not be read. `inherits` are the threads that it was forked from.
    """

    id: str = ""
    label: str = ""
    named: bool = False
    session: str = ""
    parent: str = ""
    depth: int | None = None
    inherits: list[str] = []
    address: str = ""

    def __str__(self) -> str:
        return self.label or self.id or "unknown"


class Host(Document):
    """The caller's subagent runtime ("v1", "v2", or "" if unknown), and how many children may run at once."""

    runtime: str = ""
    session: str = ""
    children: int = 3
    max_depth: int | None = None

    def can_spawn(self, caller: Actor) -> bool:
        return self.children > 0 and (self.max_depth is None or (caller.depth or 0) < self.max_depth)

    def spawn_call(self, name: str, command: str, role: str = "") -> str:
        """Always with a fresh history. V2 refuses a name that it has seen, so the caller makes `name` unique."""
        arguments = {"message": f"Run `{command}` and follow it."} | ({"agent_type": role} if role else {})
        if self.runtime != "v1":
            arguments |= {"task_name": re.sub("[^a-z0-9]+", "_", name.lower()), "fork_turns": "none"}
        return f"spawn_agent{json.dumps(arguments, separators=(',', ':'))}"

    def is_elsewhere(self, worker: Actor) -> bool:
        """A worker of another session holds no thread here, and waiting here never sees it end."""
        return bool(self.session and worker.depth is not None and worker.session != self.session)

    def reach(self, worker: Actor) -> str:
        """How to talk to that worker again."""
        if worker.named or worker.depth == 0 or not worker.id:
            return str(worker)
        if self.runtime == "v1":  # Closing a child or leaving Codex unloads it; resuming a loaded one does no harm.
            return f"resume_agent, send_input {worker.id}"
        if self.is_elsewhere(worker):
            return f"in `codex resume {worker.session}`"
        return f"followup_task {worker.address or worker.id}" if self.runtime else str(worker)
