"""Writes a branch's order, and says it in words. An order, once written, never changes."""

import shlex
from itertools import islice
from pathlib import Path

from agentic_runner import pairing
from agentic_runner.facts import AS_AT_BASE
from agentic_runner.judge import is_settled
from agentic_runner.plan import CODING
from agentic_runner.progress import Ticket
from agentic_runner.terms import asks, branch_contract, job_checks
from agentic_runner.work import Work, freeze
from control_plane_schema.documents.base import digest, digest_of, encode
from control_plane_schema.documents.order import Order, Source, receipt_beside, siblings_beside
from control_plane_schema.documents.reply import Reply, program
from control_plane_schema.documents.text import clip, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.files import read_or_empty, replace
from control_plane_schema.tree.entries import read_entries

_FAILURES_SHOWN = 3


def issue(work: Work, name: str) -> tuple[Order, Ticket]:
    """Keeps the order that a running branch has wherever it still serves, since a receipt answers one order only."""
    order, progress = _compose(work, name), work.job.progress[name]
    terms = digest_of([order.owner, order.contract, order.wording, order.outputs])
    old = progress.ticket
    if old and progress.state != "delivered" and _still_serves(work, name, old, terms):
        return pairing.read_order(work, old), old
    path, data = work.journal.folder / "orders" / f"{name[:40]}-{work.job.records}.json", encode(order, indent=1)
    replace(path, data)
    receipt_beside(path).unlink(missing_ok=True)
    inputs = {need: len(work.job.progress[need].deliveries) for need in work.graph.branches[name].needs}
    file = Source(path=work.call.shown(path), digest=digest(data))
    scope = list(filter(work.graph.scope(name).covers, order.contract.scope))
    return order, Ticket(
        order=file, scope=scope, record=work.job.records, terms=terms, asks=asks(work.job, name), inputs=inputs
    )


def notes(work: Work, name: str) -> list[str]:
    """What became of earlier attempts. An order may outlive several, so this is said when it is taken."""
    progress, told = work.job.progress[name], []
    if progress.state == "blocked":
        told.append(f"Was blocked: {clip(progress.note, 300)}")
    if not progress.deliveries and name in work.board.why_stale:
        told.append(f"Since it was last taken: {work.board.why_stale[name]}")
    runs = (work.run_of(check, "") for check in job_checks(work.job)) if progress.deliveries else ()
    for run in islice((run for run in runs if run and not is_settled(run)), _FAILURES_SHOWN):
        told.append(f"Fails in the job: `{clip(run.command, 200)}`; log: {work.call.printed(work.call.root / run.log)}")
    return told


def packet(work: Work, order: Order, path: Path, notes: list[str]) -> Reply:
    branch, shown = work.graph.branches[order.branch], work.call.printed(path)
    lines = [f"{order.job} {order.branch}: {order.contract.goal or branch.brief}", f"Job: {work.job.plan.goal}"]
    if order.again:
        lines.append(f"Ordered again: {order.again}")
    lines += notes
    data = {"job": order.job, "branch": order.branch, "order": work.call.shown(path)}
    if order.owner != CODING:
        lines += [*_terms(order), f"Order: {shown}"]
        return Reply(lines=lines, next=work.dispatcher.own_step(order.branch), data=data)
    me = work.call.caller
    step = f"{program(CODING)} intake --order {shlex.quote(shown)}" + f" --as {shlex.quote(me.id)}" * me.named
    if receipt_beside(path).exists():
        step = work.call.command(f"deliver {order.branch}")
    if order.inputs:
        lines.append(f"Read: {some(order.inputs)}")
    return Reply(lines=[*lines, "Coding Agents has the rest; follow each Next"], next=step, data=data)


def tell_coding_owners(work: Work) -> None:
    """So that an open coding task is not blamed for paths that became others' business after its order."""
    for name, branch in work.job.plan.branch.items():
        progress = work.job.progress[name]
        if branch.owner == CODING and progress.ticket and progress.state in ("running", "blocked"):
            path = siblings_beside(work.call.root / progress.ticket.order.path)
            replace(path, encode(_siblings(work, name)), sync=False)


