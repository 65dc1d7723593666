"""What a task takes over from others, so that neither stopping nor opening a second task hides a change."""

from coding_agents.contract.earlier import EarlierEntries
from coding_agents.contract.load import Draft, draft_terms
from coding_agents.contract.merge import History, decision_key
from coding_agents.contract.numbering import number
from coding_agents.measure.changes import measure_changes
from coding_agents.task.carryover import JOURNAL, Carryover, MilestoneClosed
from coding_agents.task.sources import Sources
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.order import Order
from control_plane_schema.documents.tree import ABSENT, Change, Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import entries_at


def draft_with_decisions(call: Call, sources: Sources, carryover: Carryover) -> tuple[Draft, list[Item]]:
    """The terms, and those of their decisions that were made before intake or for an earlier task."""
    decided = carryover.decisions
    draft = draft_terms(call, sources, History(decided))
    known = {decision_key(item.text) for item in draft.terms.decisions}
    plan = carryover.plan_of(sources)
    earlier = carryover.decided_about(draft.terms.scope) + plan.decided + _still_written(plan.written, draft.text)
    carried = [("", text) for text in dict.fromkeys(earlier) if decision_key(text) not in known]
    if carried:
        decided = decided + number("D", carried, issued=draft.terms.decisions)
        draft = draft_terms(call, sources, History(decided))
    draft.sources.earlier_reports = plan.reports
    return draft, decided


def _still_written(decisions: list[str], plan_text: str) -> list[str]:
    """One that an earlier milestone's own lines made holds until the user takes it out of the plan."""
    plan = decision_key(plan_text) if decisions else ""
    return [text for text in decisions if decision_key(text) in plan]


def hand_to_next_milestone(call: Call, task: Task) -> None:
    assert task.sources.brief
    journal = call.store.journal(JOURNAL, Carryover)
    terms, from_plan = task.terms, journal.state.plan_of(task.sources).written
    binding = [item for item in terms.decisions if item.id not in terms.project_decisions]
    decided = [item.text for item in task.decided_items() if item.text not in from_plan]
    closed = MilestoneClosed(
        plan=task.sources.brief.path,
        decided=decided,
        written=[item.text for item in binding if item.text not in decided],
        dropped=[item.text for item in task.retired if item.id in task.sources.flags.drop],
        reports=_reports(task),
    )
    journal.append(closed, call.caller)


def _reports(task: Task) -> list[str]:
    reports = []
    for assignment in task.assignments.values():
        if assignment.summary and assignment.role != "repairer":
            reports.append(f"{task.sources.milestone}, {assignment.name}: {assignment.summary}")
    for summary in filter(None, task.repairs):
        reports.append(f"{task.sources.milestone}, repair: {summary}")
    return reports


def strays_of(call: Call, others: list[Journal[Task]], terms: Terms) -> EarlierEntries:
    """What the open tasks changed outside their own scopes and inside this one."""
    wanted = terms.writable()
    strays = {}
    for other in others:
        theirs = measure_changes(call, other)
        for path in theirs.ownership.writable.uncovered(theirs.changes):
            if wanted.covers(path):
                strays[path] = theirs.changes[path].before
    return strays


def ordered_changes(call: Call, order: Order, now: Tree) -> EarlierEntries:
    """What the order says has changed, and what was edited after it was written."""
    if order.start is None:
        return order.changed
    comparable = now if now.base == order.start.base else call.store.snapshot(order.start)
    return {path: change.before for path, change in comparable.since(order.start).items()} | order.changed


def inherit(call: Call, baseline: Tree, earlier: EarlierEntries) -> Tree:
    """The baseline with those entries put back, so that what changed since is the task's."""
    if not earlier:
        return baseline
    at_base = entries_at(call.root, baseline.base[""], *earlier)
    return baseline.shifted({path: Change(at_base.get(path, ABSENT), entry) for path, entry in earlier.items()})
