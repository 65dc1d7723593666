"""Who may take an assignment, and which result is accepted."""

from collections.abc import Iterator

from coding_agents.task.assignment import BUILT_IN, Assignment, AssignmentState
from coding_agents.task.facts import Facts
from coding_agents.task.review import Verdict
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.callers import only_for_parent
from coding_agents.task.rules.checks import CheckFailed, NoTests, TestsWeakened, checks_passed, tests_are_kept
from coding_agents.task.rules.reviews import round_limit
from coding_agents.task.state import Task
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import one_line


class AssignmentOpen(GapDetails):
    code = "assignment-open"
    assignment: Assignment
    is_only_one: bool


class WorkGap(GapDetails):
    """Any reason why this piece of work cannot be taken or collected."""

    name: str


class TooDeep(WorkGap):
    code = "too-deep"
    depth: int


class NothingToTake(WorkGap):
    code = "unknown-id"
    known: list[str]


class AlreadyTaken(WorkGap):
    code = "already-taken"
    holder: Actor


class NotReady(WorkGap):
    """It waits for other assignments, or for reviews that an edit would void; or it has ended."""

    code = "not-ready"
    assignments: list[str] | None = None
    reviews: list[str] | None = None
    ended_as: AssignmentState | None = None


class NothingToRepair(WorkGap):
    code = "not-ready"
    is_audit: bool


class NothingToCollect(WorkGap):
    code = "unknown-id"
    running: list[str]


class CollectedEarly(WorkGap):
    code = "not-ready"
    awaited: list[str]


class WorkerDismissed(WorkGap):
    code = "superseded"
    was_cancelled: bool


class AmendedSinceTaken(WorkGap):
    code = "superseded"


class WorkerChangedNothing(WorkGap):
    code = "no-change"


class ReaderChangedFiles(WorkGap):
    code = "out-of-scope"
    paths: list[str]


def assignments_are_in(task: Task, facts: Facts) -> Iterator[GapDetails]:
    still_open = task.open_assignments()
    for assignment in still_open:
        yield AssignmentOpen(assignment, is_only_one=len(still_open) == 1)


def terms_digest(task: Task, assignment: Assignment) -> str:
    """A digest of what binds an assignment; if it changes, the worker must take again. Checks are no part of it."""
    terms = task.terms.model_copy(update={"questions": [], "commit_policy": ""})
    is_within_scope = not assignment.writes or not terms.writable().uncovered(assignment.scope)
    lines = [one_line(line) for line in terms.binding_lines(assignment.covers)]  # As stored journals digested them.
    return digest_of([terms.goal, lines, is_within_scope, *terms.context_digests])[:12]


def is_only_writer(task: Task, assignment: Assignment) -> bool:
    """Whether no other writer is open, so that the tree which this one leaves is the one to check."""
    return not any(other.writes and other.name != assignment.name for other in task.open_assignments())


def within_depth(task: Task, caller: Actor, name: str) -> list[GapDetails]:
    depth = caller.depth or 0
    return [TooDeep(name, depth)] if depth > task.deepest else []


def assignment_named(task: Task, name: str) -> Assignment | None:
    """What `take NAME` would hand out: built-in work begins anew once it has ended."""
    assignment = task.assignments.get(name)
    if name in BUILT_IN and not (assignment and assignment.is_open):
        return Assignment(name=name, role=BUILT_IN[name])
    return assignment


def may_take(task: Task, facts: Facts, caller: Actor, assignment: Assignment, over: bool) -> list[GapDetails]:
    gaps: list[GapDetails] = []
    if assignment.role == "repairer" and assignment.state == "ready":
        gaps = _repair_is_due(task, facts, assignment.name)
    gaps = gaps or _is_ready(task, assignment)
    if assignment.state == "running" and assignment.holder and not assignment.is_held_by(caller) and not over:
        gaps.append(AlreadyTaken(assignment.name, assignment.holder))
    return gaps


def objections(task: Task) -> list[tuple[str, Verdict]]:
    """Each item that the latest review in some slot did not pass, with that verdict."""
    latest: dict[tuple[str, str], Verdict] = {}
    for review in task.reviews:
        for id, verdict in review.verdicts.items():
            latest[review.slot, id] = verdict
    current = set(task.terms.judged_ids())
    unmet = []
    for (_slot, id), verdict in latest.items():
        if verdict.result != "pass" and id in current:
            unmet.append((id, verdict))
    return list(dict.fromkeys(unmet))


def faults_to_repair(task: Task, facts: Facts) -> list[TestsWeakened | CheckFailed | NoTests]:
    """What the tool itself found. The sandbox's denial is no fault of the code."""
    faults: list[TestsWeakened | CheckFailed | NoTests] = []
    for gap in [*tests_are_kept(task, facts), *checks_passed(task, facts)]:
        if isinstance(gap, TestsWeakened | NoTests) or (isinstance(gap, CheckFailed) and gap.run.outcome != "sandbox"):
            faults.append(gap)
    return faults


def may_collect(task: Task, task_id: str, caller: Actor, name: str) -> list[GapDetails]:
    """Its holder may, and so may the parent."""
    assignment = task.assignments.get(name)
    if assignment is None:
        return [NothingToCollect(name, [running.name for running in task.running()])]
    if assignment.state == "cancelled":
        return [WorkerDismissed(name, was_cancelled=True)]
    if assignment.is_held_by(caller):
        return []
    if caller.id in assignment.replaced and task.is_worker(caller):
        return [WorkerDismissed(name, was_cancelled=False)]
    return only_for_parent(task, task_id, caller)


def result_stands(
    task: Task, caller: Actor, assignment: Assignment, files: list[str], strays: list[str]
) -> list[GapDetails]:
    """`files` are what it changed, and `strays` what changed meanwhile with no assignment to answer for it."""
    name = assignment.name
    if task.awaited_by(assignment):
        return [CollectedEarly(name, task.awaited_by(assignment))]
    if assignment.holder and assignment.terms != terms_digest(task, assignment):
        return [AmendedSinceTaken(name)]
    if assignment.writes and not files and assignment.attempt not in task.waived("no-change"):
        return [WorkerChangedNothing(name)]
    # The task itself refuses what lies outside its scope, which may well be the user's.
    in_scope = list(filter(task.terms.writable().covers, strays))
    if not assignment.writes and in_scope and task.is_worker(caller):
        return [ReaderChangedFiles(name, in_scope)]
    return []


def _repair_is_due(task: Task, facts: Facts, name: str) -> list[GapDetails]:
    limit = round_limit(task, facts)
    if limit:
        return limit
    if task.terms.is_audit or not (task.blocking_findings() or objections(task) or faults_to_repair(task, facts)):
        return [NothingToRepair(name, task.terms.is_audit)]
    if facts.reviewing:
        return [NotReady(name, reviews=facts.reviewing)]
    return []


def _is_ready(task: Task, assignment: Assignment) -> list[GapDetails]:
    awaited = task.awaited_by(assignment) or _writers_in_the_way(task, assignment)
    if awaited:
        return [NotReady(assignment.name, assignments=awaited)]
    if not assignment.is_open:
        return [NotReady(assignment.name, ended_as=assignment.state)]
    return []


def _writers_in_the_way(task: Task, assignment: Assignment) -> list[str]:
    if not assignment.writes:
        return []
    own = Scope(task.scope_of(assignment))
    names = []
    for writer in task.running_writers():
        if writer.name != assignment.name and own.overlap(task.scope_of(writer)):
            names.append(writer.name)
    return names
