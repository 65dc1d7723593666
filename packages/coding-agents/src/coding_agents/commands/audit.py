from collections.abc import Iterator

from coding_agents.commands.lookup import reading
from coding_agents.measure.facts import gather_facts
from coding_agents.messages import lines, proof
from coding_agents.messages.gaps import in_words
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import after_closing, next_words
from coding_agents.task.facts import Facts
from coding_agents.task.rules.change import Committed
from coding_agents.task.rules.done import judge
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import tidy


def audit(call: Call) -> Reply:
    """Set the contract against the evidence, with every gap. Writes nothing."""
    journal = reading(call)
    task, terms, command = journal.state, journal.state.terms, spelling_for(call, journal)
    facts = gather_facts(call, journal)
    gaps = judge(task, facts)
    if not task.is_open:  # Committing is the user's right once the task is closed.
        gaps = [gap for gap in gaps if not isinstance(gap, Committed)]

    told = [f"{journal.id} {task.outcome}: {terms.goal}", *_judged_items(task, facts)]
    told += lines.checks(terms, facts.runs)
    told += lines.scope("Scope", terms.scope, terms.forbid)
    told.append(f"Changed: {lines.files(facts.changes, 30)}")
    told += _remarks(task, whole=command("report"))
    if facts.proof:
        told += proof.lines(facts.proof, naming_red=True)
    if terms.is_audit:
        told += proof.doubt_lines(facts.doubts)
    data = {"task": journal.id, "contract": terms} | proof.as_data(facts.proof, facts.doubts)
    step = next_words(call, journal, facts) if task.is_open else after_closing(task)
    return Reply(lines=told, gaps=in_words(gaps, command), next=step, data=data)


def _remarks(task: Task, whole: str) -> list[str]:
    """What is on record and is no gap. `whole` is the command that prints all of it."""
    findings = task.findings if task.terms.is_audit else task.minor_findings()
    told = lines.bounded(lines.caveats(task), whole)
    told += lines.bounded(lines.findings(findings), whole)
    for question in task.terms.questions:
        told.append(f"Open question: {tidy(question)}")
    return told


def _judged_items(task: Task, facts: Facts) -> Iterator[str]:
    judgements = facts.judgements()
    for item in task.terms.judged_items():
        judgement = judgements.get(item.id)
        verdict = f"{judgement.result} by {judgement.review.holder}" if judgement else "unjudged"
        yield f"{item.id} [{verdict}] {tidy(item.text)}"
