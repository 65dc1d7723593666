from coding_agents.call import Call, command
from coding_agents.messages import lines as describing
from coding_agents.receipt.closing import after_closing, changed_since_closing, receipt_path
from coding_agents.work import Work
from control_plane_schema.documents.reply import Gap, Refusal, Reply, Table
from control_plane_schema.documents.text import clip, counted, some

BUDGET = 1200
# The next step, or another line, already says these.
_SAID_ELSEWHERE = ("assignment-open", "check-missing", "review-missing", "no-change")


def status(call: Call) -> Reply:
    """Say where the task stands, and the next step. Writes nothing."""
    try:
        journal = call.find(closed=True)
    except Refusal as refused:
        if refused.gaps[0].code == "state-damaged":
            return Reply(gaps=refused.gaps, status=0, data={"state": None})
        if refused.gaps[0].code != "which-task":
            raise
        tasks = [f"{each.id} open: {clip(each.state.terms.goal, 80)}" for each in call.open_tasks()]
        return Reply(lines=some(tasks, 8, "\n").split("\n"), next=command("status --task ID"), data={"state": "open"})
    if journal is None:
        decided = counted(len(call.between().state.decisions), "decision")
        return Reply(lines=[f"No task; {decided} recorded"], next=command("intake BRIEF"), data={"state": None})
    work = Work(call, journal)
    return _open(work) if journal.state.is_open else _closed(work)


def _closed(work: Work) -> Reply:
    task, fresh = work.task, not changed_since_closing(work)
    lines = [f"{work.journal.id} {clip(task.closing, 400)}", f"Goal: {clip(task.terms.goal, 200)}"]
    standing = "fresh" if fresh else "stale: files have changed since"
    lines.append(f"Receipt ({standing}): {work.call.printed(receipt_path(work))}")
    lines += _questions(work)
    data = {
        "task": work.journal.id,
        "state": task.outcome,
        "fresh": fresh,
        "receipt": work.call.shown(receipt_path(work)),
    }
    step = after_closing(work)
    # A new request starts here too, and must learn how the command is spelt.
    if not task.sources.order:
        step += f"; for new work, {command('intake BRIEF')}"
    return Reply(lines=lines, next=step, data=data)


def _open(work: Work) -> Reply:
    task, step = work.task, work.next()
    headline = f"{work.journal.id} open: {clip(task.terms.goal, 120)}"
    by_code: dict[str, list[Gap]] = {}
    for gap in work.gaps:
        by_code.setdefault(gap.code, []).append(gap)
    details = _workers(work) + _questions(work)
    for code, gaps in by_code.items():
        if code not in _SAID_ELSEWHERE:
            details.append(
                f"{code}: {some([f'{gap.subject} {clip(gap.message, 90)}'.strip() for gap in gaps], 3, '; ')}"
            )
    room = BUDGET - len(f"{headline}\nNext: {step}\n".encode(errors="backslashreplace"))
    share = max(room // max(len(details), 1) - 1, 20)
    lines = [headline, *(clip(line, min(share, 300)) for line in details[: room // (share + 1)])]
    first_of_each = [gaps[0].model_copy(update={"message": clip(gaps[0].message, 90)}) for gaps in by_code.values()]
    data = {"task": work.journal.id, "state": "open", "epoch": task.epoch, "gaps": first_of_each}
    reply = Reply(lines=lines, next=step, data=data, tables=_tables(work))
    return _fitted_json(reply) if work.call.as_json else reply


def _fitted_json(reply: Reply) -> Reply:
    """The gaps that `audit` lists anyway go first, then the text."""
    for kept in reply.data["gaps"], reply.lines:
        while kept and len(reply.as_json()) >= BUDGET:
            kept.pop()
    return reply


def _workers(work: Work) -> list[str]:
    task, now = work.task, work.facts.now
    still_open = [each for each in task.assignments.values() if each.is_open]
    if not still_open and not work.facts.reviewing:
        return []
    host = work.dispatcher.host
    urgent = sorted(
        still_open, key=lambda each: (each.state == "ready", each.state != "blocked", not each.is_overdue(now))
    )
    told = [describing.assignment(each, host, now, 80 if each.state == "blocked" else 0) for each in urgent[:3]]
    told += [f"{slot} running ({host.reach(task.claims[slot].holder)})" for slot in work.facts.reviewing[:3]]
    if task.assignments:
        told.insert(0, f"{len(task.assignments) - len(still_open)}/{len(task.assignments)} assignments in")
    return ["; ".join(told)]


def _questions(work: Work) -> list[str]:
    questions = work.task.terms.questions
    return [f"Open questions: {clip(some(questions, 3, '; '), 200)}"] if questions else []


def _tables(work: Work) -> list[Table]:
    terms, facts = work.task.terms, work.facts
    verdicts = facts.verdicts()
    criteria = [
        [item.id, verdicts.get(item.id, ("unjudged",))[0], clip(item.text, 100)]
        for item in (terms.criteria + terms.decisions)[:30]
    ]
    checks = [
        [c.id, facts.runs[c.id].describe() if c.id in facts.runs else "not run", clip(c.command, 100)]
        for c in terms.checks
    ]
    return [
        Table(columns=["Item", "Verdict", "Text"], rows=criteria),
        Table(columns=["Check", "Result", "Command"], rows=checks),
    ]
