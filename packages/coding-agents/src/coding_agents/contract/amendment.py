"""Makes the record that amends a task."""

from coding_agents.contract.carryover import inherit, strays_of
from coding_agents.contract.earlier import EarlierEntries, before_edits
from coding_agents.contract.load import Draft
from coding_agents.contract.merge import History
from coding_agents.measure.contents import Contents
from coding_agents.task.facts import Changeset
from coding_agents.task.loosening import terms_loosened
from coding_agents.task.records import Amended
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console.call import Call
from control_plane_schema.documents.rules import unclaimed
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Mark
from control_plane_schema.hidden.forbidden import mark_forbidden
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.settled import read_settled
from control_plane_schema.tree.outside import Outside, OwnCommits, move_baseline


def history_of(task: Task) -> History:
    return History(task.decided_items(), task.retired + task.terms.numbered_items(), task.terms.criteria)


def prepare_amendment(
    call: Call, task: Task, now: Changeset, draft: Draft, outside: Outside, others: list[Journal[Task]], why: str
) -> tuple[Amended, list[str]]:
    """The record, and each thing that it gives up."""
    terms, writable = draft.terms, draft.terms.writable()
    baseline, adopted = move_baseline(call.root, task.start, now.tree, outside, _own_commits(task, terms, now))
    earlier = {}
    if terms.scope != task.terms.scope or terms.forbid != task.terms.forbid:
        earlier = _edits_now_in_scope(call, task, terms, outside)
        baseline = inherit(call, baseline, earlier | strays_of(call, others, terms))
    unchanged = [path for path in baseline.files if path not in now.changes]
    Contents(call.store, now.tree).keep(filter(writable.covers, unchanged))

    loosened = list(terms_loosened(task.terms, terms))
    record = Amended(
        why=why,
        terms=terms,
        sources=draft.sources,
        baseline=baseline,
        loosened=loosened,
        notices=[f"Amended ({why}): {'; '.join(adopted)}"] if adopted else [],
        theirs=unclaimed(outside.edits, Scope(terms.claimed_entries())),
        earlier={path: task.start.files[path].after for path in earlier},
        marks=_marks(call, task, terms, outside),
    )
    return record, loosened + adopted


def _own_commits(task: Task, terms: Terms, now: Changeset) -> OwnCommits:
    """Where the task may commit, every commit made here is its own, unless it was followed as another branch's."""
    claimed = Scope(["."] if terms.commits else terms.claimed_entries())
    words = "committed here" if terms.commits else "committed here against the policy"
    followed = task.adopted.keys() - now.changes.keys() if task.upstream else set()
    return OwnCommits(task.opened, claimed.covers, f"{words}, and still the task's", followed)


def _edits_now_in_scope(call: Call, task: Task, terms: Terms, outside: Outside) -> EarlierEntries:
    """What was uncommitted at intake, and only now comes into the scope."""
    added = Scope(terms.written_entries(), terms.forbid + task.theirs + outside.edits)
    before = task.terms.writable()

    def is_taken_in(path: str) -> bool:
        return added.covers(path) and not before.covers(path) and path not in task.adopted

    return before_edits(task.start, is_taken_in, read_settled(call.store))


def _marks(call: Call, task: Task, terms: Terms, outside: Outside) -> dict[str, Mark]:
    """A forbidden file keeps the mark that it has had, or stays without one, unless the user calls the edit theirs."""
    still_watched = Scope(task.terms.forbid, outside.edits)
    forbidden = Scope(terms.forbid)
    marks = {path: mark for path, mark in task.marks.items() if forbidden.covers(path) and still_watched.covers(path)}
    present = mark_forbidden(call.root, terms.forbid)
    return marks | {path: present[path] for path in still_watched.uncovered(present)}
