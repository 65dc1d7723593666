"""Where each branch stands, by the content of its files. No I/O.

- A delivered branch is stale when its terms ask for more, its own files differ from the delivered ones, a need has
  delivered other bytes since it was taken, or a need is no longer delivered.
- Where scopes overlap, the later branch answers for the shared files once it is taken, or at once if it was planned
  after the earlier one's delivery.
"""

from functools import cached_property
from typing import Literal

from agentic_runner.facts import Facts
from agentic_runner.graph import Graph
from agentic_runner.job import Job
from agentic_runner.plan import CODING
from agentic_runner.progress import Progress, Ticket
from agentic_runner.terms import asks
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.text import seconds_in, some

Standing = Literal["waiting", "ready", "running", "overdue", "paused", "blocked", "cancelled", "delivered", "stale"]


class Board:
    def __init__(self, job: Job, graph: Graph, facts: Facts) -> None:
        self.job, self.graph, self.facts = job, graph, facts
        self.changes = graph.by_owner(facts.changes)
        self.why_stale: dict[str, str] = {}
        self.standings: dict[str, Standing] = dict.fromkeys(graph.branches, "waiting")
        for name in graph.ordered:
            self.standings[name] = self._standing(name, job.progress[name])

    def having(self, *standings: Standing) -> list[str]:
        return [name for name, standing in self.standings.items() if standing in standings]

    def in_state(self, state: str) -> list[str]:
        return [name for name in self.standings if self.job.progress[name].state == state]

    def paused(self) -> list[str]:
        return [name for name in self.standings if self.job.progress[name].paused]

    def awaited(self, name: str) -> list[str]:
        return [need for need in self.graph.branches[name].needs if self.standings[need] != "delivered"]

    def may_start(self, name: str) -> bool:
        return not self.job.progress[name].paused and not self.awaited(name)

    def is_superseded(self, name: str, ticket: Ticket) -> bool:
        edited = self.graph.branches[name].brief in self.facts.edited_briefs
        # An owner at work must learn that files are no longer its own.
        is_running, scope = self.job.progress[name].state == "running", self.graph.scope(name)
        narrowed = is_running and not all(map(scope.covers, ticket.scope))
        return edited or narrowed or not set(asks(self.job, name)) <= set(ticket.asks)

    def changed_inputs(self, name: str, ticket: Ticket) -> list[str]:
        """Paths, or the name of a need that it did not have then."""
        changed = []
        for need in self.graph.branches[name].needs:
            deliveries = self.job.progress[need].deliveries
            if need not in ticket.inputs:
                changed.append(need)
            elif ticket.inputs[need] != len(deliveries):
                then, now = deliveries[ticket.inputs[need] - 1].files, deliveries[-1].files
                changed += [
                    path
                    for path in sorted(then | now)
                    if then.get(path, start := self.facts.entry_at_start(path)) != now.get(path, start)
                    and not self.graph.scope(name).covers(path)
                ]
        return changed

    def files(self, name: str) -> list[str]:
        """What the job changed in its scope, and its outputs whether changed or not."""
        outputs = (path for entry in self.graph.branches[name].outputs for path in self.facts.outputs[entry])
        return sorted({*self.changes[name], *filter(self.graph.scope(name).covers, outputs)})

    def content(self, name: str) -> str:
        """What an approval is tied to. It includes what a later branch has made of the files."""
        return digest_of({path: self.facts.entry(path) for path in self.files(name)})

    def missing_outputs(self, name: str) -> list[str]:
        outputs = self.graph.branches[name].outputs
        return [entry for entry in outputs if not self.facts.outputs[entry] and not self._was_removed(name, entry)]

    def takers(self, name: str, path: str) -> list[str]:
        """The later branches that answer for this path of `name`'s."""
        first = self.job.progress[name].deliveries[:1]
        return [
            later
            for later in self.graph.owners(path)
            if self.graph.precedes(name, later)
            and (each := self.job.progress[later]).state != "cancelled"
            and (each.makers or (first and each.planned > first[0].record))
        ]

    def unanswered(self, name: str) -> dict[str, str]:
        """Each file that a delivery would now answer for, with its entry when someone last did."""
        found = {}
        for path in sorted({*self.changes[name], *self._accepted_by_owner[name]}):
            was = self._last_accepted(path)
            if was != self.facts.entry(path) and not self._is_being_written(name, path):
                found[path] = was
        return found

    def _standing(self, name: str, progress: Progress) -> Standing:
        if progress.state in ("blocked", "cancelled"):
            return progress.state
        if progress.ticket and (why := self._why_stale(name, progress, progress.ticket)):
            self.why_stale[name] = why
        if progress.state == "delivered":
            return "stale" if name in self.why_stale else "delivered"
        if progress.paused:
            return "paused"
        if progress.state == "open":
            return "waiting" if self.awaited(name) else "ready"
        if name in self.why_stale:
            return "stale"
        due = self.graph.branches[name].due
        return "overdue" if due and self.facts.now - progress.taken > seconds_in(due) else "running"

    def _why_stale(self, name: str, progress: Progress, ticket: Ticket) -> str:
        if self.is_superseded(name, ticket):
            return "its terms changed"
        if progress.state == "delivered" and (moved := self._moved(name, progress.deliveries[-1].files)):
            return f"{some(moved, 3)} changed after delivery"
        if awaited := self.awaited(name):
            return f"needs {awaited[0]}, which is {self.standings[awaited[0]]}"
        if inputs := self.changed_inputs(name, ticket):
            return f"its input {some(inputs, 3)} changed"
        return ""

    def _moved(self, name: str, delivered: dict[str, str]) -> list[str]:
        return [
            path
            for path in sorted({*delivered, *self.changes[name]})
            if delivered.get(path) != self.facts.entry(path)
            and name in self.graph.owners(path)
            and not self.takers(name, path)
        ]

    def _last_accepted(self, path: str) -> str:
        by, entry = self.job.accepted.get(path, ("", ""))
        if by in self.graph.owners(path) and self.job.progress[by].state != "cancelled":
            # A branch that has become a coding one must bring a receipt for all of its work.
            unproven = self.graph.branches[by].owner == CODING and not self.job.progress[by].deliveries[-1].proof
            if not unproven:
                return entry
        return self.facts.entry_at_start(path)

    def _is_being_written(self, name: str, path: str) -> bool:
        return any(self.job.progress[later].state == "running" for later in self.takers(name, path))

    def _was_removed(self, name: str, entry: str) -> bool:
        """By a later branch, whose right that is."""
        return any(self.job.progress[later].makers for later in self.takers(name, entry))

    @cached_property
    def _accepted_by_owner(self) -> dict[str, list[str]]:
        return self.graph.by_owner(self.job.accepted)
