import os
import shlex
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coding_agents.briefs.file import read_text
from coding_agents.call import Call, command
from coding_agents.commands import options as flag
from coding_agents.contract.baseline import inherit, ordered_changes, strays_of
from coding_agents.contract.load import Draft, draft, refuse_defects, tell_neighbours, with_order, written_by
from coding_agents.contract.loosening import terms_loosened
from coding_agents.contract.merge import Numbering, compose, plain
from coding_agents.measure.contents import Contents
from coding_agents.messages import lines as describing
from coding_agents.source import weakening
from coding_agents.task.carryover import Between
from coding_agents.task.parts import Sources
from coding_agents.task.state import Task
from coding_agents.work import Work
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.brief_digest import frozen_digest
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.order import Order, Source
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import clip, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import Git, resolve

DEEPEST_THREAD = 2


def intake(
    call: Call,
    brief: Annotated[str, Argument(help="A Markdown brief or plan.", show_default=False)] = "",
    goal: flag.Goal = None,
    criterion: flag.Criteria = None,
    scope: flag.Scopes = None,
    forbid: flag.Forbids = None,
    check: flag.Checks = None,
    timeout: flag.Timeout = None,
    kind: flag.Kinds = None,
    solo: flag.Solo = None,
    commits: flag.Commits = None,
    concern: flag.Concerns = None,
    rounds: flag.Rounds = None,
    criteria_from: flag.CriteriaFrom = None,
    depends: flag.Depends = None,
    parallel: flag.Parallel = None,
    order: flag.Orders = "",
    id: Annotated[str, Option("--id", metavar="ID", help="A name for the task; T1, T2… by default.")] = "",
    base: Annotated[str, Option(metavar="REF", help="Take in all that this branch changed since it left REF.")] = "",
    milestone: Annotated[str, Option(metavar="ID|next", help="Take one milestone of a plan.")] = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the contract.")] = False,
) -> Reply:
    """Freeze the contract and the baseline, and open a task."""
    given = flag.contract_flags(locals())
    if kind == "audit" and not (goal or criterion or brief or order) and (base or concern):
        given["goal"] = f"Review the changes since {base}" if base else "Review the code"
    sources = _sources(call, Sources(flags=given, milestone=milestone), brief, order)
    if kind == "audit" and not dry_run and not os.access(call.root, os.W_OK):
        fix = (
            "Ask the user for workspace-write at the repository's root: an audit writes only its own record, and "
            "fails if a file changes. Or review without this tool, and say that nothing was measured or recorded"
        )
        raise refusal("read-only", "an audit cannot keep its record here", fix, status=3)
    with nullcontext() if dry_run else call.store.lock():
        others, between = call.open_tasks(), call.between()
        call.refuse_workers(*others)
        if same := next(
            (each for each in others if order and each.state.sources.order_file == sources.order_file), None
        ):
            return Work(call, same).reply(f"{same.id} is already open for this order", contract=same.state.terms)
        _refuse_second_task(call, sources, others)
        drafted, decided = _draft(call, sources, between.state)
        refuse_defects(call, drafted, "intake", given, [] if dry_run else others)
        terms, notes = drafted.terms, drafted.brief.notes if drafted.brief else []
        if dry_run:
            lines = [f"Goal: {terms.goal}", *describing.scope("Scope", terms.scope, terms.forbid)]
            lines += describing.binding(terms) + describing.checks(terms) + notes
            return Reply(lines=lines, next="the same command without --dry-run", data={"contract": terms})
        work = _open(call, call.store.new_id("T", id), drafted, decided, base, others, between)
    lines = [f"{work.journal.id} open" + (f": {notes[0]}" if notes else ""), *notes[1:]]
    if drafted.brief:  # What was typed as flags is not said back.
        lines += describing.scope("Scope", terms.scope, terms.forbid) + describing.checks(terms)
    lines += [f"Open question: {clip(text, 200)}" for text in terms.questions[:5]]
    return work.reply(*lines, *(clip(notice, 300) for notice in work.task.notices[:10]), contract=terms)


def _sources(call: Call, sources: Sources, brief: str, order: str) -> Sources:
    if order:
        sources = with_order(call, sources, order)
    if sources.brief:
        path = call.root / sources.brief.path
        if brief and call.locate(brief) != path.resolve():
            raise refusal("order-loosened", "the order names another brief", "Leave out the brief", brief)
        if path.is_file() and sources.order and not _is_as_ordered(path, sources.order):
            fix = "Take the branch again, for an order on the brief as it is now"
            raise refusal("brief-changed", "changed since the order was written", fix, sources.brief.path)
    elif brief:
        sources.brief = Source(path=call.shown(call.locate(brief)), digest="")
    elif sources.milestone:
        raise refusal("usage", "needs a plan", "Name the plan's file", "--milestone", status=2)
    return sources


