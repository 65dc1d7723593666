from collections.abc import Iterator
from typing import Annotated

from typer import Option

from agentic_runner import judge, orders
from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.work import Work, freeze
from control_plane_schema.documents.reply import Gap, Refusal, Reply
from control_plane_schema.documents.text import clip, some


def take(
    call: Call,
    name: flag.Name,
    over: Annotated[bool, Option("--over", help="Replace the owner that holds it.")] = False,
) -> Reply:
    """Claim a branch, and write and print its order."""
    with call.writing(name) as journal:
        work = Work(call, journal)
        if gaps := [*_too_deep(work, name), *_not_ready(work, name), *([] if over else _held(work, name))]:
            raise Refusal(*gaps)
        brief, notes = work.graph.branches[name].brief, orders.notes(work, name)
        if brief in work.facts.edited_briefs:
            work.record("brief", path=brief, frozen=freeze(call.root / brief))
        order, ticket = orders.issue(work, name)
        work.record("take", name=name, ticket=ticket)
    return orders.packet(work, order, call.root / ticket.order.path, notes)


def _too_deep(work: Work, name: str) -> Iterator[Gap]:
    if (depth := work.call.caller.depth or 0) > work.job.plan.depth:
        fix = "End your turn; the job's lead spawns each owner"
        yield Gap(code="too-deep", subject=name, message=f"this thread is {depth} levels down", fix=fix)


def _not_ready(work: Work, name: str) -> Iterator[Gap]:
    board, progress, brief = work.board, work.job.progress[name], work.graph.branches[name].brief
    if progress.state == "cancelled":
        why = f"is cancelled: {progress.note}"
    elif progress.paused:
        why = f"is paused: {clip(progress.pause, 200)}".removesuffix(": ")
    else:
        why = f"waits for {some(awaited)}" if (awaited := board.awaited(name)) else ""
    if why:
        yield Gap(code="not-ready", subject=name, message=why, fix=work.way_on(name))
    elif brief and not (work.call.root / brief).is_file():
        fix = f"Restore it, or name another in the plan: `{judge.amendment(board)}`"
        yield Gap(code="brief-changed", subject=brief, message="is gone", fix=fix)
    else:
        yield from (gap for gap in judge.briefs(board) if gap.subject == brief)


def _held(work: Work, name: str) -> Iterator[Gap]:
    progress, me = work.job.progress[name], work.call.caller
    is_fresh = work.board.standings[name] == "delivered"
    if progress.holder and progress.holder.id != me.id and (progress.state == "running" or is_fresh):
        when = "it must be revised" if is_fresh else "that owner is lost"
        fix = f"Leave it. Only if {when}: `{work.call.command(f'take {name} --over')}`"
        message = f"{'delivered' if is_fresh else 'held'} by {progress.holder}"
        yield Gap(code="already-taken", subject=name, message=message, fix=fix)
