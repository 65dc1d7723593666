"""Who made a record, and what their host lets them spawn."""

from control_plane_schema.documents.base import NO_TEXTS, Document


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
    inherits: list[str] = NO_TEXTS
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

    def is_elsewhere(self, worker: Actor) -> bool:
        """A worker of another session holds no thread here, and waiting here never sees it end."""
        return bool(self.session and worker.depth is not None and worker.session != self.session)
