from agentic_runner.commands.lookup import job_meant
from agentic_runner.commands.replies import next_for
from agentic_runner.job.board import Board
from agentic_runner.job.rules.convergence import judge
from agentic_runner.job.signoff import is_approved, is_reviewed
from agentic_runner.job.state import Job
from agentic_runner.job.terms import job_checks
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.runs import final_runs
from agentic_runner.messages.standings import detail
from agentic_runner.plan.form import Branch
from agentic_runner.receipt.notices import notes, notices
from control_plane_schema.console.call import Call
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.documents.actor import Host
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import clip, some, some_lines

# Cut: Branches that `handoff` lists. `report` has all.
_MOST_LINES = 40


def handoff(call: Call) -> Reply:
    """Print all that a new thread or person needs. Writes nothing."""
    journal = job_meant(call, or_closed=True)
    board, job = read_board(call, journal), journal.state
    lines = [f"{journal.id} {job.closing or 'open'}", *_job_terms(job)]
    lines += _branches(board, host_of_caller(call.root))
    lines += _checks(job)
    remarks = [*notices(call.root, board), *notes(board)]
    lines += _listed([clip(text, 300) for text in remarks])
    if job.checkpoint and job.checkpoint.why:
        lines.append(f"Last checkpoint: {clip(job.checkpoint.why, 500)}")
    data = {"job": journal.id, "state": job.outcome, "branches": board.standings}
    if not job.is_open:
        lines.append(f"Receipt: {call.printed(journal.receipt_path)}")
        return Reply(lines=lines, next="tell the user", data=data)
    codes = dict.fromkeys(gap.code for gap in judge(board, final_runs(journal, board)))
    lines.append(f"Gaps: {', '.join(codes) or 'none'}")
    return Reply(lines=lines, next=next_for(call, journal, board), data=data)


def _job_terms(job: Job) -> list[str]:
    lines = [f"Goal: {job.goal}", f"Plan: {job.plan_file.path}"]
    for text in job.plan.constraints:
        lines.append(f"Constraint: {text}")
    policy = "allowed" if job.plan.commits else "forbidden"
    return [*lines, f"Commits: {policy}"]


def _checks(job: Job) -> list[str]:
    return _listed([f"{check.id} {clip(check.command, 200)}" for check in job_checks(job)])


def _branches(board: Board, host: Host) -> list[str]:
    """The unfinished ones first. Those past the limit are only counted, so they need no words."""
    unfinished = [name for name, standing in board.standings.items() if standing != "delivered"]
    names = unfinished + board.having("delivered")
    described = [_branch(board, host, name) for name in names[:_MOST_LINES]]
    return _listed(described + names[_MOST_LINES:])


def _branch(board: Board, host: Host, name: str) -> str:
    branch, progress, standing = board.graph.branches[name], board.job.progress[name], board.standings[name]
    owner = f"owner {clip(branch.owner, 60)}"
    if branch.why:
        owner += f" ({clip(branch.why, 120)})"
    parts = [owner, clip(branch.goal or branch.brief, 200), *_terms(branch), *_sayings(board, name)]
    if progress.ticket and progress.state != "delivered":
        parts.append(f"order {progress.ticket.order.path}")
    heading, told = f"{name} {standing}", clip(detail(board, host, name), 400)
    if told and standing != "ready":
        heading += f" ({told})"
    return f"{heading}: {'; '.join(filter(None, parts))}"


def _terms(branch: Branch) -> list[str]:
    parts = [clip(some(branch.writes, 5), 200)]
    if branch.needs:
        parts.append(f"needs {some(branch.needs, 5)}")
    if branch.reads:
        parts.append(f"reads {clip(some(branch.reads, 5), 200)}")
    if branch.commits:
        parts.append("may commit")
    return parts


def _sayings(board: Board, name: str) -> list[str]:
    """What its owner, its reviewer and its approver have said, or have yet to."""
    branch, deliveries, parts = board.graph.branches[name], board.job.progress[name].deliveries, []
    if deliveries and deliveries[-1].summary:
        parts.append(f"said: {clip(deliveries[-1].summary, 200)}")
    if branch.criteria:
        judged = "judged to meet" if is_reviewed(board.holdings, name) else "to be judged by"
        parts.append(f"{judged} {clip(some(branch.criteria, 10, ' / '), 400)}")
    if branch.approver:
        approved = "approved by" if is_approved(board.holdings, name) else "to be approved by"
        parts.append(f"{approved} {branch.approver}")
    return parts


def _listed(lines: list[str]) -> list[str]:
    return some_lines(lines, _MOST_LINES)
