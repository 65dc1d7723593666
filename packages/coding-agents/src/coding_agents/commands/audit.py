from coding_agents.call import Call
from coding_agents.messages import lines as describing
from coding_agents.receipt.closing import after_closing
from coding_agents.work import Work
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import one_line


def audit(call: Call) -> Reply:
    """Set the contract against the evidence, with every gap. Writes nothing."""
    work = Work(call, call.task(closed=True))
    task, verdicts = work.task, work.facts.verdicts()
    lines = [f"{work.journal.id} {task.outcome}, epoch {task.epoch}: {task.terms.goal}"]
    for item in task.terms.judged_items():
        verdict = f"{found[0]} by {found[2].holder}" if (found := verdicts.get(item.id)) else "unjudged"
        lines.append(f"{item.id} [{verdict}] {one_line(item.text)}")
    lines += describing.checks(task.terms, work.facts) + describing.scope("Scope", task.terms.scope, task.terms.forbid)
    lines.append(f"Changed: {describing.files(work.changes, 30)}")
    findings = [each for each in describing.by_file(task.findings) if task.terms.kind == "audit" or each.minor]
    for listed in describing.caveats(task), list(map(describing.finding, findings)):
        lines += describing.bounded(listed, work.command("report"))
    lines += [f"Open question: {one_line(text)}" for text in task.terms.questions]
    # Committing is the user's right once the task is closed.
    gaps = [gap for gap in work.gaps if task.is_open or gap.code != "committed"]
    step = work.next() if task.is_open else after_closing(work)
    return Reply(lines=lines, gaps=gaps, next=step, data={"task": work.journal.id, "contract": task.terms})
