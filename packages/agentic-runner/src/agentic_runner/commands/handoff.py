from agentic_runner import describing
from agentic_runner.call import Call
from agentic_runner.closing import receipt_path
from agentic_runner.evidence import notices
from agentic_runner.judge import is_approved, judge
from agentic_runner.terms import job_checks
from agentic_runner.work import Work
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import clip, some

_MOST_LINES = 40


def handoff(call: Call) -> Reply:
    """Print all that a new thread or person needs. Writes nothing."""
    work = Work(call, call.job(closed=True))
    job, plan, standings = work.job, work.job.plan, work.board.standings
    lines = [f"{work.journal.id} {job.closing or 'open'}", f"Goal: {plan.goal}", f"Plan: {job.plan_file.path}"]
    lines += [f"Constraint: {text}" for text in plan.constraints]
    lines.append(f"Commits: {'allowed' if plan.commits else 'forbidden'}")
    names = sorted(standings, key=lambda name: standings[name] == "delivered")
    lines += _listed([_branch(work, name) for name in names[:_MOST_LINES]] + names[_MOST_LINES:])
    lines += _listed([f"{check.id} {clip(check.command, 200)}" for check in job_checks(job)])
    lines += _listed([clip(text, 300) for text in notices(work)])
    if job.checkpoint_note:
        lines.append(f"Last checkpoint: {clip(job.checkpoint_note, 500)}")
    data = {"state": job.outcome, "branches": standings}
    if not job.is_open:
        lines.append(f"Receipt: {call.printed(receipt_path(work))}")
        return Reply(lines=lines, next="tell the user", data={"job": work.journal.id} | data)
    codes = dict.fromkeys(gap.code for gap in judge(work.board))
    return work.reply(*lines, f"Gaps: {', '.join(codes) or 'none'}", **data)


def _branch(work: Work, name: str) -> str:
    branch, progress = work.graph.branches[name], work.job.progress[name]
    owner = clip(branch.owner, 60) + (f" ({clip(branch.why, 120)})" if branch.why else "")
    parts = [f"owner {owner}", clip(branch.goal or branch.brief, 200), clip(some(branch.writes, 5), 200)]
    if branch.needs:
        parts.append(f"needs {some(branch.needs, 5)}")
    if branch.approver:
        parts.append(f"{'approved by' if is_approved(work.board, name) else 'to be approved by'} {branch.approver}")
    if progress.ticket and progress.state != "delivered":
        parts.append(f"order {progress.ticket.order.path}")
    standing = work.board.standings[name]
    detail = "" if standing == "ready" else clip(describing.detail(work, name), 400)
    return f"{name} {standing}{f' ({detail})' if detail else ''}: {'; '.join(parts)}"


def _listed(lines: list[str]) -> list[str]:
    return some(lines, _MOST_LINES, "\n").splitlines()
