from typing import Annotated

from typer import Option

from coding_agents.call import Call
from coding_agents.commands import options as flag
from coding_agents.messages import lines as describing
from coding_agents.task import reviewing
from coding_agents.task.judge import resolving
from coding_agents.task.parts import Claim, Finding, Result
from coding_agents.task.terms import GENERAL_REVIEW
from coding_agents.work import END_TURN, Work
from control_plane_schema.console.options import id_list, stated
from control_plane_schema.documents.reply import Gap, Refusal, Reply, refusal
from control_plane_schema.documents.text import one_line, some

Verdicts = dict[str, tuple[Result, str]]


def review(
    call: Call,
    passed: Annotated[flag.Texts, Option("--pass", metavar="IDS|all", help="Met; all is the rest.")] = None,
    fail: Annotated[flag.Texts, Option(metavar="'ID: why'", help="Not met.")] = None,
    unknown: Annotated[flag.Texts, Option(metavar="'ID: why'", help="Could not be judged.")] = None,
    finding: Annotated[flag.Texts, Option(metavar="TEXT", help="A fault that must be repaired.")] = None,
    minor: Annotated[flag.Texts, Option(metavar="TEXT", help="A remark that blocks nothing.")] = None,
    resolve: Annotated[flag.Texts, Option(metavar="IDS", help="Findings that no longer stand.")] = None,
) -> Reply:
    """Record a verdict. Recording a rejection succeeds too."""
    if not any((passed, fail, unknown, finding, minor, resolve)):
        raise refusal("usage", "No verdict was given", "Add --pass, --fail, --unknown or --finding", status=2)
    with call.writing() as journal:
        work, task = Work(call, journal), journal.state
        slot, claim = _standing(work)
        verdicts = _verdicts(work, id_list(passed), {"unknown": unknown or [], "fail": fail or []})
        if not verdicts and not finding and not any(each.slot == slot for each in work.facts.reviews):
            raise refusal("criterion-unmet", "No item was judged", "Run it again with --pass, --fail or --unknown")
        resolved = _resolved(work, slot, id_list(resolve))
        texts = [(text, False) for text in finding or []] + [(text, True) for text in minor or []]
        findings = [
            Finding(
                id=f"F{number}",
                text=stated(text, "--finding"),
                minor=is_minor,
                slot=slot,
                by=str(call.caller),
                seen=claim.seen,
            )
            for number, (text, is_minor) in enumerate(texts, len(task.findings) + 1)
        ]
        own = [each for each in task.findings_for(slot) if each.id not in resolved] + findings
        against = [id for id, (result, _) in verdicts.items() if result != "pass"] + [
            each.id for each in own if each.blocks
        ]
        work.record(
            "review",
            slot=slot,
            seen=claim.seen,
            terms=claim.terms,
            verdicts=verdicts,
            rejects=bool(against),
            independence=reviewing.independence(task, call.caller, slot),
            findings=findings,
            resolved=resolved,
            notices=_overturned(work, slot, verdicts, resolved),
        )
    line = f"Rejected: {some(against)}" if against else "Passed"
    judged = work.facts.verdicts()
    if unjudged := [item.id for item in task.terms.judged_items() if item.id not in judged]:
        line = f"{line if against else 'Recorded'}; not judged: {some(unjudged)}"
    reply = work.reply(line, findings=[each.id for each in findings])
    if (unjudged or against) and reviewing.is_incomplete(work, slot) and task.is_worker(call.caller):
        rest = f"review{' --pass IDS' if unjudged else ''}{resolving(task, slot)}"
        again = f"`{work.command(f'take {slot}')}` and `{work.command(rest)}`"
        reply.next = f"if you left that out by mistake, {again}; else {END_TURN}"
    return reply


