from collections.abc import Iterator
from typing import Annotated

from typer import Option

from coding_agents.commands import options as flag
from coding_agents.commands.lookup import writing
from coding_agents.measure.changes import keep_changes
from coding_agents.measure.facts import gather_facts
from coding_agents.messages.gaps import refuse_any
from coding_agents.messages.spelling import resolve_flag, spelling_for
from coding_agents.messages.steps import reply_with_step
from coding_agents.task.facts import Facts
from coding_agents.task.records import Answered, Reviewed, ReviewSpoiled
from coding_agents.task.review import Claim, VerdictResult
from coding_agents.task.rules import doubts, reviewers, verdicts
from coding_agents.task.rules.verdicts import Opinion, Ruling
from coding_agents.task.sources import id_list
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Texts, stated
from control_plane_schema.documents.reply import END_TURN, Reply, refusal
from control_plane_schema.documents.text import counted, some
from control_plane_schema.journal.journal import Journal


def review(
    call: Call,
    passed: Annotated[Texts, Option("--pass", metavar="IDS|all", help="Met; all is the rest.")] = None,
    fail: Annotated[Texts, Option(metavar="'ID: why'", help="Not met.")] = None,
    unknown: Annotated[Texts, Option(metavar="'ID: why'", help="Could not be judged.")] = None,
    finding: Annotated[Texts, Option(metavar="TEXT", help="A fault that must be repaired.")] = None,
    minor: Annotated[Texts, Option(metavar="TEXT", help="A remark that blocks nothing.")] = None,
    resolve: Annotated[Texts, Option(metavar="IDS", help="Findings that no longer stand.")] = None,
    accept: flag.Accept = None,
) -> Reply:
    """Record a verdict. Recording a rejection succeeds too.

    A verdict holds for the changes and terms that the reviewer saw; a second round gets only what changed since. A
    review cannot pass while a doubt is unanswered, but a rejection needs no answers. A doubt that arises after a
    passing review is reviewed alone, and that counts as no round.

    With concerns, each reviewer judges every item with its own focus and resolves its own findings. The worst verdict
    counts, and the first concern's reviewer answers the doubts.
    """
    gives_verdict = any((passed, fail, unknown, finding, minor, resolve))
    if not gives_verdict and not accept:
        raise refusal("usage", "No verdict was given", "Add --pass, --fail, --unknown or --finding", status=2)
    opinion = Opinion(
        rulings=[Ruling(id_list(passed), "pass"), *_rulings("unknown", unknown), *_rulings("fail", fail)],
        findings=[stated(text, "--finding") for text in finding or []],
        minor=[stated(text, "--minor") for text in minor or []],
        resolves=id_list(resolve),
    )
    accepted = flag.acceptances(accept)
    with writing(call) as journal:
        task, command = journal.state, spelling_for(call, journal)
        facts = gather_facts(call, journal)
        slot, claim = _claim(call, journal, facts)
        refuse_any(doubts.unknown_doubts(facts, accepted), command)
        answered = doubts.answers_of(facts, accepted)
        if task.terms.solo and slot not in facts.reviewing and not gives_verdict:
            return _only_answer(call, journal, facts, answered)
        refuse_any(verdicts.faults_in(task, facts, slot, opinion), command)
        record = verdicts.review_of(task, facts, slot, claim, opinion)
        refuse_any(doubts.left_unanswered(task, facts, record, answered), command)
        against = verdicts.held_against(task, record)
        if answered.answers:
            journal.append(answered, call.caller)
        journal.append(record, call.caller)

    facts = gather_facts(call, journal, facts.tree)
    told = [_what_was_recorded(task, facts, record, against)]
    if answered.answers:
        told.append(_what_was_accepted(accepted))
    reply = reply_with_step(call, journal, facts, *told, findings=[each.id for each in record.findings])
    reply.next = _chance_to_complete(call, journal, facts, slot, against) or reply.next
    return reply


def _rulings(result: VerdictResult, texts: Texts) -> Iterator[Ruling]:
    for text in texts or []:
        ids, why = flag.ids_and_reason(text, f"--{result}")
        yield Ruling(ids, result, why)


def _only_answer(call: Call, journal: Journal[Task], facts: Facts, answered: Answered) -> Reply:
    """Under --solo, the author may answer doubts without giving a verdict."""
    journal.append(answered, call.caller)
    facts = gather_facts(call, journal, facts.tree)
    return reply_with_step(call, journal, facts, f"Answered {counted(len(answered.answers), 'doubt')}")


def _claim(call: Call, journal: Journal[Task], facts: Facts) -> tuple[str, Claim]:
    """The slot that the caller reviews in, and what it saw. Refuses a caller that may give no verdict."""
    task = journal.state
    slot = reviewers.held_slot(task, facts, call.caller)
    gaps = reviewers.may_give_verdict(task, facts, call.caller, slot)
    if reviewers.is_spoiled(task, facts, slot):
        journal.append(ReviewSpoiled(slot=slot), call.caller)
    refuse_any(gaps, spelling_for(call, journal))
    claim = Claim(holder=call.caller, seen="", terms=task.terms.judged_digests())
    if slot:
        claim.seen, claim.terms = task.claims[slot].seen, task.claims[slot].terms
    else:  # Under --solo, a review needs no `take`.
        claim.seen = keep_changes(call, journal, facts)
    return slot or GENERAL_REVIEW, claim


def _what_was_recorded(task: Task, facts: Facts, record: Reviewed, against: list[str]) -> str:
    passed = [id for id, verdict in record.verdicts.items() if verdict.result == "pass"]
    if against:
        line = f"Rejected: {some(against)}; passed: {some(passed) or 'none'}"
    elif passed:
        line = f"Passed: {some(passed)}"
    else:
        line = "Recorded"
    minor = [finding.id for finding in record.findings if finding.minor]
    for label, ids in ("minor", minor), ("resolved", record.resolved), ("not judged", _unjudged(task, facts)):
        if ids:
            line += f"; {label}: {some(ids)}"
    return line


def _what_was_accepted(accepted: list[doubts.Acceptance]) -> str:
    ids = []
    for acceptance in accepted:
        ids += acceptance.ids
    return f"Accepted: {some(ids)}"


def _chance_to_complete(call: Call, journal: Journal[Task], facts: Facts, slot: str, against: list[str]) -> str:
    """The next step for a reviewer who left an item unjudged or an earlier finding unresolved; else empty."""
    task, command = journal.state, spelling_for(call, journal)
    if not task.is_worker(call.caller) or not reviewers.left_something_unsaid(task, facts, call.caller, slot):
        return ""
    if _unjudged(task, facts):
        rest = "review --pass IDS"
    elif against:
        rest = "review"
    else:
        return ""
    rest += resolve_flag(task.blocking_ids(slot))
    return f"if you left that out by mistake, `{command(f'take {slot}')}` and `{command(rest)}`; else {END_TURN}"


def _unjudged(task: Task, facts: Facts) -> list[str]:
    judged = facts.judgements()
    return [id for id in task.terms.judged_ids() if id not in judged]
