"""Where each branch stands.

- A need is met once it is delivered, fresh, reviewed and approved.
- A branch is stale when its terms ask for more, its own files differ from the delivered ones, a need is no longer met,
  or what it reads has changed since it was taken.
- An action may be irreversible. It is ready only when all that leads up to it is met, and checked on the present tree,
  and nothing is wrong with that tree. Its order is withdrawn as soon as something that leads up to it is no longer met.
"""

from functools import cached_property
from typing import Literal, NamedTuple

from agentic_runner.job.basis import changed_inputs, is_superseded
from agentic_runner.job.facts import Facts
from agentic_runner.job.holdings import Holdings
from agentic_runner.job.progress import Progress, State
from agentic_runner.job.rules.changes import tree_gaps
from agentic_runner.job.rules.checks import CheckGap, checks
from agentic_runner.job.signoff import Pending, pending
from agentic_runner.job.state import Job
from agentic_runner.job.terms import checks_of, commands_of, job_checks, world_commands
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.text import seconds_in

Standing = Literal[
    "waiting",  # Something that it needs is not met.
    "ready",  # It can be taken.
    "running",  # It is taken.
    "overdue",  # It is taken, and past its `due`. Silence never cancels a branch.
    "paused",  # It is held until `resume`.
    "blocked",  # Its owner stopped. This stops `converge`.
    "cancelled",  # It was retired. This stops `converge` until the plan is amended.
    "delivered",  # It was accepted, and is still fresh. It may yet await its review or its approval.
    "rejected",  # Its reviewer or its approver sent it back.
    "stale",  # Its files, inputs or terms have changed, or a need is no longer met.
]


class Staleness(NamedTuple):
    """What changed under a branch. `subjects` are paths, or the names of needs."""

    cause: Literal["terms", "files", "needs", "inputs"]
    subjects: list[str]


