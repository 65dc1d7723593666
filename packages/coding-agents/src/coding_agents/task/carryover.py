"""What passes from one task to the next: decisions, work that was left unfinished, and a milestone's lessons."""

from typing import ClassVar, NamedTuple, get_args

from coding_agents.task.records import Decided
from coding_agents.task.sources import Sources
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.records import Noticed, Record, Stamp
from control_plane_schema.documents.scope import Scope

JOURNAL = "_between"


class LeftUnfinished(Record):
    """A task closed as not done. `files` maps each path that it changed to its entry before."""

    kind = "leave"
    files: dict[str, str]
    scope: list[str]
    decided: list[str]


class PassedOn(Record):
    """A new task took over all that concerns its scope."""

    kind = "pass"
    task: str
    scope: list[str]
    still_left: dict[str, str]


class TakenBack(Record):
    """An unfinished task was reopened, and answers again for what it left in this scope."""

    kind = "take-back"
    scope: list[str]


class MilestoneClosed(Record):
    """`decided` came by `decide`, and `written` stood in the plan. `reports` are the workers' own words."""

    kind = "milestone"
    plan: str
    decided: list[str]
    written: list[str]
    dropped: list[str]
    reports: list[str]


class PlanSoFar(Document):
    """What the milestones of one plan hand to the next: every decision, and the reports of the last."""

    decided: list[str] = []
    written: list[str] = []
    reports: list[str] = []

    def after(self, closed: MilestoneClosed) -> "PlanSoFar":
        def kept(texts: list[str]) -> list[str]:
            return [text for text in dict.fromkeys(texts) if text not in closed.dropped]

        decided, written = kept(self.decided + closed.decided), kept(self.written + closed.written)
        return PlanSoFar(decided=decided, written=written, reports=closed.reports)


CarryoverRecord = Decided | LeftUnfinished | PassedOn | TakenBack | MilestoneClosed | Noticed


class Unfinished(NamedTuple):
    scope: list[str]
    decided: list[str]


class Carryover(Document):
    RECORDS: ClassVar[tuple[type[Record], ...]] = get_args(CarryoverRecord)

    decisions: list[Item] = []
    unfinished: list[Unfinished] = []
    leftovers: dict[str, str] = {}  # Path → its entry before the unfinished task touched it.
    notices: list[str] = []
    plans: dict[str, PlanSoFar] = {}  # By the plan's path.

    def apply(self, record: CarryoverRecord, stamp: Stamp) -> None:
        match record:
            case Decided():
                self.decisions.append(Item(id=record.id, text=record.text))
            case LeftUnfinished():
                self._leave(record)
            case PassedOn():
                self._pass_on(record)
            case TakenBack():
                self._take_back(record)
            case MilestoneClosed():
                self.plans[record.plan] = self.plans.get(record.plan, PlanSoFar()).after(record)
            case Noticed():
                self.notices.append(record.text)

    def summary(self) -> None:
        """The hooks need not know of it."""

    def plan_of(self, sources: Sources) -> PlanSoFar:
        """Empty for a task that is no milestone."""
        if sources.brief and sources.milestone:
            return self.plans.get(sources.brief.path, PlanSoFar())
        return PlanSoFar()

    def decided_about(self, scope: list[str]) -> list[str]:
        """What the user confirmed for an unfinished task on the same files, which still holds for the next one."""
        texts = []
        for task in self.unfinished:
            if Scope(scope).overlap(task.scope):
                texts += task.decided
        return list(dict.fromkeys(texts))

    def _leave(self, record: LeftUnfinished) -> None:
        if record.decided:
            self.unfinished.append(Unfinished(record.scope, record.decided))
        self.leftovers = record.files | self.leftovers

    def _pass_on(self, record: PassedOn) -> None:
        taken = Scope(record.scope)
        self.unfinished = [task for task in self.unfinished if not taken.overlap(task.scope)]
        self.leftovers = record.still_left
        self.decisions, self.notices = [], []

    def _take_back(self, record: TakenBack) -> None:
        self.unfinished = [task for task in self.unfinished if task.scope != record.scope]
        still_left = Scope(record.scope).uncovered(self.leftovers)
        self.leftovers = {path: self.leftovers[path] for path in still_left}
