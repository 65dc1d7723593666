"""Where each branch stands, by the content of its files.

- A delivered branch is stale when its terms ask for more, its own files differ from the delivered ones, a need has
  delivered other bytes since it was taken, or a need is no longer delivered.
- Where scopes overlap, the later branch answers for the shared files once it is taken, or at once if it was planned
  after the earlier one's delivery.
"""

from typing import Literal, NamedTuple

from agentic_runner.job.facts import Facts, entry_in
from agentic_runner.job.ownership import Ownership, Whose
from agentic_runner.job.progress import Progress, State
from agentic_runner.job.records import Ticket
from agentic_runner.job.state import Job
from agentic_runner.job.terms import asks
from agentic_runner.plan.form import CODING
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.text import seconds_in

Standing = Literal["waiting", "ready", "running", "overdue", "paused", "blocked", "cancelled", "delivered", "stale"]


class Staleness(NamedTuple):
    """What changed under a branch. `subjects` are paths, or the names of needs."""

    cause: Literal["terms", "files", "needs", "inputs"]
    subjects: list[str]


class Board:
    """The judgement of one state on one set of facts. After a new record, make a new one."""

    def __init__(self, job: Job, facts: Facts) -> None:
        self.job, self.facts = job, facts
        self.graph = Graph(job.plan.branch)
        self.ownership = Ownership(job, self.graph, facts.tree, facts.report)
        differing = facts.tree.since(job.start)
        self.changes = {path: change for path, change in differing.items() if self.ownership.is_the_jobs(path)}
        self.changed_in = self.graph.by_owner(self.changes)
        self.stale: dict[str, Staleness] = {}
        self.standings: dict[str, Standing] = dict.fromkeys(self.graph.branches, "waiting")
        for name in self.graph.ordered:
            self.standings[name] = self._standing(name, job.progress[name])

    def having(self, *standings: Standing) -> list[str]:
        return [name for name, standing in self.standings.items() if standing in standings]

    def in_state(self, state: State) -> list[str]:
        return [name for name in self.standings if self.job.progress[name].state == state]

    def paused(self) -> list[str]:
        return [name for name in self.standings if self.job.progress[name].pause]

    def awaited(self, name: str) -> list[str]:
        return [need for need in self.graph.branches[name].needs if self.standings[need] != "delivered"]

    def may_start(self, name: str) -> bool:
        return not self.job.progress[name].pause and not self.awaited(name)

    def entry(self, path: str) -> str:
        return entry_in(self.facts.tree, path)

    def is_superseded(self, name: str, ticket: Ticket) -> bool:
        if self.graph.branches[name].brief in self.facts.edited_briefs:
            return True
        # An owner at work must learn that files are no longer its own.
        if self.job.progress[name].state == "running" and self.graph.scope(name).uncovered(ticket.scope):
            return True
        return not set(asks(self.job, name)) <= set(ticket.asks)

    def changed_inputs(self, name: str, ticket: Ticket) -> list[str]:
        """Paths, or the name of a need that it did not have then."""
        changed = []
        for need in self.graph.branches[name].needs:
            deliveries = self.job.progress[need].deliveries
            if need not in ticket.inputs:
                changed.append(need)
            elif ticket.inputs[need] != len(deliveries):
                seen, latest = deliveries[ticket.inputs[need] - 1], deliveries[-1]
                changed += self.graph.scope(name).uncovered(self._differing(seen.files, latest.files))
        return changed

    def files_of_output(self, output: str) -> list[str]:
        """The plan or a brief may lie in a folder of outputs without being one."""
        return [path for path in self.facts.tree.outputs[output] if self.ownership.of(path) is not Whose.PAPER]

    def files(self, name: str) -> list[str]:
        """What the job changed in its scope, and its outputs whether changed or not."""
        files = set(self.changed_in[name])
        for output in self.graph.branches[name].outputs:
            files.update(filter(self.graph.scope(name).covers, self.files_of_output(output)))
        return sorted(files)

    def content(self, name: str) -> str:
        """What an approval is tied to. It includes what a later branch has made of the files."""
        return digest_of({path: self.entry(path) for path in self.files(name)})

    def missing_outputs(self, name: str) -> list[str]:
        absent = [output for output in self.graph.branches[name].outputs if not self.files_of_output(output)]
        return [output for output in absent if not self._may_have_been_removed(name, output)]

    def takers(self, name: str, path: str) -> list[str]:
        """The later branches that answer for this path of `name`'s."""
        return [later for later in self.graph.owners(path) if self._takes_over(later, name)]

    def unanswered(self, name: str) -> dict[str, str]:
        """Each file that a delivery would now answer for, with its entry when someone last did."""
        accepted = filter(self.graph.scope(name).covers, self.job.accepted)
        found = {}
        for path in sorted({*self.changed_in[name], *accepted}):
            was = self._last_accepted(path)
            if was != self.entry(path) and not self._is_being_written(name, path):
                found[path] = was
        return found

    def _standing(self, name: str, progress: Progress) -> Standing:
        if progress.state in ("blocked", "cancelled"):
            return progress.state
        staleness = self._staleness(name, progress)
        if staleness:
            self.stale[name] = staleness
        if progress.state == "delivered":
            return "stale" if staleness else "delivered"
        if progress.pause:
            return "paused"
        if progress.state == "open":
            return "waiting" if self.awaited(name) else "ready"
        if staleness:
            return "stale"
        return "overdue" if self._is_overdue(name, progress) else "running"

    def _staleness(self, name: str, progress: Progress) -> Staleness | None:
        if progress.ticket is None:
            return None
        if self.is_superseded(name, progress.ticket):
            return Staleness("terms", [])
        moved = self._moved(name, progress.deliveries[-1].files) if progress.state == "delivered" else []
        if moved:
            return Staleness("files", moved)
        if self.awaited(name):
            return Staleness("needs", self.awaited(name))
        inputs = self.changed_inputs(name, progress.ticket)
        return Staleness("inputs", inputs) if inputs else None

    def _is_overdue(self, name: str, progress: Progress) -> bool:
        due = self.graph.branches[name].due
        return bool(due) and self.facts.now - progress.taken > seconds_in(due)

    def _moved(self, name: str, delivered: dict[str, str]) -> list[str]:
        """Its own files that differ from the delivered ones."""
        moved = []
        for path in sorted({*delivered, *self.changed_in[name]}):
            differs = delivered.get(path) != self.entry(path)
            if differs and name in self.graph.owners(path) and not self.takers(name, path):
                moved.append(path)
        return moved

    def _differing(self, first: dict[str, str], second: dict[str, str]) -> list[str]:
        """The paths in which two deliveries differ."""
        differing = []
        for path in sorted(first | second):
            at_start = entry_in(self.job.start, path)
            if first.get(path, at_start) != second.get(path, at_start):
                differing.append(path)
        return differing

    def _takes_over(self, later: str, earlier: str) -> bool:
        progress = self.job.progress[later]
        if not self.graph.precedes(earlier, later) or progress.state == "cancelled":
            return False
        deliveries = self.job.progress[earlier].deliveries
        is_hotfix = bool(deliveries) and progress.planned > deliveries[0].record
        return is_hotfix or bool(progress.makers)

    def _last_accepted(self, path: str) -> str:
        accepted = self.job.accepted.get(path)
        if accepted and accepted.branch in self.graph.owners(path):
            progress = self.job.progress[accepted.branch]
            # A branch that has become a coding one must bring a receipt for all of its work.
            lacks_receipt = self.graph.branches[accepted.branch].owner == CODING and not progress.task
            if progress.state != "cancelled" and not lacks_receipt:
                return accepted.entry
        return entry_in(self.job.start, path)

    def _is_being_written(self, name: str, path: str) -> bool:
        return any(self.job.progress[later].state == "running" for later in self.takers(name, path))

    def _may_have_been_removed(self, name: str, output: str) -> bool:
        """By a later branch, whose right that is."""
        return any(self.job.progress[later].makers for later in self.takers(name, output))