class Board:
    """The judgement of one state on one set of facts. After a new record, make a new one."""

    def __init__(self, job: Job, facts: Facts) -> None:
        self.job, self.facts = job, facts
        self.holdings = Holdings(job, facts)
        self.graph = self.holdings.graph
        self.stale: dict[str, Staleness] = {}
        self.pending: dict[str, Pending] = {}  # What each delivered branch still lacks.
        self.standings: dict[str, Standing] = dict.fromkeys(self.graph.branches, "waiting")
        # An action also waits for hotfixes, which the order of needs may put after it.
        for name in sorted(self.graph.ordered, key=self._is_action_to_come):
            self.standings[name] = self._standing(name, job.progress[name])
            if self.standings[name] == "delivered":
                lacking = pending(self.holdings, name)
                if lacking:
                    self.pending[name] = lacking
        for name in self.having("ready"):
            if not self.may_start(name):
                self.standings[name] = "waiting"

    def having(self, *standings: Standing) -> list[str]:
        return [name for name, standing in self.standings.items() if standing in standings]

    def in_state(self, state: State) -> list[str]:
        return [name for name in self.standings if self.job.progress[name].state == state]

    def paused(self) -> list[str]:
        return [name for name in self.standings if self.job.progress[name].pause]

    def awaited(self, name: str) -> list[str]:
        """Its needs that are not met. An action that is still to come awaits all that leads up to it."""
        needs = [need for need in self.graph.branches[name].needs if not self._is_met(need, name)]
        if not needs and self._is_action_to_come(name):
            return self.unmet(name)
        return needs

    def may_go_on(self, name: str) -> bool:
        return not self.job.progress[name].pause and not self.awaited(name)

    def may_start(self, name: str) -> bool:
        if self.job.progress[name].pause or self.unmet(name):
            return False
        return not self.tree_gaps_before(name) and self.check_before(name) is None

    def workable(self) -> list[str]:
        """The running branches whose owners can go on: as they are or, if stale, after taking them again."""
        names = filter(self.may_go_on, self.in_state("running"))
        return [name for name in names if name not in self.stale or self.may_start(name)]

    def is_withdrawn(self, name: str) -> bool:
        """Whether it is an action whose owner holds an order that must no longer be carried out."""
        return name in self.stale and self._is_action_to_come(name)

    def is_action_done(self, name: str) -> bool:
        return self.graph.branches[name].is_action and self.job.progress[name].is_handed_in

    @cached_property
    def tree_gaps(self) -> list[GapDetails]:
        return tree_gaps(self.holdings)

    def tree_gaps_before(self, name: str) -> list[GapDetails]:
        """The gaps in the tree that keep it from being taken."""
        if self.graph.branches[name].is_action:
            return self.tree_gaps
        return []

    def unmet(self, name: str) -> list[str]:
        """The branches that keep it from being taken."""
        if self.graph.branches[name].is_action:
            prerequisites = self.graph.prerequisites(name)
            return [each for each in prerequisites if self.standings[each] != "delivered" or each in self.pending]
        unsigned = [need for need in self.graph.branches[name].needs if need in self.pending]
        return self.awaited(name) or [need for need in unsigned if name not in self.holdings.rewriters(need)]

    def checks_before(self, name: str) -> list[Check]:
        """What must have passed on the present tree before an action: with the job's own, if no file is yet to come."""
        if not self.graph.branches[name].is_action:
            return []
        prerequisites = self.graph.prerequisites(name)
        wanted = commands_of(checks_of(self.job, prerequisites, []))
        if self.job.plan.checks and self.follows_all_files(name):
            wanted |= commands_of(self.job.plan.checks) - world_commands(self.job.plan)
        return [check for check in self._job_checks if check.command in wanted]

    def check_before(self, name: str) -> CheckGap | None:
        """The first check that must pass before this action, and has not."""
        listed = self.checks_before(name)
        if not listed:
            return None
        return next(checks(self.job, listed, self.facts.runs), None)

    def follows_all_files(self, name: str) -> bool:
        makers = {other for other, branch in self.graph.branches.items() if not branch.is_action}
        return makers.issubset(self.graph.prerequisites(name))

    @cached_property
    def _job_checks(self) -> list[Check]:
        return job_checks(self.job)

    def _is_action_to_come(self, name: str) -> bool:
        return self.graph.branches[name].is_action and self.job.progress[name].state != "delivered"

    def _is_met(self, need: str, name: str) -> bool:
        if self.standings[need] != "delivered":
            return False
        if need not in self.pending:
            return True
        if not self.job.progress[name].makers or pending(self.holdings, need, as_delivered=True):
            return False
        # Rewriting a need's files ends the verdicts on them. That must not stop the very branch that does it.
        return any(name == later or self.graph.precedes(name, later) for later in self.holdings.rewriters(need))

    def _standing(self, name: str, progress: Progress) -> Standing:
        if progress.state in ("blocked", "cancelled", "rejected"):
            return progress.state
        staleness = self._staleness(name, progress)
        if staleness:
            self.stale[name] = staleness
        if progress.pause and progress.state != "delivered":
            return "paused"
        if progress.state == "open":
            return "waiting" if self.awaited(name) else "ready"
        if staleness:
            return "stale"
        if progress.state == "running" and self._is_overdue(name, progress):
            return "overdue"
        return progress.state

    def _staleness(self, name: str, progress: Progress) -> Staleness | None:
        if progress.ticket is None:
            return None
        if is_superseded(self.holdings, name, progress.ticket):
            return Staleness("terms", [])
        if progress.state == "delivered":
            moved = self.holdings.moved(name)
            if moved:
                return Staleness("files", moved)
        if self.awaited(name):
            return Staleness("needs", self.awaited(name))
        inputs = changed_inputs(self.holdings, name, progress.ticket)
        if inputs:
            return Staleness("inputs", inputs)
        return None

    def _is_overdue(self, name: str, progress: Progress) -> bool:
        due = self.graph.branches[name].due
        return bool(due) and self.facts.now - progress.taken > seconds_in(due)
