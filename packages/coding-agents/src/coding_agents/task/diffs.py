"""The parts of a task's change: what one assignment made, and what moved since a review."""

from typing import NamedTuple

from coding_agents.task.assignment import Assignment
from coding_agents.task.facts import EVERYTHING, Changeset
from coding_agents.task.ownership import Owner
from coding_agents.task.state import Task
from control_plane_schema.documents.receipt import LeftOut
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Change, Changes, Tree


class LeftOutFiles(NamedTuple):
    """What git would commit beside the task's change. Files that a done receipt covers are only counted."""

    named: dict[str, LeftOut]
    covered: int


def moved_since(seen: Tree | None, now: Changeset) -> list[str]:
    """The paths in which the task's changes differ from those that a reviewer saw."""
    if seen is None:
        return [EVERYTHING]
    moved = [path for path in now.changes if path not in seen.files]
    for path, then in seen.files.items():
        present = now.changes.get(path) or now.tree.files.get(path)
        if (present is None or present.after != then.after) and now.ownership.is_tasks(path):
            moved.append(path)
    return sorted(moved)


def changes_since(seen: Tree, moved: list[str], now: Changeset) -> Changes:
    """What became of each path that moved since a reviewer saw it."""
    changes = {}
    for path in moved:
        then, present = seen.files.get(path), now.changes.get(path)
        if then and present and then.before == present.before:
            changes[path] = Change(then.after, present.after)
        elif present:  # It is new to the change, or others' hunks have come into it since.
            changes[path] = present
        elif then:
            changes[path] = Change(then.after, then.before)
    return changes


def changed_during(task: Task, start: Tree | None, now: Changeset) -> list[str]:
    """The task's paths that changed since an assignment's start, less what an amendment gave to others."""
    moved = now.ownership.tasks_part(now.tree.since(start or task.start))
    return [path for path in moved if path in now.changes or path not in task.adopted]


def changed_by(task: Task, assignment: Assignment, start: Tree | None, now: Changeset) -> list[str]:
    if not assignment.writes:
        return []
    own = Scope(task.scope_of(assignment) + task.terms.generated, task.terms.forbid)
    files = []
    for path in changed_during(task, start, now):
        was_taken_back = assignment.role == "repairer" and path not in now.changes  # That is a repair too.
        if own.covers(path) or was_taken_back:
            files.append(path)
    return files


def unaccounted(task: Task, assignment: Assignment, changed: list[str], accounted: list[str]) -> list[str]:
    """Of what changed during an assignment, all that neither it nor a worker beside it answers for."""
    entries = list(accounted)
    for other in task.assignments.values():
        was_concurrent = other.holder and (other.is_open or other.ended > assignment.taken)
        if other.writes and was_concurrent and other is not assignment:
            entries += task.scope_of(other)
    return Scope(entries).uncovered(changed)


def audited(task: Task, now: Changeset) -> Changes:
    """The branch that an audit with `--base` reviews, with what earlier tasks changed on it."""
    if task.review_base is None:
        return {}
    on_branch = task.start.since(task.review_base)
    owners = ("task", "covered", "unfinished")
    return {path: change for path, change in on_branch.items() if now.ownership.whose(path) in owners}


def edited_before_intake(task: Task, now: Changeset) -> list[str]:
    return [path for path in now.changes if path in task.earlier]


def examined_changes(task: Task, now: Changeset) -> Changes:
    """What a reviewer and the proof look at."""
    return audited(task, now) or now.changes


def left_out(task: Task, now: Changeset, in_baseline_commit: set[str]) -> LeftOutFiles:
    """Every differing path that is not the task's, with the reason, less those that came with others' commits."""
    named, covered = {}, 0
    differing = now.tree.files | now.tree.since(task.start)
    for path in sorted(differing.keys() - now.changes.keys() - audited(task, now).keys() - in_baseline_commit):
        owner = now.ownership.whose(path)
        if owner == "task":  # It would be, had it changed since the baseline.
            owner = _why_in_baseline(task, now, path)
        if owner == "covered":
            covered += 1
        elif owner != "task" and (differing[path].after or path in now.tree.files):
            named[path] = LeftOut(reason=owner, entry=differing[path].after)
    return LeftOutFiles(named, covered)


def _why_in_baseline(task: Task, now: Changeset, path: str) -> Owner:
    if path in now.ownership.left_by_others:
        return now.ownership.left_by_others[path]
    return "user" if path in task.adopted else "earlier"
