from coding_agents.commands.lookup import carryover_journal, find_task, look_at, no_task
from coding_agents.measure.facts import gather_facts
from coding_agents.measure.history.worktrees import tasks_in_other_worktrees
from coding_agents.messages.gaps import in_words
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import after_closing, after_reopening, next_words
from coding_agents.receipt.freshness import changed_since_closing
from coding_agents.task.assignment import Assignment
from coding_agents.task.facts import Facts
from coding_agents.task.rules.done import judge
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import open_journals, receipt_trouble
from control_plane_schema.documents.reply import Gap, Refusal, Reply, Table, within_status_budget
from control_plane_schema.documents.text import clip, counted, some, some_lines
from control_plane_schema.journal.journal import Journal

# The next step, or another line, already says these.
_SAID_ELSEWHERE = ("assignment-open", "check-missing", "review-missing", "no-change")


def status(call: Call) -> Reply:
    """Say where the task stands, and the next step. Writes nothing."""
    try:
        journal = find_task(call, or_closed=True)
        if journal:
            look_at(call, journal)
    except Refusal as refused:
        return _in_spite_of(call, refused)
    if journal is None and tasks_in_other_worktrees(call):
        return Reply(gaps=no_task(call).gaps, status=0, data={"state": None})
    if journal is None:
        return _of_none(call)
    if journal.state.is_open:
        return _of_open(call, journal)
    return _of_closed(call, journal)


def _in_spite_of(call: Call, refused: Refusal) -> Reply:
    """What stops other commands from finding their task is, for `status`, the answer."""
    gap = refused.gaps[0]
    match gap.code:
        case "state-damaged":
            return Reply(gaps=refused.gaps, status=0, data={"state": None})
        case "wrong-branch":
            step = f"{gap.fix}; for other work here, {call.command('intake BRIEF')}"
            return Reply(gaps=refused.gaps, next=step, status=0, data={"state": "open"})
        case "which-task":
            return _of_several(call)
    raise refused


def _of_none(call: Call) -> Reply:
    decisions, step = carryover_journal(call).state.decisions, call.command("intake BRIEF")
    if decisions:  # An idea is still being talked through.
        step = f"once the user says to build, {step}"
    return Reply(lines=[f"No task; {counted(len(decisions), 'decision')} recorded"], next=step, data={"state": None})


def _of_several(call: Call) -> Reply:
    tasks = [f"{journal.id} open: {clip(journal.state.goal, 80)}" for journal in open_journals(call, Task)]
    return Reply(lines=some_lines(tasks, 8), next=call.command("status --task ID"), data={"state": "open"})


def _of_closed(call: Call, journal: Journal[Task]) -> Reply:
    task, standing = journal.state, receipt_trouble(journal)
    if not standing and changed_since_closing(call, journal):
        standing = "stale: files have changed since"
    is_fresh = not standing
    told = [
        f"{journal.id} {clip(task.closing, 400)}",
        f"Goal: {clip(task.goal, 200)}",
        f"Receipt ({standing or 'fresh'}): {call.printed(journal.receipt_path)}",
        *_questions(task),
    ]
    step = after_closing(task)
    if not task.sources.order:  # A new request starts here too, and must learn how the command is spelt.
        step += f"; for new work, {call.command('intake BRIEF')}; for more on this, `reopen --why TEXT`"
    data = {"task": journal.id, "state": task.outcome, "fresh": is_fresh, "receipt": call.shown(journal.receipt_path)}
    return Reply(lines=told, next=step, data=data)


def _of_open(call: Call, journal: Journal[Task]) -> Reply:
    task, facts = journal.state, gather_facts(call, journal)
    shown = [gap for gap in judge(task, facts) if call.as_json or gap.code not in _SAID_ELSEWHERE]
    gaps = in_words(shown, spelling_for(call, journal))
    headline = f"{journal.id} open: {clip(task.goal, 120)}"
    if task.reopenings:
        headline += f"; reopened: {clip(task.reopenings[-1], 200)}"
    step = after_reopening(call, journal, facts) if task.is_newly_reopened else next_words(call, journal, facts)
    details = _workers(call, task, facts) + _questions(task) + _gap_lines(gaps)
    return Reply(
        lines=within_status_budget(headline, details, step),
        next=step,
        data={"task": journal.id, "state": "open", "epoch": task.epoch, "gaps": gaps},
        tables=_tables(task, facts),
    )


def _gap_lines(gaps: list[Gap]) -> list[str]:
    by_code: dict[str, list[str]] = {}
    for gap in gaps:
        if gap.code not in _SAID_ELSEWHERE:
            by_code.setdefault(gap.code, []).append(f"{gap.subject} {clip(gap.message, 90)}".strip())
    return [clip(f"{code}: {some(instances, 3, '; ')}", 300) for code, instances in by_code.items()]


def _workers(call: Call, task: Task, facts: Facts) -> list[str]:
    still_open = task.open_assignments()
    if not still_open and not facts.reviewing:
        return []
    from coding_agents.messages import lines  # Slow to import.
    from coding_agents.messages.dispatch import host_of

    def urgency(assignment: Assignment) -> tuple[bool, bool, bool]:
        return assignment.state != "ready", assignment.state == "blocked", assignment.is_overdue(facts.now)

    host, told = host_of(call), []
    if task.assignments:
        told.append(f"{len(task.assignments) - len(still_open)}/{len(task.assignments)} assignments in")
    for assignment in sorted(still_open, key=urgency, reverse=True)[:3]:
        told.append(lines.assignment(assignment, host, facts.now, room=80 if assignment.state == "blocked" else 0))
    for slot in facts.reviewing[:3]:
        told.append(lines.running_review(task, slot, host))
    return [clip("; ".join(told), 300)]


def _questions(task: Task) -> list[str]:
    questions = task.terms.questions
    if not questions:
        return []
    return [f"Open questions: {clip(some(questions, 3, '; '), 200)}"]


def _tables(task: Task, facts: Facts) -> list[Table]:
    items = Table(columns=["Item", "Verdict", "Text"], rows=[])
    judgements = facts.judgements()
    for item in (task.terms.criteria + task.terms.decisions)[:30]:
        verdict = judgements[item.id].result if item.id in judgements else "unjudged"
        items.rows.append([item.id, verdict, clip(item.text, 100)])
    checks = Table(columns=["Check", "Result", "Command"], rows=[])
    for check in task.terms.checks:
        result = facts.runs[check.id].describe() if check.id in facts.runs else "not run"
        checks.rows.append([check.id, result, clip(check.command, 100)])
    return [items, checks]
