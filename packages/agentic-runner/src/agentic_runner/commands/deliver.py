from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

from agentic_runner import judge, pairing
from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.plan import CODING
from agentic_runner.progress import Ticket
from agentic_runner.terms import branch_contract
from agentic_runner.work import Work
from control_plane_schema.console.options import stated
from control_plane_schema.documents.receipt import Evidence
from control_plane_schema.documents.reply import Gap, Refusal, Reply, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, counted, some


def deliver(
    call: Call,
    name: flag.Name,
    unchanged: Annotated[str | None, Option(metavar="WHY", help="Why the files are right as they were.")] = None,
    blocked: flag.Blocked = None,
) -> Reply:
    """Accept a branch's files as they are now."""
    with call.writing(name) as journal:
        work, progress = Work(call, journal), journal.state.progress[name]
        _refuse_strangers(work, name)
        if blocked is not None and progress.state != "cancelled":
            work.record("stop", name=name, state="blocked", note=stated(blocked, "--blocked"))
            return work.reply(f"{name} blocked")
        if work.board.standings[name] == "delivered" and not work.board.missing_outputs(name):
            return work.reply(f"{name} is already delivered")
        ticket = _ticket(work, name)
        gaps = [*_outdated(work, name, ticket), *judge.missing_outputs(work.board, name)]
        untouched, evidence = _untouched(work, name), None
        if work.graph.branches[name].owner == CODING:
            ticket = pairing.answered(work, name, ticket)
            evidence, unproven = pairing.examine(work, name, ticket)
            gaps, untouched = gaps + unproven, []
        else:
            gaps += _no_change(work, name, untouched if unchanged is None else [])
            gaps += judge.checks(work.board, branch_contract(work.job.plan, name).checks, name)
        if gaps:
            raise Refusal(*gaps)
        notices = [f"{some(untouched)} unchanged: {stated(unchanged or '', '--unchanged')}"] if untouched else []
        _accept(work, name, ticket, evidence, notices)
    files = work.job.progress[name].deliveries[-1].files
    return work.reply(f"{name} delivered: {counted(len(files), 'file')}", files=list(files))


def _refuse_strangers(work: Work, name: str) -> None:
    progress, me = work.job.progress[name], work.call.caller
    if not work.job.is_worker(me) or (progress.holder and progress.holder.id == me.id):
        return
    if any(maker.id == me.id for maker in progress.makers):
        raise refusal("superseded", f"{progress.holder} has taken it over", "Stop editing, and end your turn", name)
    if progress.holder:
        raise refusal("not-yours", f"is held by {progress.holder}", "Keep to your own branch", name)


def _ticket(work: Work, name: str) -> Ticket:
    progress = work.job.progress[name]
    if progress.state == "cancelled":
        raise refusal("superseded", f"is cancelled: {progress.note}", work.way_on(name), name)
    if progress.paused or not progress.ticket:
        why = "is paused" if progress.paused else "has not been taken"
        raise refusal("not-ready", why, work.way_on(name), name)
    return progress.ticket


def _outdated(work: Work, name: str, ticket: Ticket) -> Iterator[Gap]:
    board = work.board
    again = f"`{work.call.command(f'take {name}')}` again, and bring the work up to date"
    yield from (gap for gap in judge.briefs(board) if gap.subject == work.graph.branches[name].brief)
    if board.is_superseded(name, ticket):
        yield Gap(code="superseded", subject=name, message="its terms changed after it was taken", fix=again)
    if awaited := board.awaited(name):
        fix = f"Wait until that is delivered, then `{work.call.command(f'deliver {name}')}`"
        message = f"needs {awaited[0]}, which is {board.standings[awaited[0]]}"
        yield Gap(code="branch-stale", subject=name, message=message, fix=fix)
    elif inputs := board.changed_inputs(name, ticket):
        message = f"its input {clip(some(inputs, 5), 300)} changed after it was taken"
        yield Gap(code="branch-stale", subject=name, message=message, fix=again)


def _untouched(work: Work, name: str) -> list[str]:
    """The outputs, or else the scope, in which this branch has changed nothing."""
    branch, deliveries = work.graph.branches[name], work.job.progress[name].deliveries
    earlier = {path for each in deliveries for path in each.changed}
    # Its own earlier work counts only while it is there, and the loss of it is no work.
    undone = earlier.difference(work.board.changes[name])
    touched = (earlier | work.board.unanswered(name).keys()) - undone
    if not branch.outputs:
        return [] if touched else branch.scope
    made = [entry for entry in branch.outputs if work.facts.outputs[entry]]
    return [entry for entry in made if not any(map(Scope([entry]).covers, touched))]


def _no_change(work: Work, name: str, untouched: list[str]) -> Iterator[Gap]:
    fix = f"Do the work; or if it is right as it was, `{work.call.command(f'deliver {name} --unchanged WHY')}`"
    if not work.graph.branches[name].outputs:
        fix += ". A git-ignored file counts only once the plan names it in outputs"
    for entry in untouched:
        yield Gap(code="no-change", subject=entry, message=f"{name} has not changed it", fix=fix)


def _accept(work: Work, name: str, ticket: Ticket, evidence: Evidence | None, notices: list[str]) -> None:
    board, proven = work.board, dict[str, Any]()
    outputs = Scope(work.job.watched)
    made = pairing.by_products(work, evidence) if evidence else []
    by_products = {path: work.tree.files[path][1] for path in made if not outputs.covers(path)}
    changed = [path for path in board.unanswered(name) if path not in by_products]
    last = work.job.progress[name].deliveries[-1:]
    before = last[0].files if last else {}
    files = {}
    for path in {*board.files(name), *filter(work.graph.scope(name).covers, before)} - by_products.keys() | {*changed}:
        if path in changed or not board.takers(name, path):
            files[path] = work.facts.entry(path)
        elif path in before:  # What a later branch made of it is not this one's, and reopens nothing.
            files[path] = before[path]
    if evidence:
        notices, proven["proof"] = pairing.notices(evidence), pairing.proof(work, name, ticket, evidence)
        pairing.adopt_runs(work, ticket, evidence)
    files = dict(sorted(files.items()))
    work.record("deliver", name=name, files=files, changed=changed, notices=notices, by_products=by_products, **proven)