def _still_serves(work: Work, name: str, ticket: Ticket, terms: str) -> bool:
    path = work.call.root / ticket.order.path
    if digest(read_or_empty(path)) != ticket.order.digest or work.board.is_superseded(name, ticket):
        return False
    if work.board.changed_inputs(name, ticket):
        return False
    if work.graph.branches[name].owner == CODING and receipt_beside(path).exists():
        return bool(pairing.holding(work, name, ticket))
    return ticket.terms == terms


def _compose(work: Work, name: str) -> Order:
    job, board, branch = work.job, work.board, work.graph.branches[name]
    contract, own = branch_contract(job.plan, name), work.graph.scope(name)
    for later in board.in_state("running"):
        if work.graph.precedes(name, later):
            contract.forbid = contract.forbid + own.overlap(work.graph.branches[later].writes)
    inputs = [path for need in branch.needs for path in board.files(need) if not own.covers(path)]
    changed = {path: was for path, was in board.unanswered(name).items() if path not in work.facts.ignored}
    start = {
        path: pair for path, pair in work.tree.files.items() if own.covers(path) and path not in work.facts.ignored
    }
    frozen = freeze(work.call.root / branch.brief) if branch.brief else None
    depth = work.call.caller.depth
    return Order(
        job=work.journal.id,
        branch=name,
        owner=branch.owner,
        why=branch.why,
        purpose=job.plan.goal,
        approver=branch.approver,
        due=branch.due,
        contract=contract,
        brief=Source(path=branch.brief, digest=frozen.digest) if frozen else None,
        wording=frozen.wording if frozen else "",
        outputs=branch.outputs,
        inputs={path: entry for path, entry in _entries(work, inputs).items() if entry},
        siblings=_siblings(work, name),
        depth=max(job.plan.depth - (int(work.call.caller.id not in job.leads) if depth is None else depth), 0),
        changed={path: work.tree.files[path][0] if was == AS_AT_BASE else was for path, was in changed.items()},
        start=Tree(base=work.tree.base, files=start),
        again=board.why_stale.get(name, "to revise it") if job.progress[name].deliveries else "",
    )


def _entries(work: Work, paths: list[str]) -> dict[str, str]:
    files = work.tree.files
    unchanged = read_entries(work.call.root, [path for path in paths if path not in files], {})
    return {path: files[path][1] if path in files else unchanged[path] for path in paths}


def _siblings(work: Work, name: str) -> list[str]:
    job = work.job
    scopes = [entry for other, branch in job.plan.branch.items() if other != name for entry in branch.writes]
    inside = [path for path in job.exempt() + job.theirs if not path.startswith("/")]
    return list(dict.fromkeys(scopes + inside))


def _terms(order: Order) -> list[str]:
    contract = order.contract
    more = [entry for entry in contract.scope if entry not in order.outputs]
    fields = {
        "Owner": order.owner
        + (f" ({clip(order.why, 200)})" if order.why else "")
        + "; work as that skill or tool says",
        "Brief": order.brief.path if order.brief else "",
        "Constraints": "; ".join(contract.constraints),
        "Read": some(order.inputs, 12),
        "Produce": some(order.outputs, 30),
        "May also change" if order.outputs else "May change": some(more, 30),
        "But not": some(contract.forbid, 30),
        "Already changed; check, but undo no one's edit": some(order.changed),
        "Checks": some([clip(check.command, 200) for check in contract.checks], 10, "; "),
        "Approver": f"{order.approver}, later; never you" if order.approver else "",
        "Due in": order.due,
    }
    spawning = f"at most {order.depth} deep" if order.depth else "none"
    rules = f"Touch nothing else.{'' if contract.commits else ' Do not commit.'} Subagents: {spawning}."
    return [*(f"{label}: {text}" for label, text in fields.items() if text), rules]
