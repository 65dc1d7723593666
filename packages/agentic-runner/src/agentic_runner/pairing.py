"""Holds a Coding Agents receipt against its order and against the files as they are now."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress

from agentic_runner.facts import AS_AT_BASE
from agentic_runner.judge import WAIVED, amendment
from agentic_runner.plan import CODING
from agentic_runner.progress import Proof, Ticket
from agentic_runner.terms import may_read_ignored
from agentic_runner.work import Work
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.order import Order, Source, receipt_beside
from control_plane_schema.documents.receipt import Evidence, Receipt
from control_plane_schema.documents.reply import Gap, Refusal, program, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, shareable, some
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.tree.entries import read_entries


def read_order(work: Work, ticket: Ticket) -> Order:
    data = read_or_empty(work.call.root / ticket.order.path)
    if digest(data) != ticket.order.digest:
        raise refusal("receipt-mismatch", "was edited or lost", "Take the branch again", ticket.order.path)
    return Order.model_validate(json.loads(data))


def examine(work: Work, name: str, ticket: Ticket) -> tuple[Evidence | None, list[Gap]]:
    path, command = work.call.root / ticket.order.path, work.call.command
    data = read_or_empty(receipt_beside(path))
    if not data:
        intake = f"{program(CODING)} intake --order {shlex.quote(work.call.printed(path))}"
        fix = f"Run `{intake}` and follow it through `finalize`. Without Coding Agents, ask the user for another owner"
        return None, [Gap(code="receipt-missing", subject=name, message="no task has answered its order", fix=fix)]
    fix = f"`{command(f'take {name}')}` for a new order, which has what changed reviewed"
    try:
        evidence = Receipt.model_validate(json.loads(data)).predicate
    except (ValueError, RecursionError):
        return None, [Gap(code="receipt-mismatch", subject=name, message="its receipt cannot be read", fix=fix)]
    if evidence.outcome != "done":
        fix = f"`{command(f'deliver {name} --blocked WHY')}`, or to try again, `{command(f'take {name}')}`"
    faults = list(_against_order(work, evidence, ticket))
    if not faults and (paths := _unaccounted(work, name, evidence)):
        faults = [f"its receipt does not answer for {some(paths, 5)} as it is now"]
        adopt = "--rebase" if work.tree.has_commits_since(work.baseline) else "--theirs PATH"
        fix += f". If the edit is not the owner's, ask the user: `{amendment(work.board, adopt)}`"
    return evidence, [Gap(code="receipt-mismatch", subject=name, message=clip(text, 300), fix=fix) for text in faults]


def proof(work: Work, name: str, ticket: Ticket, evidence: Evidence) -> Proof:
    path = receipt_beside(work.call.root / ticket.order.path)
    spelt = _spellings(work, read_order(work, ticket))
    return Proof(
        file=Source(path=work.call.shown(path), digest=digest(path.read_bytes())),
        ticket=ticket,
        id=evidence.id,
        summary=evidence.summary,
        checks=[check for check in evidence.contract.checks if check.command not in spelt],
        waived=[spelt.get(run.command, run.command) for run in evidence.runs if run.outcome != "passed"],
    )


def notices(evidence: Evidence) -> list[str]:
    weak = "self-reviewed" in evidence.summary or "failing" in evidence.summary
    return [f"{evidence.id}: {text}" for text in [evidence.summary] * weak + evidence.notices]


def answered(work: Work, name: str, ticket: Ticket) -> Ticket:
    """A delivered branch that was taken again needs no new task while its last receipt still holds."""
    last = work.job.progress[name].deliveries[-1:]
    earlier = last[0].proof.ticket if last and last[0].proof else None
    if not earlier or receipt_beside(work.call.root / ticket.order.path).exists():
        return ticket
    is_outdated = work.board.is_superseded(name, earlier) or work.board.changed_inputs(name, earlier)
    return ticket if is_outdated or not holding(work, name, earlier) else earlier


def holding(work: Work, name: str, ticket: Ticket) -> Evidence | None:
    """The receipt for that order, if it would be accepted."""
    with suppress(Refusal):
        evidence, gaps = examine(work, name, ticket)
        return None if gaps else evidence
    return None


def by_products(work: Work, evidence: Evidence) -> set[str]:
    """Those of the task's that are still as a check left them."""
    return set(evidence.by_products).intersection(work.tree.reports, work.tree.untracked)


