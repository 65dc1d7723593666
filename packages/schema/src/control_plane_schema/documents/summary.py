"""What the hooks may know about an open task or job. They read it as plain JSON, in `launcher/`."""

from control_plane_schema.documents.base import Document


class WorkerSummary(Document):
    """`open` says that the thread has yet to hand in what it took."""

    name: str
    writes: bool = False
    scope: list[str] = []
    open: bool = False


class HookSummary(Document):
    """`exempt` may be patched though it lies outside the scope. `workers` go by thread.

    `git_branch` is the one that the work is bound to, if any.
    """

    sessions: list[str] = []
    leads: list[str] = []
    scope: list[str] = []
    forbid: list[str] = []
    exempt: list[str] = []
    workers: dict[str, WorkerSummary] = {}
    paused: bool = False
    git_branch: str = ""

    def add_holder(self, thread: str, name: str, writable: list[str]) -> None:
        """A thread that holds several pieces of work may write wherever any of them may."""
        earlier = self.workers[thread].scope if thread in self.workers else []
        scope = earlier + writable
        self.workers[thread] = WorkerSummary(name=name, writes=bool(scope), scope=scope, open=True)
