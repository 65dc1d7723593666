"""What a branch's work rests on, and whether that has changed since it was taken: its terms, its needs, its inputs."""

from agentic_runner.job.facts import AS_AT_BASE, entry_in
from agentic_runner.job.holdings import Holdings
from agentic_runner.job.ownership import Whose
from agentic_runner.job.records import Ticket
from agentic_runner.job.terms import asks
from control_plane_schema.documents.scope import Scope


def is_superseded(holdings: Holdings, name: str, ticket: Ticket) -> bool:
    if holdings.graph.branches[name].brief in holdings.facts.edited_briefs:
        return True
    # An owner at work must learn that files are no longer its own.
    if holdings.job.progress[name].state == "running" and holdings.graph.scope(name).uncovered(ticket.scope):
        return True
    return not set(asks(holdings.job, name)) <= set(ticket.asks)


def changed_inputs(holdings: Holdings, name: str, ticket: Ticket) -> list[str]:
    """What it reads that has changed since the ticket: paths, or the name of a new need or of a repeated action."""
    changed = _reads_changed(holdings, name, ticket)
    for need in sources(holdings, name):
        changed += _redelivered(holdings, need, ticket)
        changed += _mended_since(holdings, name, need, ticket)
    return holdings.graph.scope(name).uncovered(dict.fromkeys(changed))


def sources(holdings: Holdings, name: str) -> list[str]:
    """The branches whose files it reads. An action acts on all that came before it."""
    branch = holdings.graph.branches[name]
    if branch.is_action:
        return holdings.graph.ancestors(name)
    return branch.needs


def reads_now(holdings: Holdings, name: str) -> dict[str, str]:
    """Its own inputs and items, where they differ from the job's base."""
    named = holdings.graph.branches[name].reads
    if not named:
        return {}
    wanted, own, entries = Scope(named), holdings.graph.scope(name), {}
    for path in filter(wanted.covers, holdings.facts.tree.files):
        if not own.covers(path) and holdings.ownership.of(path) in (Whose.INPUT, Whose.BRANCH):
            entries[path] = holdings.entry(path)
    return entries


def mended_now(holdings: Holdings, name: str) -> dict[str, str]:
    """The files of its needs that a later branch has delivered anew."""
    entries = {}
    for need in sources(holdings, name):
        for path in holdings.job.progress[need].delivered_files:
            accepted = holdings.last_accepted(path)
            if accepted and accepted.branch != need:
                entries[path] = accepted.entry
    return entries


def _reads_changed(holdings: Holdings, name: str, ticket: Ticket) -> list[str]:
    now = reads_now(holdings, name)
    wanted = Scope(holdings.graph.branches[name].reads)
    changed = []
    for path in sorted(ticket.read | now):
        differs = ticket.read.get(path, AS_AT_BASE) != holdings.entry(path)
        if differs and wanted.covers(path) and not _is_rewritten_later(holdings, name, path):
            changed.append(path)
    return changed


def _is_rewritten_later(holdings: Holdings, name: str, path: str) -> bool:
    """Whether a branch that needs this one is at work on the path, or has changed it as was always planned."""
    for owner in holdings.graph.owners(path):
        progress = holdings.job.progress[owner]
        if holdings.graph.precedes(name, owner) and progress.makers:
            return progress.state == "running" or not holdings.is_planned_after(owner, name)
    return False


def _redelivered(holdings: Holdings, need: str, ticket: Ticket) -> list[str]:
    deliveries = holdings.job.progress[need].deliveries
    if ticket.inputs.get(need) == len(deliveries):
        return []
    if not ticket.inputs.get(need) or holdings.graph.branches[need].is_action:
        return [need]
    seen, latest = deliveries[ticket.inputs[need] - 1].files, deliveries[-1].files
    differing = []
    for path in sorted(seen | latest):
        at_start = entry_in(holdings.job.start, path)
        if seen.get(path, at_start) != latest.get(path, at_start):
            differing.append(path)
    return differing


def _mended_since(holdings: Holdings, name: str, need: str, ticket: Ticket) -> list[str]:
    """The files of a need that a hotfix has delivered since the branch was taken."""
    changed = []
    for path, delivered in holdings.job.progress[need].delivered_files.items():
        accepted = holdings.last_accepted(path)
        if accepted is None or accepted.branch == need or accepted.record < ticket.record:
            continue
        if accepted.entry == ticket.mended.get(path, delivered):
            continue
        # A step that was always planned to follow this branch, such as a final polish, does not send it back.
        if not holdings.graph.precedes(name, accepted.branch) or holdings.is_planned_after(accepted.branch, name):
            changed.append(path)
    return changed
