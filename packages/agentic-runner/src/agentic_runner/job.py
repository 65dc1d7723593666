"""The state of a job, as folded from its journal. Each `on_x` method documents the record of kind `x`."""

from typing import Any, Literal

from agentic_runner.plan import Plan
from agentic_runner.progress import Approval, Delivery, Progress, Ticket
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.receipt import Outcome
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal import Ledger, Record


class Frozen(Document):
    digest: str
    wording: str


class Job(Ledger):
    plan: Plan = Plan.model_construct(branch={})
    plan_file: Source = Source.model_construct(path="", digest="")
    papers: list[str] = []  # Every file that has been its plan or a frozen brief.
    briefs: dict[str, Frozen] = {}
    watched: list[str] = []  # Every output that any version of the plan named.
    epoch: int = 0
    progress: dict[str, Progress] = {}  # Also of branches that the plan has dropped.
    accepted: dict[str, tuple[str, str]] = {}  # Path → the branch that last answered for it, and its entry then.
    theirs: list[str] = []
    leads: list[str] = []
    workers: dict[str, str] = {}  # Thread → what it took last.
    checkpoint: str = ""
    checkpoint_note: str = ""
    standings: dict[str, str] = {}  # At that checkpoint.
    leftovers: dict[str, str] = {}  # Path → its entry before an unfinished job touched it.
    reason: str = ""
    final: str = ""
    closing: str = ""
    receipt: str = ""  # The digest of its bytes.

    @property
    def is_open(self) -> bool:
        return self.baseline is not None and self.outcome == "open"

    def is_worker(self, actor: Actor) -> bool:
        # A root thread that takes a branch because it cannot spawn is still the lead.
        return actor.id in self.workers and actor.id not in self.leads and actor.depth != 0

    def exempt(self) -> list[str]:
        """A former plan or brief is measured again once the plan names it."""
        named = {*self.watched, *(entry for branch in self.plan.branch.values() for entry in branch.scope)}
        return [path for path in self.papers if path in self.briefs or path not in named]

    def summary(self) -> dict[str, Any] | None:
        if not self.is_open:
            return None
        workers: dict[str, Any] = {}
        for name, branch in self.plan.branch.items():
            if (each := self.progress[name]).state == "running" and each.holder and not each.paused:
                claim = workers.setdefault(each.holder.id, {"name": name, "writes": True, "scope": [], "open": True})
                claim["scope"] += branch.writes
        return {
            "sessions": self.sessions,
            "leads": self.leads,
            "scope": sorted({entry for branch in self.plan.branch.values() for entry in branch.writes}),
            "forbid": [],
            "exempt": self.exempt() + self.theirs,
            "workers": workers,
            "paused": all(self.progress[name].paused for name in self.plan.branch),
        }

    def on_open(self, record: Record, leftovers: dict[str, str], **plan: Any) -> None:
        self.opened, self.leftovers = record.at, leftovers
        self.on_amend(record, why="", theirs=[], reopened=[], **plan)

    def on_amend(
        self,
        record: Record,
        why: str,
        plan: Any,
        file: Any,
        briefs: dict[str, Any],
        baseline: Any,
        notices: list[str],
        theirs: list[str],
        reopened: list[str],
    ) -> None:
        before, self.plan = self.plan, Plan.model_validate(plan)
        for name, branch in self.plan.branch.items():
            if before.branch.get(name) != branch:
                self.progress.setdefault(name, Progress()).planned = self.records
        for name in before.branch.keys() - self.plan.branch.keys():
            if self.progress[name].state != "delivered":
                self.progress[name].state = "cancelled"
        for each in map(self.progress.__getitem__, reopened):
            each.state, each.note, each.ticket = "open", "", None
        moved, self.baseline = self.baseline, Tree.model_validate(baseline)
        for path in self.baseline.since(moved) if moved else ():
            self.accepted.pop(path, None)
        self.plan_file = Source.model_validate(file)
        self.papers = list(dict.fromkeys([*self.papers, self.plan_file.path, *briefs]))
        self.briefs = {path: Frozen.model_validate(each) for path, each in briefs.items()}
        self.watched = list(dict.fromkeys(self.watched + outputs_of(self.plan)))
        self.epoch += 1
        self.notices += notices
        self.theirs += theirs
        self._lead(record.by)

    def on_brief(self, record: Record, path: str, frozen: Any) -> None:
        """A brief was edited before any work rested on it."""
        self.briefs[path] = Frozen.model_validate(frozen)
        self.notices.append(f"{path} was edited after the plan was read, before its branch was taken")

    def on_take(self, record: Record, name: str, ticket: Any) -> None:
        each = self.progress[name]
        if each.state != "running" or not each.holder or each.holder.id != record.by.id:
            each.taken = record.at
        each.state, each.note, each.holder, each.ticket = "running", "", record.by, Ticket.model_validate(ticket)
        if record.by not in each.makers:
            each.makers.append(record.by)
        if record.by.id:
            self.workers[record.by.id] = name

    def on_deliver(self, record: Record, name: str, by_products: dict[str, str], **delivery: Any) -> None:
        each = self.progress[name]
        made = Delivery.model_validate(delivery | {"record": self.records, "by": each.holder})
        each.state, each.note = "delivered", ""
        each.deliveries.append(made)
        self.accepted |= {path: (name, made.files[path]) for path in made.changed}
        self.by_products |= by_products

    def on_stop(self, record: Record, name: str, state: Literal["blocked", "cancelled"], note: str) -> None:
        self.progress[name].state, self.progress[name].note = state, note

    def on_approve(self, record: Record, branch: str, **approval: Any) -> None:
        self.progress[branch].approval = Approval.model_validate(approval)

    def on_checkpoint(self, record: Record, why: str, tree: str, standings: dict[str, str], paused: list[str]) -> None:
        self.checkpoint, self.checkpoint_note, self.standings = tree, why, standings
        for each in map(self.progress.__getitem__, paused):
            if not each.paused or not self.is_worker(record.by):
                each.paused, each.pause, each.paused_by = each.paused or record.at, why, record.by.id

    def on_resume(self, record: Record, names: list[str]) -> None:
        for each in map(self.progress.__getitem__, names):
            each.taken += record.at - each.paused  # A pause is not the owner's delay.
            each.paused, each.pause = 0, ""
        if not record.by.depth:
            self._lead(record.by)

    def on_close(
        self,
        record: Record,
        outcome: Outcome,
        reason: str,
        tree: str,
        summary: str,
        leftovers: dict[str, str],
        receipt: str,
    ) -> None:
        self.receipt = receipt
        self.outcome, self.reason, self.final, self.closing, self.leftovers = outcome, reason, tree, summary, leftovers

    def _lead(self, actor: Actor) -> None:
        if actor.id and actor.id not in self.leads and not self.is_worker(actor):
            self.leads.append(actor.id)


def outputs_of(plan: Plan) -> list[str]:
    return [entry for branch in plan.branch.values() for entry in branch.outputs]
