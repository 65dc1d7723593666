import os
import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from agentic_runner import amending, describing
from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.graph import Graph
from agentic_runner.job import Frozen, Job, outputs_of
from agentic_runner.orders import tell_coding_owners
from agentic_runner.plan import Plan
from agentic_runner.plan_file import read_plan
from agentic_runner.work import Work, freeze
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.scope import Scope, normalise
from control_plane_schema.documents.text import clip, some
from control_plane_schema.documents.tree import ABSENT, Tree
from control_plane_schema.tree.outside import adopt_commits, adopt_edits


def plan(
    call: Call,
    file: Annotated[str, Argument(help="The plan, in TOML.")],
    why: flag.Why = "",
    theirs: Annotated[list[str] | None, Option(metavar="PATH", help="Leave the user's own edit out.")] = None,
    rebase: Annotated[bool, Option("--rebase", help="Adopt commits that came from outside.")] = False,
    id: Annotated[str, Option("--id", metavar="ID", help="A name for the job; J1, J2… by default.")] = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Only validate the plan.")] = False,
) -> Reply:
    """Validate a plan and open its job. With --why, amend the open job and keep what still holds."""
    path = call.locate(file)
    new = read_plan(path, call.root)
    graph = Graph(new.branch)
    if dry_run:
        lines = [f"Valid: {some(graph.ordered, 20)}"]
        return Reply(lines=lines, next="the same command without --dry-run", data={"plan": new})
    given = [each.brief for name, each in new.branch.items() if each.brief and not graph.maker_of_brief(name)]
    briefs = {brief: freeze(call.root / brief) for brief in given}
    source = Source(path=call.shown(path), digest=digest(path.read_bytes()))
    terms = {"plan": new.model_dump(exclude_defaults=True), "file": source, "briefs": briefs}
    with call.store.lock():
        if journal := call.open_job():
            call.refuse_workers(journal.state)
            work = Work(call, journal)
            lines = _amend(work, new, briefs, terms, why.strip(), _paths(theirs or [], call.root), rebase)
        else:
            work = _open(call, call.store.new_id("J", id), graph, outputs_of(new), terms)
            lines = [clip(text, 300) for text in work.job.notices]
    told = [describing.headline(work), *lines]
    reply = work.reply(*told, *describing.standings(work), branches=work.board.standings)
    reply.tables = [describing.table(work, replaces=len(told))]
    return reply


def _open(call: Call, name: str, graph: Graph, outputs: list[str], terms: dict[str, Any]) -> Work:
    call.store.watched = outputs
    now, last = call.store.snapshot(), call.latest_job()
    # What an unfinished job left uncommitted is this job's to answer for, where it lies in a scope.
    left = {
        path: (now.files[path][0], was)
        for path, was in (last.state.leftovers if last else {}).items()
        if now.files.get(path, (was, was))[1] != was
    }
    outside = {path: was for path, (_, was) in left.items() if not graph.owners(path)}
    baseline = now.shifted({path: pair for path, pair in left.items() if path not in outside})
    notices = [f"Left uncommitted by an unfinished job, and outside this one: {some(outside, 50)}"] * bool(outside)
    if last and (inherited := sorted(left.keys() - outside.keys())):
        notices.append(f"Took over what {last.id} left ({clip(last.state.closing, 200)}): {some(inherited, 20)}")
    work = Work(call, call.store.journal(name, Job), now)
    work.record("open", baseline=baseline, notices=notices, leftovers=outside, **terms)
    call.store.set_latest(name)
    return work


def _amend(
    work: Work, new: Plan, briefs: dict[str, Frozen], terms: dict[str, Any], why: str, theirs: list[str], rebase: bool
) -> list[str]:
    job = work.job
    work.tree = work.measure(job.watched + outputs_of(new))
    is_same = new == job.plan and not work.facts.edited_briefs and not theirs and not rebase
    if not why and is_same:
        return ["This plan is already open"]
    if not why:
        cancel = work.call.command("cancel --reason user_stop")
        amend = work.call.command(f"plan {shlex.quote(terms['file'].path)} --why TEXT")
        fix = f"To amend it, `{amend}`. For another job, first finish this one, or ask the user: `{cancel}`"
        raise refusal("job-open", "is open", fix, work.journal.id)
    graph = Graph(new.branch)
    baseline, adopted = _move_baseline(work, graph, theirs, rebase)
    loosened, reopened = [*amending.loosened(job, new, briefs), *adopted], amending.reopened(job, new, is_same)
    loosened += [f"reopened {name} (cancelled: {job.progress[name].note or 'dropped'})" for name in reopened]
    claimed = Scope(entry for branch in new.branch.values() for entry in branch.writes)
    work.record(
        "amend",
        why=why,
        baseline=baseline,
        notices=[f"Amended ({why}): {'; '.join(loosened)}"] if loosened else [],
        # The user may go on editing a file that the job has no claim on.
        theirs=[path for path in theirs if not claimed.overlap([path])],
        reopened=reopened,
        **terms,
    )
    tell_coding_owners(work)
    return [clip(text, 300) for text in loosened[:10]]


def _move_baseline(work: Work, graph: Graph, theirs: list[str], rebase: bool) -> tuple[Tree, list[str]]:
    job, now, notes = work.job, work.tree, []
    # An ignored file was not measured until it became an output; its age says whether the job made it.
    watched, root = Scope(job.watched), work.call.root
    older = [p for p in work.survey.ignored if not watched.covers(p) and os.lstat(root / p).st_ctime < job.opened]
    baseline = work.baseline.shifted({path: (ABSENT, now.files[path][1]) for path in older})
    if rebase and now.has_commits_since(baseline):
        before = baseline
        baseline, own = adopt_commits(root, baseline, now, lambda path: bool(graph.owners(path)))
        notes.append(f"adopted commits from outside, which changed {some(baseline.since(before), 20) or 'nothing'}")
        if own:
            notes.append(f"committed here against the policy, and still the job's: {some(own, 20)}")
    if theirs:
        before, baseline = baseline, adopt_edits(baseline, now, theirs)
        notes.append(f"left out as the user's own: {some(baseline.since(before) or theirs, 20)}")
    return baseline, notes


def _paths(entries: list[str], root: Path) -> list[str]:
    try:
        return [path for entry in entries for path in normalise(entry, str(root))]
    except ValueError as error:
        raise refusal("out-of-scope", str(error), "Give paths from the repository's root") from None
