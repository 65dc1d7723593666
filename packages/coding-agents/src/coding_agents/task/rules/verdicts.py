"""What a reviewer said, and the record that it makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from coding_agents.task.facts import Facts
from coding_agents.task.records import Reviewed
from coding_agents.task.review import Claim, Finding, Verdict, VerdictResult
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.reviewers import independence
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW

ALL = "all"


class Ruling(NamedTuple):
    """One result for the ids as they were typed. `all` stands for those that no earlier ruling named."""

    ids: list[str]
    result: VerdictResult
    why: str = ""


@dataclass
class Opinion:
    """`rulings` go from the best result to the worst."""

    rulings: list[Ruling]
    findings: list[str]
    minor: list[str]
    resolves: list[str]


class NoSuchItem(GapDetails):
    code = "unknown-id"
    ids: list[str]
    known: list[str]


class NoSuchFinding(GapDetails):
    code = "unknown-id"
    ids: list[str]
    known: list[str]


class NothingJudged(GapDetails):
    code = "criterion-unmet"


def faults_in(task: Task, facts: Facts, slot: str, opinion: Opinion) -> list[GapDetails]:
    named = []
    for ruling in opinion.rulings:
        named += ruling.ids
    items = task.terms.judged_ids()
    unknown = _unknown(named, items)
    if unknown:
        return [NoSuchItem(unknown, items)]
    adds_to_earlier = any(slot in (review.slot, GENERAL_REVIEW) for review in facts.reviews)
    if not named and not opinion.findings and not adds_to_earlier:
        return [NothingJudged()]
    findings = [finding.id for finding in task.findings]
    unknown = _unknown(opinion.resolves, findings)
    if unknown:
        return [NoSuchFinding(unknown, findings)]
    return []


def review_of(task: Task, facts: Facts, slot: str, claim: Claim, opinion: Opinion) -> Reviewed:
    """`claim` is held by the reviewer."""
    named = set(map(str.casefold, opinion.resolves))
    resolved = [finding.id for finding in task.findings_for(slot) if ALL in named or finding.id.casefold() in named]
    review = Reviewed(
        slot=slot,
        seen=claim.seen,
        terms=claim.terms,
        verdicts=_verdicts(task, opinion.rulings),
        rejects=False,
        independence=independence(task, claim.holder, slot),
        findings=list(_new_findings(task, slot, claim, opinion)),
        resolved=resolved,
        notices=[],
    )
    review.rejects = bool(held_against(task, review))
    overturned = list(_overturned(task, facts, review))
    if overturned:
        review.notices = [f"A reviewer overturned a rejection with no change: {'; '.join(overturned)}"]
    return review


def held_against(task: Task, review: Reviewed) -> list[str]:
    """The ids of the items and findings for which a review that is about to be recorded rejects the work."""
    against = [id for id, verdict in review.verdicts.items() if verdict.result != "pass"]
    against += [id for id in task.blocking_ids(review.slot) if id not in review.resolved]
    return against + [finding.id for finding in review.findings if finding.blocks]


def _unknown(typed: list[str], known: list[str]) -> list[str]:
    spellings = {ALL, *map(str.casefold, known)}
    return [id for id in typed if id.casefold() not in spellings]


def _verdicts(task: Task, rulings: list[Ruling]) -> dict[str, Verdict]:
    """The worst word on an item comes last and counts, and every reason is kept."""
    items = task.terms.judged_ids()
    verdicts: dict[str, Verdict] = {}
    spoken_for: set[str] = set()
    for ruling in rulings:
        ids = _ruled_on(ruling, items, spoken_for)
        for id in ids:
            why = ruling.why
            if id in verdicts and verdicts[id].why:
                why = f"{verdicts[id].why}; {why}"
            verdicts[id] = Verdict(ruling.result, why)
        if ruling.result == "pass":  # `--pass all` means the rest, so it keeps nothing from a later `--fail all`.
            ids = _named_by(ruling, items)
        spoken_for.update(ids)
    return verdicts


def _named_by(ruling: Ruling, items: list[str]) -> list[str]:
    """The items that it names outright, spelt as the contract spells them."""
    by_spelling = {id.casefold(): id for id in items}
    return [by_spelling[id] for id in map(str.casefold, ruling.ids) if id != ALL]


def _ruled_on(ruling: Ruling, items: list[str], spoken_for: set[str]) -> list[str]:
    named = _named_by(ruling, items)
    if ALL not in map(str.casefold, ruling.ids):
        return named
    return [id for id in items if id in named or id not in spoken_for]


def _new_findings(task: Task, slot: str, claim: Claim, opinion: Opinion) -> Iterator[Finding]:
    for position, text in enumerate(opinion.findings + opinion.minor):
        yield Finding(
            id=f"F{len(task.findings) + position + 1}",
            text=text,
            minor=position >= len(opinion.findings),
            slot=slot,
            by=str(claim.holder),
            seen=claim.seen,
        )


def _overturned(task: Task, facts: Facts, review: Reviewed) -> Iterator[str]:
    """The earlier objections that this review drops, though the files and the item are the same."""
    objections: dict[str, Verdict] = {}
    for earlier in task.reviews:
        if earlier.slot == review.slot and earlier.rejects and not facts.moved_since(earlier.seen):
            reworded = task.terms.reworded_since(earlier.terms)
            objections |= {id: verdict for id, verdict in earlier.objections().items() if id not in reworded}
    for id, objection in objections.items():
        if id in review.verdicts and review.verdicts[id].result == "pass":
            yield f"{id} ({objection.why})"
    for finding in task.findings:
        if finding.id in review.resolved and finding.blocks and not facts.moved_since(finding.seen):
            yield f"{finding.id} ({finding.text})"
