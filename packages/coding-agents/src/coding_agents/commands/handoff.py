from coding_agents.call import Call
from coding_agents.messages import lines as describing
from coding_agents.receipt.closing import after_closing, receipt_path
from coding_agents.receipt.reports.saving import printing
from coding_agents.work import Work
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import clip, some


def handoff(call: Call) -> Reply:
    """Print all that a new thread or person needs. Writes nothing."""
    work = Work(call, call.task(closed=True))
    return printing(work, lambda: _reply(call, work))


def _reply(call: Call, work: Work) -> Reply:
    task, terms = work.task, work.task.terms
    lines = [f"{work.journal.id} {task.closing or 'open'}", f"Goal: {terms.goal}"]
    lines += describing.scope("Scope", terms.scope, terms.forbid) + describing.binding(terms)
    whole = work.command("report")
    lines += describing.bounded(describing.caveats(task), whole)
    if task.cause:
        lines.append(f"Cause: {clip(task.cause, 1000)}")
    minor = [describing.finding(each) for each in describing.by_file(task.findings) if each.minor]
    lines += describing.bounded(minor, whole) + describing.bounded(describing.objections(task), whole)
    if task.outcome != "done":
        # Finished work matters less to a newcomer than what is left; an explorer's report is the exception.
        listed = sorted(task.assignments.values(), key=lambda each: (not each.is_open, each.writes))
        told = [
            describing.assignment(each, work.dispatcher.host, work.now, 300 if each.writes else 2000) for each in listed
        ]
        lines += some(told, 40, "\n").splitlines()
    data = {"task": work.journal.id, "state": task.outcome}
    if not task.is_open:
        lines += [*describing.checks(terms), f"Receipt: {call.printed(receipt_path(work))}"]
        return Reply(lines=lines, next=after_closing(work), data=data)
    lines += [
        f"{slot} running ({work.dispatcher.host.reach(task.claims[slot].holder)})" for slot in work.facts.reviewing
    ]
    lines += [*describing.checks(terms, work.facts), f"Changed: {describing.files(work.changes, 20)}"]
    settings = [terms.kind, "solo" if terms.solo else "reviewed", "commits allowed" if terms.commits else "no commits"]
    lines += [
        f"Terms: {', '.join(settings)}",
        f"Gaps: {', '.join(dict.fromkeys(gap.code for gap in work.gaps)) or 'none'}",
    ]
    return work.reply(*lines, **data)
