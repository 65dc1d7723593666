from itertools import chain

from agentic_runner import describing, judge
from agentic_runner.call import Call
from agentic_runner.closing import changed_since_closing, receipt_path
from agentic_runner.work import Work
from control_plane_schema.documents.reply import Gap, Refusal, Reply
from control_plane_schema.documents.text import clip, some

BUDGET = 1200


def status(call: Call) -> Reply:
    """Say where each branch stands, what can run now, and the next step. Writes nothing."""
    try:
        journal = call.find(closed=True)
    except Refusal as refused:
        if refused.gaps[0].code != "state-damaged":
            raise
        return Reply(gaps=refused.gaps, status=0, data={"state": None, "branches": {}})
    if journal is None:
        return Reply(lines=["No job"], next=call.command("plan FILE"), data={"state": None, "branches": {}})
    work = Work(call, journal)
    return overview(work, []) if journal.state.is_open else _closed(work)


def overview(work: Work, news: list[str]) -> Reply:
    board, headline, step = work.board, describing.headline(work), work.next()
    by_code: dict[str, list[Gap]] = {}
    for gap in chain(judge.briefs(board), judge.commits(board), judge.scope(board), judge.approvals(board)):
        by_code.setdefault(gap.code, []).append(gap)
    notes = news + [f"{code}: {some([gap.subject for gap in gaps], 3)}" for code, gaps in by_code.items()]
    if work.plan_is_edited:
        notes.append(f"{work.job.plan_file.path} was edited; that counts only after `plan --why`")
    details = notes + describing.standings(work)
    room = BUDGET - len(f"{headline}\nNext: {step}\n".encode(errors="backslashreplace"))
    lines = [headline]
    for position, line in enumerate(details):
        if (share := room // (len(details) - position) - 1) >= 12:
            lines.append(clip(line, share))
            room -= len(lines[-1].encode()) + 1
    gaps = [gaps[0] for gaps in by_code.values()]
    return Reply(
        lines=lines,
        next=step,
        data={"job": work.journal.id, "state": "open", "branches": board.standings, "gaps": gaps},
        tables=[describing.table(work, replaces=1 + len(notes))],
    )


def _closed(work: Work) -> Reply:
    job, call, moved = work.job, work.call, changed_since_closing(work)
    fresh, standings = not moved, {} if moved == ["."] else work.board.standings
    lines = [f"{work.journal.id} {clip(job.closing, 400)}", f"Goal: {clip(job.plan.goal, 200)}"]
    lines.append(f"Receipt ({'fresh' if fresh else 'stale: files have changed'}): {call.printed(receipt_path(work))}")
    data = {"job": work.journal.id, "state": job.outcome, "fresh": fresh, "branches": standings}
    step = f"tell the user; for a new job, {call.command('plan FILE')}"
    return Reply(lines=lines, next=step, data=data | {"receipt": call.shown(receipt_path(work))})
