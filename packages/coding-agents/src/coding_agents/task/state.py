"""The state of a task, as folded from its journal. Each `on_x` method documents the record of kind `x`."""

from collections.abc import Callable
from typing import Any

from coding_agents.task.parts import Assignment, Claim, Finding, Review, Sources, Waiver
from coding_agents.task.terms import GENERAL_REVIEW, Terms
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.receipt import Outcome
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.journal import Ledger, Record


class Task(Ledger):
    terms: Terms = Terms.model_construct()
    sources: Sources = Sources.model_construct()
    epoch: int = 0
    deepest: int = 0  # How deep a worker's thread may be.
    review_base: Tree | None = None  # Where an audit's diff starts.
    decided: list[str] = []  # Decisions that came by `decide` and not from the brief.
    retired: list[Item] = []  # Ids are never used again.
    theirs: list[str] = []
    neighbours: list[str] = []  # The scopes of the other tasks that were open meanwhile.
    adopted: dict[str, None] = {}  # Paths in which an amendment moved the baseline.
    leads: list[str] = []
    authors: dict[str, None] = {}  # A set that JSON can hold: who led the task or wrote in it.
    workers: dict[str, str] = {}  # Thread → what it took last.
    spoiled: list[str] = []  # Reviewers under whom the task's files moved.
    assignments: dict[str, Assignment] = {}
    claims: dict[str, Claim] = {}
    reviews: list[Review] = []
    findings: list[Finding] = []
    repairs: list[str] = []
    gave_up: str = ""  # Why a repairer stopped, until the next review.
    waivers: list[Waiver] = []
    cause: str = ""
    reason: str = ""
    final: str = ""
    closing: str = ""

    @property
    def is_open(self) -> bool:
        return self.baseline is not None and self.outcome == "open"

    def running(self) -> list[Assignment]:
        return [each for each in self.assignments.values() if each.state == "running"]

    def is_worker(self, actor: Actor) -> bool:
        # A root thread that takes an assignment because it cannot spawn is still the parent.
        return actor.id in self.workers and actor.id not in self.leads and actor.depth != 0

    def is_workers_child(self, actor: Actor) -> bool:
        return (actor.depth or 0) > 1 and actor.parent in self.workers and actor.parent not in self.leads

    def waived(self, code: str) -> set[str]:
        return {subject for waiver in self.waivers if waiver.code == code for subject in waiver.subjects}

    def decided_items(self) -> list[Item]:
        decided = set(self.decided)
        return [item for item in self.terms.decisions if item.id in decided]

    def audited(self, is_ours: Callable[[str], bool]) -> Changes:
        """The branch that an audit with `--base` reviews."""
        changes = self.baseline.since(self.review_base) if self.baseline and self.review_base else {}
        return {path: pair for path, pair in changes.items() if is_ours(path)}

    def rejected_rounds(self) -> int:
        return len({review.seen for review in self.reviews if review.rejects})

    def required_reviews(self) -> list[str]:
        """Work that needed no review needs one once it has been rejected."""
        return self.terms.required_reviews() or ([GENERAL_REVIEW] if self.rejected_rounds() else [])

    def findings_for(self, slot: str) -> list[Finding]:
        """The findings that this review may resolve: a concern's own are that concern's to judge again."""
        required = self.terms.required_reviews()
        open_ones = [each for each in self.findings if not each.resolved_by]
        return [each for each in open_ones if slot in (each.slot, GENERAL_REVIEW) or each.slot not in required]

    def exempt(self) -> list[str]:
        brief = [self.sources.brief.path] if self.sources.brief else []
        return brief + self.reports + self.theirs

    def others(self) -> list[str]:
        return self.neighbours + (self.sources.order.siblings if self.sources.order else [])

    def summary(self) -> dict[str, Any] | None:
        if not self.is_open:
            return None
        scope = sorted(self.terms.writable().entries)
        idle: dict[str, Any] = {"writes": False, "scope": [], "open": False}
        workers = {
            each.holder.id: idle | {"name": each.name}
            for each in self.assignments.values()
            if each.role == "explorer" and each.holder and self.is_worker(each.holder)
        }
        workers |= {
            each.holder.id: idle | {"name": each.slot} for each in self.reviews[-20:] if self.is_worker(each.holder)
        }
        workers |= {
            claim.holder.id: idle | {"name": slot, "open": True}
            for slot, claim in self.claims.items()
            if self.is_worker(claim.holder)
        }
        for each in self.running():
            thread = each.holder.id if each.holder else ""
            writable = workers.get(thread, idle)["scope"] + ((each.scope or scope) if each.writes else [])
            workers[thread] = {"name": each.name, "writes": bool(writable), "scope": writable, "open": True}
        return {
            "sessions": self.sessions,
            "leads": self.leads,
            "scope": scope,
            "forbid": self.terms.forbid,
            "exempt": self.exempt() + self.others(),
            "workers": workers,
        }

    def on_open(self, record: Record, deepest: int, review_base: Any, decided: list[str], **terms: Any) -> None:
        self.opened, self.deepest, self.decided = record.at, deepest, decided
        self.review_base = Tree.model_validate(review_base) if review_base else None
        self.on_amend(record, why="", **terms)

    def on_amend(
        self,
        record: Record,
        why: str,
        terms: Any,
        sources: Any,
        baseline: Any,
        notices: list[str],
        theirs: list[str],
        neighbours: list[str],
    ) -> None:
        before, self.terms = _numbered(self.terms), Terms.model_validate(terms)
        kept = _numbered(self.terms)
        self.retired += [Item(id=id, text=text) for id, text in before.items() if id not in kept]
        moved = Tree.model_validate(baseline)
        self.adopted |= dict.fromkeys(moved.since(self.baseline or moved))
        self.sources, self.baseline = Sources.model_validate(sources), moved
        self.epoch += 1
        self.notices += notices
        self.theirs += theirs
        self.on_neighbour(record, neighbours)
        self._lead(record.by)

    def on_lead(self, record: Record) -> None:
        self._lead(record.by)

    def on_run(self, record: Record, run: dict[str, Any], by_products: dict[str, str], rewrote: dict[str, str]) -> None:
        # A root thread that brings the checks to a new tree is a parent that resumed in a new session.
        is_resuming = record.by.depth == 0 and record.by.id not in self.workers and record.by.id not in self.leads
        if is_resuming and all(earlier.tree != run["tree"] for earlier in self.runs):
            self._lead(record.by)
        super().on_run(record, run, by_products, rewrote)

    def on_neighbour(self, record: Record, scope: list[str]) -> None:
        self.neighbours = list(dict.fromkeys(self.neighbours + scope))

    def on_decide(self, record: Record, id: str, text: str) -> None:
        self.terms.decisions.append(Item(id=id, text=text))
        self.decided.append(id)

    def on_assign(self, record: Record, **assignment: Any) -> None:
        self.assignments[assignment["name"]] = Assignment.model_validate(assignment)
        self._lead(record.by)

    def on_take(self, record: Record, name: str, start: str, terms: str, role: str = "") -> None:
        """`role` comes with work that needs no `assign`."""
        if role and not (name in self.assignments and self.assignments[name].is_open):
            self.assignments[name] = Assignment.model_validate({"name": name, "role": role})
        work = self.assignments[name]
        if work.holder is None:
            work.start = start
        elif work.holder.id != record.by.id:
            work.replaced.append(work.holder.id)
        work.state, work.holder, work.taken, work.terms = "running", record.by, record.at, terms
        self._worker(record.by, name, writes=work.role != "explorer")

    def on_collect(
        self, record: Record, name: str, summary: str, files: list[str], blocked: bool, cause: str, attached: list[str]
    ) -> None:
        work = self.assignments[name]
        work.state, work.summary, work.files = "blocked" if blocked else "collected", summary, files
        work.ended = record.at
        work.attachments += attached
        self.cause = cause or self.cause
        if work.role == "repairer":
            self.repairs += [] if blocked else [summary]
            self.gave_up = summary if blocked else ""
        if work.writes and record.by.id:
            self.authors[record.by.id] = None

    def on_attach(self, record: Record, path: str, entry: str) -> None:
        """A file made only as evidence is left out, as a check's by-product is."""
        self.by_products[path] = entry

    def on_cancel(self, record: Record, name: str, reason: str) -> None:
        if not self.claims.pop(name, None):
            work = self.assignments[name]
            work.state, work.summary, work.ended = "cancelled", reason, record.at

    def on_claim(self, record: Record, slot: str, seen: str, terms: list[str]) -> None:
        self.claims[slot] = Claim(holder=record.by, seen=seen, terms=terms)
        self._worker(record.by, slot, writes=False)

    def on_spoil(self, record: Record, slot: str) -> None:
        self.spoiled.append(self.claims.pop(slot).holder.id)

    def on_review(
        self, record: Record, findings: list[Any], resolved: list[str], notices: list[str], **review: Any
    ) -> None:
        self.reviews.append(Review.model_validate(review | {"holder": record.by}))
        self.claims.pop(review["slot"], None)
        self.gave_up = ""
        for finding in self.findings if resolved else []:
            if finding.id in resolved:
                finding.resolved_by = str(record.by)
        self.findings += map(Finding.model_validate, findings)
        self.notices += notices

    def on_waive(self, record: Record, **waiver: Any) -> None:
        self.waivers.append(Waiver.model_validate(waiver))
        self._lead(record.by)

    def on_close(
        self, record: Record, outcome: Outcome, reason: str, cause: str, tree: str, summary: str, receipt: str
    ) -> None:
        """`receipt` is the digest of the receipt's bytes."""
        self.outcome, self.reason, self.cause, self.final, self.closing = outcome, reason, cause, tree, summary

    def _lead(self, actor: Actor) -> None:
        if actor.id and actor.id not in self.leads:
            self.leads.append(actor.id)
            self.authors[actor.id] = None

    def _worker(self, actor: Actor, name: str, writes: bool) -> None:
        if actor.id:
            self.workers[actor.id] = name
            if writes:
                self.authors[actor.id] = None


def _numbered(terms: Terms) -> dict[str, str]:
    checks = {check.id: check.command for check in terms.checks}
    return {item.id: item.text for item in terms.criteria + terms.decisions} | checks
