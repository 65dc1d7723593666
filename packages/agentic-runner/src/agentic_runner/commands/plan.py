import shlex
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Option

from agentic_runner.commands.lookup import refuse_owners
from agentic_runner.commands.replies import reply
from agentic_runner.job import amendment
from agentic_runner.job.choosing import is_another_job, shared_paths
from agentic_runner.job.facts import Survey
from agentic_runner.job.opening import Opening, opening
from agentic_runner.job.records import Amended, FrozenBrief, Opened
from agentic_runner.job.state import Job
from agentic_runner.measure.baseline import amended_baseline
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.forbidden import amended_marks
from agentic_runner.measure.papers import edited_briefs, freeze
from agentic_runner.measure.survey import survey, survey_job
from agentic_runner.messages.standings import headline, standing_lines, standing_table
from agentic_runner.orders.issue import tell_coding_owners
from agentic_runner.plan.file import read_plan
from agentic_runner.plan.form import Plan
from agentic_runner.plan.graph import Graph
from control_plane_schema.console.call import Call
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.console.finding import latest_journal, open_journals
from control_plane_schema.console.options import Rebase, Theirs, Why, users_paths
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.reply import Gap, Refusal, Reply, refusal
from control_plane_schema.documents.rules import unclaimed
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, some
from control_plane_schema.hidden.forbidden import mark_forbidden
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
    """Validate a plan and open its job. With --why, amend the job that came from this file.

    An edit to the plan counts for nothing until it is amended. A new owner, goal, brief, output, input or need reopens
    that branch, and a new constraint reopens all. After a narrower scope, a running owner must `take` again.
    Deliveries hold through any other change. The files of a removed branch must lie in another scope, or be undone. A
    cancelled branch is reopened by changing its table, or by giving the same plan again.
    """
    papers = _read_papers(call, call.locate(file))
    if dry_run:
        lines = [f"Valid: {some(Graph(papers.plan.branch).ordered, 20)}"]
        return Reply(lines=lines, next="the same command without --dry-run", data={"plan": papers.plan})
    with call.store.lock():
        already_open = open_journals(call, Job)
        journal = _job_from(call, papers, already_open, why.strip())
        others = [other for other in already_open if other is not journal]
        _refuse_overlap(call, papers.plan, others)
        if journal:
            refuse_owners(call, journal.state)
            tree = survey_job(call, journal.state, papers.plan.named_files)
            outside = Outside(commits=rebase, edits=users_paths(theirs, call.root))
            news = _amend(call, journal, tree, papers, outside, why.strip())
        else:
            tree = survey(call, None, papers.plan.named_files)
            journal = _open(call, call.store.new_id("J", job_id), tree, papers)
            news = journal.state.notices
        for each in open_journals(call, Job):
            tell_coding_owners(call, each)
    if others:
        call.chosen = journal.id  # So that the commands in the reply name it.
    board, host = read_board(call, journal, tree), host_of_caller(call.root)
    lines = [headline(board, journal.id)]
    for text in news[:_NEWS_SHOWN]:
        lines.append(clip(text, 300))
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


def _job_from(call: Call, papers: Papers, journals: list[Journal[Job]], why: str) -> Journal[Job] | None:
    """The open job that came from this file, or None for a new job. `--job` names one whose file was moved."""
    for journal in journals:
        path = journal.state.plan_file.path
        was_moved = journal.id == call.chosen and not (call.root / path).exists()
        if (path == papers.file.path and call.chosen in ("", journal.id)) or was_moved:
            return journal
    if journals and (why or call.chosen):
        files = some([f"{journal.id} from {journal.state.plan_file.path}" for journal in journals], 5)
        fix = (
            f"For a new job, `{call.command(f'plan {shlex.quote(papers.file.path)}')}`. To amend one, edit its own file"
        )
        raise refusal("no-job", f"is not the plan of that job; open are {files}", fix, papers.file.path)
    for journal in journals:
        refuse_owners(call, journal.state)
    if why:
        _refuse_if_done(call, papers.file.path)
    return None


def _refuse_if_done(call: Call, path: str) -> None:
    """Whoever amends a job that is done would otherwise open a new one, and order all of its work again."""
    last = latest_journal(call, Job)
    if last and last.state.outcome == "done" and last.state.plan_file.path == path:
        fix = f"Write a new plan with only the new work, and run `{call.command('plan FILE')}`"
        raise refusal("no-job", "is done, and cannot be amended", fix, last.id)


def _refuse_overlap(call: Call, new: Plan, others: list[Journal[Job]]) -> None:
    for other in others:
        shared = shared_paths(new, other.state.plan)
        if shared:
            status = call.command(f"status --job {other.id}")
            fix = f"Narrow this plan, or first finish that job (`{status}`), or use another git worktree"
            overlap = Gap(code="scope-overlap", subject=some(shared, 5), message=f"{other.id} writes it too", fix=fix)
            raise Refusal(overlap, Gap(code="job-open", subject=other.id, message="is open", fix=fix))


def _open(call: Call, job_id: str, tree: Survey, papers: Papers) -> Journal[Job]:
    last, graph = latest_journal(call, Job), Graph(papers.plan.branch)
    start = Opening(baseline=tree.shifted({}), leftovers={}, notices=[])
    if last:
        start = opening(tree, graph, last.state, last.id)
    journal = call.store.journal(job_id, Job)
    marks = mark_forbidden(call.root, papers.plan.forbidden)
    journal.append(Opened(**papers._asdict(), **start._asdict(), marks=marks), call.caller)
    call.store.set_latest(job_id)
    return journal


def _amend(call: Call, journal: Journal[Job], tree: Survey, papers: Papers, outside: Outside, why: str) -> list[str]:
    job, new = journal.state, papers.plan
    is_same = new == job.plan and not (edited_briefs(call.root, job) or outside.commits or outside.edits)
    if not why and is_same:
        return ["This plan is already open"]
    if not why or (is_another_job(job, new) and not call.chosen):
        raise _job_open(call, journal, papers)
    baseline, adopted = amended_baseline(call.root, job, tree, new, outside)
    reopened = amendment.reopened(job, new, is_same)
    news = [*amendment.loosened(job, new, papers.briefs), *adopted]
    for name in reopened:
        news.append(f"reopened {name} (cancelled: {job.progress[name].note or 'dropped'})")
    record = Amended(
        **papers._asdict(),
        why=why,
        baseline=baseline,
        marks=amended_marks(call.root, job, new, outside.edits),
        notices=[f"Amended ({why}): {'; '.join(news)}"] if news else [],
        theirs=unclaimed(outside.edits, Scope(new.writes)),
        reopened=reopened,
        forgets=True,
        notes=amendment.takeovers(job, new),
    )
    journal.append(record, call.caller)
    return news + record.notes


def _job_open(call: Call, journal: Journal[Job], papers: Papers) -> Refusal:
    amend = call.command(f"plan {shlex.quote(papers.file.path)} --why TEXT")
    if not is_another_job(journal.state, papers.plan):
        return refusal("job-open", "is open, and came from this file", f"To amend it, `{amend}`", journal.id)
    fix = (
        f"Move this plan to a file of its own, put the other back, and run `{call.command('plan FILE')}`. "
        f"Only if the user wants {journal.id} replaced by it: `{amend} --job {journal.id}`"
    )
    return refusal(
        "job-open", f"came from this file, for another goal: {clip(journal.state.goal, 100)}", fix, journal.id
    )
