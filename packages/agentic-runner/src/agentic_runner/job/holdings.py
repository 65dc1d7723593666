"""Which files each branch holds.

Where scopes overlap, the later branch answers for the shared files once it is taken, or at once if it was planned after
the earlier one's delivery.
"""

from agentic_runner.job.facts import Facts, entry_in
from agentic_runner.job.ownership import Ownership, Whose
from agentic_runner.job.state import Accepted, Job
from agentic_runner.plan.form import CODING
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.base import digest_of


class Holdings:
    def __init__(self, job: Job, facts: Facts) -> None:
        self.job, self.facts = job, facts
        self.graph = Graph(job.plan.branch)
        self.ownership = Ownership(job, self.graph, facts)
        self.differing = facts.tree.since(job.start)
        self.changes = {path: change for path, change in self.differing.items() if self.ownership.is_the_jobs(path)}
        self.changed_in = self.graph.by_owner(self.changes)

    def entry(self, path: str) -> str:
        return entry_in(self.facts.tree, path)

    def differing_as(self, whose: Whose) -> list[str]:
        """The paths that differ from the job's start, and have that explanation."""
        return [path for path in self.differing if self.ownership.of(path) is whose]

    def found(self, named: str) -> list[str]:
        """The files of an output or an input. The plan, a brief or a report may lie among them without being one."""
        others = (Whose.PAPER, Whose.BY_PRODUCT)
        return [path for path in self.facts.tree.found[named] if self.ownership.of(path) not in others]

    def files(self, name: str) -> list[str]:
        """What the job changed in its scope, and its outputs whether changed or not."""
        files = set(self.changed_in[name])
        for output in self.graph.branches[name].output_patterns:
            files.update(filter(self.graph.scope(name).covers, self.found(output)))
        return sorted(files)

    def files_read(self, name: str) -> list[str]:
        """Its inputs, and the files of its needs."""
        branch = self.graph.branches[name]
        paths = []
        for entry in branch.inputs:
            paths += self.found(entry)
        for need in branch.needs:
            paths += self.files(need)
        return paths

    def content(self, name: str) -> str:
        """What a verdict is tied to: its files, with what a later branch has made of them; or an action's delivery."""
        progress = self.job.progress[name]
        if self.graph.branches[name].is_action:
            return digest_of(progress.ticket and progress.ticket.record)
        return digest_of({path: self.entry(path) for path in self.files(name)})

    def takers(self, name: str, path: str) -> list[str]:
        """The later branches that answer for this path of `name`'s."""
        return [later for later in self.graph.owners(path) if self._takes_over(later, name)]

    def rewriters(self, name: str) -> set[str]:
        """The later branches that have begun, and answer for one of its files."""
        takers = set()
        for path in self.files(name):
            takers.update(self.takers(name, path))
        return {later for later in takers if self.job.progress[later].makers}

    def moved(self, name: str) -> list[str]:
        """Its own files that differ from those that it delivered last."""
        delivered = self.job.progress[name].delivered_files
        moved = []
        for path in sorted({*delivered, *self.changed_in[name]}):
            differs = delivered.get(path) != self.entry(path)
            if differs and name in self.graph.owners(path) and not self.takers(name, path):
                moved.append(path)
        return moved

    def unanswered(self, name: str) -> dict[str, str]:
        """Each file that a delivery would now answer for, with its entry when someone last did."""
        accepted = filter(self.graph.scope(name).covers, self.job.accepted)
        found = {}
        for path in sorted({*self.changed_in[name], *accepted}):
            last = self.last_accepted(path)
            was = last.entry if last else entry_in(self.job.start, path)
            if was != self.entry(path) and not self.is_being_written(name, path):
                found[path] = was
        return found

    def touched(self, name: str) -> set[str]:
        """The files that this branch has changed. Its earlier work counts while it is there; its loss is no work."""
        earlier = set()
        for delivery in self.job.progress[name].deliveries:
            earlier.update(delivery.changed)
        undone = earlier.difference(self.changed_in[name])
        return earlier.union(self.unanswered(name)) - undone

    def last_accepted(self, path: str) -> Accepted | None:
        """The latest delivery that answered for the path, if that still counts."""
        accepted = self.job.accepted.get(path)
        if accepted is None or accepted.branch not in self.graph.owners(path):
            return None
        progress = self.job.progress[accepted.branch]
        # A branch that has become a coding one must bring a receipt for all of its work.
        lacks_receipt = self.graph.branches[accepted.branch].owner == CODING and not progress.task
        if progress.state == "cancelled" or lacks_receipt:
            return None
        return accepted

    def is_being_written(self, name: str, path: str) -> bool:
        return any(self.job.progress[later].state == "running" for later in self.takers(name, path))

    def may_have_been_removed(self, name: str, path: str) -> bool:
        """Whether a later branch has taken the path over, and so may delete it."""
        return any(self.job.progress[later].makers for later in self.takers(name, path))

    def _takes_over(self, later: str, earlier: str) -> bool:
        progress = self.job.progress[later]
        if not self.graph.precedes(earlier, later) or progress.state == "cancelled":
            return False
        return bool(progress.makers) or self.is_planned_after(later, earlier)

    def is_planned_after(self, later: str, earlier: str) -> bool:
        """Whether it was planned after the earlier branch's first delivery, as a hotfix is."""
        deliveries = self.job.progress[earlier].deliveries
        return bool(deliveries) and self.job.progress[later].planned > deliveries[0].record