def _refuse_second_task(call: Call, sources: Sources, others: list[Journal[Task]]) -> None:
    """A branch that is ordered anew keeps its open task."""
    for other in others:
        if sources.order and sources.order_file and sources.order.is_for_same_branch(other.state.sources.order):
            order = shlex.quote(call.printed(call.root / sources.order_file.path))
            fix = command(f"amend --order {order} --why 'Ordered again' --task {other.id}")
            raise refusal("superseded", "is open for an earlier order of this branch", fix, other.id)


def _draft(call: Call, sources: Sources, between: Between) -> tuple[Draft, list[Item]]:
    decided = between.decisions
    drafted = draft(call, sources, decided, Numbering([]))
    known = {plain(item.text) for item in drafted.terms.decisions}
    if carried := [
        text for text in dict.fromkeys(between.decided_about(drafted.terms.scope)) if plain(text) not in known
    ]:
        decided = decided + Numbering(drafted.terms.decisions).assign("D", [(None, text) for text in carried])
        drafted = draft(call, sources, decided, Numbering([]))
    return drafted, decided


def _is_as_ordered(brief: Path, order: Order) -> bool:
    assert order.brief
    return digest(brief.read_bytes()) == order.brief.digest or frozen_digest(read_text(brief)) == order.wording


def _open(
    call: Call,
    name: str,
    drafted: Draft,
    decided: list[Item],
    base: str,
    others: list[Journal[Task]],
    between: Journal[Between],
) -> Work:
    terms, order = drafted.terms, drafted.sources.order
    now = call.store.snapshot(Tree(base={"": _fork_point(call, base)}) if base else None)
    writable, commands = terms.writable(), [check.command for check in terms.checks]
    Contents(call.store, now).keep(
        sorted(filter(writable.covers, now.files), key=lambda p: not weakening.is_relevant(p, commands))
    )

    baseline, review_base = now, None
    if base:
        at_base = now.shifted({path: (after, before) for path, (before, after) in now.files.items()})
        baseline, review_base = (now, at_base) if terms.kind == "audit" else (at_base, None)
    left = {path: was for path, was in between.state.leftovers.items() if now.files.get(path, (was, was))[1] != was}
    earlier = strays_of(call, others, terms) | left | (ordered_changes(call, order, now) if order else {})
    inherited = {path: was for path, was in earlier.items() if writable.covers(path)}
    baseline = inherit(call, baseline, inherited)
    still_left = {path: was for path, was in left.items() if path not in inherited}

    notices = between.state.notices + _dropped_by_flags(call, drafted)
    if review_base and not now.files:
        notices.append(f"Nothing differs from {base}, so there is no diff to review")
    if still_left:
        notices.append(f"Left uncommitted by an unfinished task, and outside this one: {some(still_left, 50)}")
    depth = call.caller.depth
    layers = min(order.depth, 1) if order else int((depth or 0) < DEEPEST_THREAD)
    work = Work(call, call.store.journal(name, Task), now)
    work.record(
        "open",
        terms=terms,
        sources=drafted.sources,
        baseline=baseline,
        review_base=review_base,
        decided=[item.id for item in decided],
        deepest=DEEPEST_THREAD if depth is None and layers else (depth or 0) + layers,
        notices=notices,
        theirs=[],
        neighbours=written_by(*(each.state.terms for each in others)),
    )
    tell_neighbours(call, terms, others)
    if decided or between.state.unfinished or between.state.notices or between.state.leftovers != still_left:
        between.append("pass", call.caller, task=name, scope=terms.scope, still_left=still_left)
    call.store.set_latest(name)
    return work


def _fork_point(call: Call, base: str) -> str:
    commit = resolve(call.root, base)
    fork = commit and Git(call.root, "merge-base", commit, "HEAD").line(accept=(0, 1, 128))
    if not fork:
        fix = "Name a branch or commit that shares history with HEAD; a shallow clone may need `git fetch --unshallow`"
        raise refusal("unknown-id", "is no commit that HEAD branched from", fix, base)
    return fork


def _dropped_by_flags(call: Call, drafted: Draft) -> list[str]:
    if not drafted.brief:
        return []
    terms = drafted.terms
    stood = {name: getattr(terms, name) for name in ("kind", "solo", "rounds")}  # A brief says nothing of these.
    as_written = compose(
        str(call.root),
        drafted.brief,
        drafted.sources.model_copy(update={"flags": stood}),
        terms.decisions,
        Numbering([]),
    )
    as_written.commits |= not as_written.commit_policy
    dropped = list(terms_loosened(as_written, terms))
    return [f"Flags at intake overrode the brief: {'; '.join(dropped)}"] if dropped else []