def _standing(work: Work) -> tuple[str, Claim]:
    """The review that the caller holds. Under --solo, one needs no `take`."""
    task, me = work.task, work.call.caller
    slot = next((name for name, claim in reversed(task.claims.items()) if claim.holder.id == me.id), "")
    if task.terms.solo and not (slot and work.holds(task.claims[slot])) and not task.is_worker(me):
        if gaps := reviewing.round_gaps(work, GENERAL_REVIEW):
            raise Refusal(*gaps)
        return GENERAL_REVIEW, Claim(holder=me, seen=work.keep_changes(), terms=task.terms.judged_digests())
    if not slot:
        slot = task.workers[me.id] if reviewing.is_review(task.workers.get(me.id, "")) else GENERAL_REVIEW
        if me.id in task.spoiled:
            raise _stale(
                slot, "the task's files moved during your review", f"{END_TURN.capitalize()}; a fresh reviewer is due"
            )
        if slot in task.claims and me.id in task.workers:
            raise refusal("superseded", "another reviewer holds it now", END_TURN.capitalize(), slot)
        untaken = Gap(
            code="review-missing", subject=slot, message="you hold no review", fix=work.command(f"take {slot}")
        )
        raise Refusal(*reviewing.independence_gaps(work, slot) or [untaken])
    claim, again = task.claims[slot], f"`{work.command(f'take {slot}')}` again"
    if moved := work.moved_since(claim.seen):
        reviewing.void_if_spoiled(work, slot)
        fix = again if slot in task.claims else f"a fresh reviewer runs `{work.command(f'take {slot}')}`"
        raise _stale(
            slot, f"changed during the review: {describing.files(moved)}", f"Tell the parent; after a check, {fix}"
        )
    if not work.holds(claim):
        message = "the terms were amended during the review"
        raise Refusal(
            *(Gap(code=code, subject=slot, message=message, fix=again) for code in ("superseded", "review-stale"))
        )
    if gaps := reviewing.independence_gaps(work, slot):
        raise Refusal(*gaps)
    return slot, claim


def _stale(slot: str, message: str, fix: str) -> Refusal:
    return refusal("review-stale", message, fix, slot)


def _verdicts(work: Work, passed: list[str], others: dict[Result, list[str]]) -> Verdicts:
    known = {item.id.casefold(): item.id for item in work.task.terms.judged_items()}
    named: list[tuple[str, Result, str]] = [(id, "pass", "") for id in passed if id.casefold() != "all"]
    for result, texts in others.items():
        for ids, _, why in (text.partition(":") for text in texts):
            if not why.strip():
                raise refusal("usage", "needs a reason", f"Write --{result} 'ID: why'", ids, status=2)
            judged = {name.casefold() for name, _, _ in named}
            rest = [id for key, id in known.items() if key not in judged]
            named += [(id, result, one_line(why)) for id in (rest if ids.strip() == "all" else id_list([ids]))]
    if wrong := [id for id, _, _ in named if id.casefold() not in known]:
        raise refusal(
            "unknown-id",
            "nothing to judge by that id",
            f"Use {some(known.values(), 20)}, or --finding TEXT",
            some(wrong),
        )
    verdicts: Verdicts = dict.fromkeys(known.values() if "all" in map(str.casefold, passed) else [], ("pass", ""))
    for id, result, why in named:  # The worst word comes last, and every reason is kept.
        earlier = verdicts.get(known[id.casefold()], ("pass", ""))[1]
        verdicts[known[id.casefold()]] = (result, f"{earlier}; {why}" if earlier else why)
    return verdicts


def _resolved(work: Work, slot: str, ids: list[str]) -> list[str]:
    known = [each.id for each in work.task.findings]
    if wrong := [id for id in ids if id.upper() not in [*known, "ALL"]]:
        raise refusal(
            "unknown-id", "no such finding", f"Use {some(known)}" if known else "Leave out --resolve", some(wrong)
        )
    named = set(map(str.upper, ids))
    return [each.id for each in work.task.findings_for(slot) if named & {each.id, "ALL"}]


def _overturned(work: Work, slot: str, verdicts: Verdicts, resolved: list[str]) -> list[str]:
    task = work.task
    same_files = [
        each for each in task.reviews if each.slot == slot and each.rejects and not work.moved_since(each.seen)
    ]
    rejected = {id: why for each in same_files for id, (result, why) in each.verdicts.items() if result != "pass"}
    overturned = [f"{id} ({why})" for id, why in rejected.items() if verdicts.get(id, ("",))[0] == "pass"]
    overturned += [
        f"{f.id} ({f.text})" for f in task.findings if f.id in resolved and f.blocks and not work.moved_since(f.seen)
    ]
    return [f"{work.call.caller} overturned a rejection with no change: {'; '.join(overturned)}"] if overturned else []
