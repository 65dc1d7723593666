"""The one next step for a thread in a task. `messages` puts it into words."""

from collections.abc import Iterator
from typing import NamedTuple

from coding_agents.task.assignment import Assignment
from coding_agents.task.facts import Facts
from coding_agents.task.review import latest_by_slot
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.done import judge
from coding_agents.task.rules.doubts import ProofMissing, proof_is_no_longer_held_up
from coding_agents.task.rules.reviews import missing_reviews
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapCode

_BEFORE_ALL_WORK: tuple[GapCode, ...] = ("conflict", "brief-changed", "committed")
_BEFORE_CHECKS: tuple[GapCode, ...] = ("checkout-narrowed", "out-of-scope", "ignored-file", "tests-weakened")
_BEFORE_REVIEW: tuple[GapCode, ...] = (
    "round-limit",
    "check-missing",
    "check-stale",
    "check-failed",
    "no-tests",
    "no-failing-run",
)


class Spawn(NamedTuple):
    """Work for a subagent. `agent` is a Codex role of the user's."""

    name: str
    role: str
    agent: str = ""


class Mend(NamedTuple):
    """Follow this gap's way out."""

    gap: GapDetails


class Begin(NamedTuple):
    """Make the change."""


class HandOut(NamedTuple):
    """Spawn workers."""

    spawns: list[Spawn]


class Await(NamedTuple):
    held: list[Spawn]


class Unblock(NamedTuple):
    name: str


class AskAboutRepair(NamedTuple):
    """The repairer gave up on what this slot's review rejected."""

    slot: str


class Finalize(NamedTuple):
    """Nothing is left but to close the task."""


class HandIn(NamedTuple):
    """Finish the assignment or the review that the thread holds."""

    name: str


class EndTurn(NamedTuple):
    """A worker has nothing more to do."""


Step = Mend | Begin | HandOut | Await | Unblock | AskAboutRepair | Finalize | HandIn | EndTurn


def next_step(task: Task, facts: Facts, caller: Actor) -> Step:
    own = _held_by(task, caller)
    if task.is_worker(caller):
        return HandIn(own) if own else EndTurn()
    step = _leads_step(task, facts)
    # A parent that took the work itself must not wait for it.
    if isinstance(step, Await) and own in [spawn.name for spawn in step.held]:
        return HandIn(own)
    return step


def verb_after(task: Task, busy: list[Spawn]) -> str:
    """What the parent runs once these have all answered. Each of the verbs leads on from whatever it finds."""
    names, roles = set(), set()
    for spawn in busy:
        names.add(spawn.name)
        roles.add(spawn.role)
    if "reviewer" in roles:
        lacks_cause = task.terms.kind == "fix" and not task.cause
        if names.issuperset(task.required_reviews()) and not lacks_cause:
            return "finalize"
    elif roles & {"implementer", "repairer"} and all(each.name in names for each in task.open_assignments()):
        return "check"
    return "status"


def spawn_for(assignment: Assignment) -> Spawn:
    return Spawn(assignment.name, assignment.role, assignment.agent)


def _held_by(task: Task, caller: Actor) -> str:
    """What the thread took last, if it has yet to hand that in."""
    name = task.workers.get(caller.id, "")
    if name in task.claims:
        still_holds = task.claims[name].holder.id == caller.id
    else:
        assignment = task.assignments.get(name)
        still_holds = assignment is not None and assignment.state == "running" and assignment.is_held_by(caller)
    return name if still_holds else ""


def _leads_step(task: Task, facts: Facts) -> Step:
    first: dict[GapCode, GapDetails] = {}
    for gap in judge(task, facts):
        first.setdefault(gap.code, gap)
    for step in _steps_by_urgency(task, facts, first):
        if step is not None:
            return step
    return Finalize()


def _steps_by_urgency(task: Task, facts: Facts, first: dict[GapCode, GapDetails]) -> Iterator[Step | None]:
    """`first` is the first gap of each code. None stands for a stage that has nothing to do."""
    yield _mend(first, _BEFORE_ALL_WORK)
    yield _assignments(task)
    yield _mend(first, _BEFORE_CHECKS)
    if "no-change" in first:
        yield Begin()
    yield _mend(first, _BEFORE_REVIEW)
    if proof_is_no_longer_held_up(task, facts):
        yield Mend(ProofMissing())
    yield _reviews(task, facts, is_unmet="criterion-unmet" in first or "finding-open" in first)
    if "doubt-open" in first and task.terms.solo:
        yield Mend(first["doubt-open"])
    elif "doubt-open" in first:  # They arose after the review.
        yield _get_reviews(facts.reviewing or [GENERAL_REVIEW], facts)
    yield _mend(first, ("no-cause",))


def _mend(first: dict[GapCode, GapDetails], codes: tuple[GapCode, ...]) -> Step | None:
    for code in codes:
        if code in first:
            return Mend(first[code])
    return None


def _assignments(task: Task) -> Step | None:
    ready = task.ready()
    if ready:
        return HandOut(list(map(spawn_for, ready)))
    for assignment in task.assignments.values():
        if assignment.state == "blocked":
            return Unblock(assignment.name)
    running = task.running()
    if running:
        return Await(list(map(spawn_for, running)))
    return None


def _reviews(task: Task, facts: Facts, is_unmet: bool) -> Step | None:
    missing = missing_reviews(task, facts)
    if missing:
        return _get_reviews(missing, facts)
    if not is_unmet:
        return None
    rejecting = [slot for slot, review in latest_by_slot(facts.reviews).items() if review.rejects]
    if facts.reviewing or not rejecting:
        return _get_reviews(facts.reviewing or [GENERAL_REVIEW], facts)
    if task.gave_up:
        return AskAboutRepair(rejecting[0])
    return HandOut([Spawn("repair", "repairer")])


def _get_reviews(slots: list[str], facts: Facts) -> Step:
    reviews = [Spawn(slot, "reviewer") for slot in slots]
    unclaimed = [review for review in reviews if review.name not in facts.reviewing]
    if unclaimed:
        return HandOut(unclaimed)
    return Await(reviews)
