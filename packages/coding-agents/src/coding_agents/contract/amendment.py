"""Makes the record that amends a task."""

from coding_agents.contract.carryover import inherit, strays_of
from coding_agents.contract.load import Draft
from coding_agents.contract.loosening import terms_loosened
from coding_agents.contract.merge import History
from coding_agents.measure.contents import Contents
from coding_agents.task.facts import Changeset
from coding_agents.task.records import Amended
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.rules import unclaimed
from control_plane_schema.documents.scope import Scope
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.outside import Outside, move_baseline


def history_of(task: Task) -> History:
    return History(task.decided_items(), task.retired + task.terms.numbered_items(), task.terms.criteria)


def prepare_amendment(
    call: Call, task: Task, now: Changeset, draft: Draft, outside: Outside, others: list[Journal[Task]], why: str
) -> tuple[Amended, list[str]]:
    """The record, and each thing that it gives up."""
    terms, writable = draft.terms, draft.terms.writable()
    own_commits = "committed here" if terms.commits else "committed here against the policy"
    baseline, adopted = move_baseline(
        call.root, task.start, now.tree, outside, writable.covers, f"{own_commits}, and still the task's"
    )
    if terms.scope != task.terms.scope:
        baseline = inherit(call, baseline, strays_of(call, others, terms))
    unchanged = [path for path in baseline.files if path not in now.changes]
    Contents(call.store, now.tree).keep(filter(writable.covers, unchanged))

    loosened = [*terms_loosened(task.terms, terms), *adopted]
    record = Amended(
        why=why,
        terms=terms,
        sources=draft.sources,
        baseline=baseline,
        notices=[f"Amended ({why}): {'; '.join(loosened)}"] if loosened else [],
        theirs=unclaimed(outside.edits, Scope(terms.written_entries() + terms.forbid)),
    )
    return record, loosened
