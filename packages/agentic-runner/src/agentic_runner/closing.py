"""Closes a job, however it ended."""

from contextlib import suppress
from pathlib import Path

from agentic_runner.evidence import gather
from agentic_runner.plan import CODING
from agentic_runner.work import Work
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.receipt import Outcome, statement
from control_plane_schema.documents.reply import Refusal, Reply, program, refusal
from control_plane_schema.documents.text import clip, some
from control_plane_schema.journal.files import read_or_empty, replace

_NOTICES_SHOWN = 10


def receipt_path(work: Work) -> Path:
    return work.journal.folder / "receipt.json"


def closing_receipt(work: Work) -> bytes:
    data = read_or_empty(receipt_path(work))
    if digest(data) != work.job.receipt:
        code, message = ("receipt-mismatch", "was edited") if data else ("receipt-missing", "is gone")
        fix = f"Put the original back; `{work.call.command('handoff')}` prints what the journal holds"
        raise refusal(code, message, fix, work.call.shown(receipt_path(work)))
    return data


def changed_since_closing(work: Work) -> list[str]:
    """Everything, where that can no longer be measured."""
    with suppress(Refusal):
        if final := work.recall(work.job.final):
            return list(filter(work.is_ours, work.tree.since(final)))
    return ["."]


def close(work: Work, outcome: Outcome, reason: str = "") -> Reply:
    call, job = work.call, work.job
    try:
        work.tree  # noqa: B018
    except Refusal:  # Stopping is always possible, even where the tree cannot be measured.
        work.stand_on(work.baseline)
    evidence = gather(work, outcome, reason)
    scrub = call.scrub
    replace(receipt_path(work), receipt := statement(evidence, scrub))
    lines = [f"{work.journal.id} {evidence.summary}", *(clip(text, 300) for text in evidence.notices[:_NOTICES_SHOWN])]
    if len(evidence.notices) > _NOTICES_SHOWN:
        lines.append(f"+{len(evidence.notices) - _NOTICES_SHOWN} more notices in the receipt")
    lines += open_tasks(work, work.board.in_state("running"))
    unfinished = {path: before for path, (before, _) in evidence.files.items()} if outcome != "done" else {}
    tree, leftovers = work.journal.keep(work.tree), unfinished | job.leftovers
    # Last, so that a closed job always has its receipt.
    work.record(
        "close",
        outcome=outcome,
        reason=reason,
        tree=tree,
        summary=evidence.summary,
        leftovers=leftovers,
        receipt=digest(receipt),
    )
    call.store.set_latest(work.journal.id)
    lines.append(f"Receipt: {call.printed(receipt_path(work))}")
    data = {"job": work.journal.id, "state": outcome, "receipt": call.shown(receipt_path(work))}
    return Reply(lines=lines, next="tell the user", data=data)


def open_tasks(work: Work, stopped: list[str]) -> list[str]:
    coding = [name for name in stopped if work.graph.branches[name].owner == CODING]
    return [f"A coding task may still be open for {some(coding)}: `{program(CODING)} status`"] if coding else []