def adopt_undelivered_runs(work: Work) -> None:
    """A task may have closed without its branch having been delivered yet."""
    for name, branch in work.job.plan.branch.items():
        progress = work.job.progress[name]
        ticket = progress.ticket if branch.owner == CODING and progress.state == "running" else None
        if ticket and (evidence := holding(work, name, ticket)):
            adopt_runs(work, ticket, evidence)


def adopt_runs(work: Work, ticket: Ticket, evidence: Evidence) -> None:
    """The latest run counts, so a receipt's pass never replaces a failure that came after it."""
    for run in list(_runs_on_this_tree(work, ticket, evidence)):
        own = work.run_of(Check(id="", command=run.command), "")
        if not own or own.ended < run.ended:
            work.adopt(run)


def _runs_on_this_tree(work: Work, ticket: Ticket, evidence: Evidence) -> Iterator[Run]:
    """In the plan's spelling."""
    order = read_order(work, ticket)
    spelt = _spellings(work, order)
    paths = {check.command: check.paths for check in evidence.contract.checks}
    unvouched = may_read_ignored(work.job.plan) if work.survey.ignored else set()
    for run in evidence.runs:
        tied = paths.get(run.command)
        untouched = tied and evidence.tree == work.survey.plain and not Scope(tied).overlap(order.siblings)
        command = spelt.get(run.command, run.command)
        if (run.tree == work.survey.plain or untouched) and command not in unvouched:
            cause = "" if run.outcome == "passed" else f"{WAIVED} in {evidence.id}"
            yield run.model_copy(update={"command": command, "tree": work.tree.fingerprint, "cause": cause})


def _against_order(work: Work, evidence: Evidence, ticket: Ticket) -> Iterator[str]:
    if evidence.order != ticket.order.digest or evidence.producer.partition(" ")[0] != CODING:
        yield "its receipt answers another order"
    elif evidence.outcome != "done" or (evidence.model_extra or {}).get("gaps"):
        yield f"its task {evidence.id} is not done ({evidence.summary})"
    else:
        settled = {run.command for run in evidence.runs if run.outcome == "passed" or evidence.notices}
        for check in read_order(work, ticket).contract.checks:
            if settled.isdisjoint([check.command, _shared(work, check.command)]):
                yield f"its receipt shows no pass of `{check.command}`"


def _unaccounted(work: Work, name: str, evidence: Evidence) -> list[str]:
    """What changed with no review of that very change, or has moved since its review."""
    files, own = work.tree.files, work.graph.scope(name)
    paths, made = set(), by_products(work, evidence)
    for path, was in work.board.unanswered(name).items():
        if path not in work.facts.ignored and path not in made:
            before = files[path][0] if was == AS_AT_BASE else was
            if path not in evidence.files or evidence.files[path][0] != before:
                paths.add(path)
    reviewed = {path: after for path, (_, after) in evidence.files.items() if own.covers(path) and work.is_ours(path)}
    on_disk = read_entries(work.call.root, [path for path in reviewed if path not in files], {})
    for path, after in reviewed.items():
        if after != (files[path][1] if path in files else on_disk[path]):
            paths.add(path)
    return sorted(paths)


def _spellings(work: Work, order: Order) -> dict[str, str]:
    """Each ordered command as a receipt spells it → as the plan does."""
    return {_shared(work, check.command): check.command for check in order.contract.checks}


def _shared(work: Work, command: str) -> str:
    return shareable(command, str(work.call.root), os.environ)
