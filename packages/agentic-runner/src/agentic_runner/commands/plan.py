import shlex
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Option

from agentic_runner.commands.journals import find_job, refuse_owners
from agentic_runner.commands.replies import reply
from agentic_runner.job import amendment
from agentic_runner.job.facts import Survey
from agentic_runner.job.opening import opening
from agentic_runner.job.records import Amended, FrozenBrief, Opened
from agentic_runner.job.state import Job
from agentic_runner.measure.baseline import amended_baseline
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.papers import edited_briefs, freeze
from agentic_runner.measure.survey import survey, survey_job
from agentic_runner.messages.standings import headline, standing_lines, standing_table
from agentic_runner.orders.issue import tell_coding_owners
from agentic_runner.plan.file import read_plan
from agentic_runner.plan.form import Plan
from agentic_runner.plan.graph import Graph
from control_plane_schema.console.call import Call
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.console.finding import latest_journal
from control_plane_schema.console.options import Rebase, Theirs, Why, scope_entries
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.reply import Refusal, Reply, refusal
from control_plane_schema.documents.rules import unclaimed
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, some
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.outside import Outside

_NEWS_SHOWN = 10


class Papers(NamedTuple):
    """A plan, its file, and the briefs that it names and that no branch makes."""

    plan: Plan
    file: Source
    briefs: dict[str, FrozenBrief]


def plan(
    call: Call,
    file: Annotated[str, Argument(help="The plan, in TOML.")],
    why: Why = "",
    theirs: Theirs = None,
    rebase: Rebase = False,
    job_id: Annotated[str, Option("--id", metavar="ID", help="A name for the job; J1, J2… by default.")] = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Only validate the plan.")] = False,
) -> Reply:
    """Validate a plan and open its job. With --why, amend the open job and keep what still holds."""
    papers = _read_papers(call, call.locate(file))
    if dry_run:
        lines = [f"Valid: {some(Graph(papers.plan.branch).ordered, 20)}"]
        return Reply(lines=lines, next="the same command without --dry-run", data={"plan": papers.plan})
    with call.store.lock():
        journal = find_job(call)
        if journal:
            refuse_owners(call, journal.state)
            tree = survey_job(call, journal.state, papers.plan.outputs)
            outside = Outside(commits=rebase, edits=scope_entries(theirs, call.root))
            news = _amend(call, journal, tree, papers, outside, why.strip())
        else:
            tree = survey(call, None, papers.plan.outputs)
            journal = _open(call, call.store.new_id("J", job_id), tree, papers)
            news = journal.state.notices
    board, host = read_board(call, journal, tree), host_of_caller(call.root)
    lines = [headline(board, journal.id)] + [clip(text, 300) for text in news[:_NEWS_SHOWN]]
    answer = reply(call, journal, board, *lines, *standing_lines(board, host), branches=board.standings)
    answer.tables = [standing_table(board, host, replaces=len(lines))]
    return answer


def _read_papers(call: Call, path: Path) -> Papers:
    new = read_plan(path, call.root)
    graph, briefs = Graph(new.branch), {}
    for name, branch in new.branch.items():
        if branch.brief and not graph.maker_of_brief(name):
            briefs[branch.brief] = freeze(call.root / branch.brief)
    return Papers(new, Source(path=call.shown(path), digest=digest(path.read_bytes())), briefs)


def _open(call: Call, job_id: str, tree: Survey, papers: Papers) -> Journal[Job]:
    last, graph = latest_journal(call, Job), Graph(papers.plan.branch)
    start = opening(tree, graph, last.state, last.id) if last else opening(tree, graph, Job(), "")
    journal = call.store.journal(job_id, Job)
    journal.append(Opened(**papers._asdict(), **start._asdict()), call.caller)
    call.store.set_latest(job_id)
    return journal


def _amend(call: Call, journal: Journal[Job], tree: Survey, papers: Papers, outside: Outside, why: str) -> list[str]:
    job, new = journal.state, papers.plan
    is_same = new == job.plan and not (edited_briefs(call.root, job) or outside.commits or outside.edits)
    if not why and is_same:
        return ["This plan is already open"]
    if not why:
        raise _job_open(call, journal.id, papers.file.path)
    baseline, adopted = amended_baseline(call.root, job, tree, Graph(new.branch), outside)
    reopened = amendment.reopened(job, new, is_same)
    news = [*amendment.loosened(job, new, papers.briefs), *adopted]
    news += [f"reopened {name} (cancelled: {job.progress[name].note or 'dropped'})" for name in reopened]
    record = Amended(
        **papers._asdict(),
        why=why,
        baseline=baseline,
        notices=[f"Amended ({why}): {'; '.join(news)}"] if news else [],
        theirs=unclaimed(outside.edits, Scope(new.writes)),
        reopened=reopened,
    )
    journal.append(record, call.caller)
    tell_coding_owners(call, job)
    return news


def _job_open(call: Call, job_id: str, file: str) -> Refusal:
    amend, cancel = call.command(f"plan {shlex.quote(file)} --why TEXT"), call.command("cancel --reason user_stop")
    fix = f"To amend it, `{amend}`. For another job, first finish this one, or ask the user: `{cancel}`"
    return refusal("job-open", "is open", fix, job_id)
