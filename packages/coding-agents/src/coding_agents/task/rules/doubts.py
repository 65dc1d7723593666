"""The rules on the proof, and on who answers its doubts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coding_agents.task.doubts import Answer, DoubtGroup, NumberedDoubt, key_of, open_groups
from coding_agents.task.facts import Facts
from coding_agents.task.proof import Proof
from coding_agents.task.records import Answered, Reviewed
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.checks import all_are_settled
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW


class Acceptance(NamedTuple):
    """Why the doubts with these ids, as they were typed, are fine."""

    ids: list[str]
    why: str


class ProofMissing(GapDetails):
    code = "check-stale"


class DoubtOpen(GapDetails):
    """`ids` are those of all the open doubts, which share one way out."""

    code = "doubt-open"
    group: DoubtGroup
    ids: list[str]
    solo: bool


class DoubtUnanswered(GapDetails):
    """A review would pass the work without a word on this doubt."""

    code = "doubt-open"
    group: DoubtGroup
    ids: list[str]


class NoSuchDoubt(GapDetails):
    code = "unknown-id"
    ids: list[str]
    known: list[str]


def numbered_doubts(task: Task, proof: Proof | None) -> list[NumberedDoubt]:
    """An author's answer counts only under --solo."""
    numbered = {}
    for doubt in proof.doubts if proof else []:
        key = key_of(doubt)
        answer = task.answers.get(key)
        if answer and not task.terms.solo and is_authors(task, answer):
            answer = None
        numbered[key] = NumberedDoubt(task.doubt_ids[key], doubt, answer)
    return list(numbered.values())


def is_authors(task: Task, answer: Answer) -> bool:
    """A caller with no thread is taken for the author wherever an author could answer."""
    return answer.by.id in task.authors or (answer.under_solo and not answer.by.id)


def no_longer_run(proof: Proof | None, already_weakened: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The tests that only running shows to be lost, each with what became of it."""
    known = {_title(subject) for subject, _ in already_weakened}
    lost = [name for name in proof.no_longer_run if _title(name) not in known] if proof else []
    return [(name, "ran at the baseline, and no longer runs") for name in lost]


def proof_was_made(task: Task, facts: Facts) -> Iterator[GapDetails]:
    """The runs may count while the examination does not: after an amendment, or an edit that no check depends on."""
    # With the proof off the change is still read, except in a task that was checked in format 1.
    is_examined = task.terms.proof != 0 or bool(task.examinations)
    if task.is_open and is_examined and facts.proof is None and all_are_settled(task, facts):
        yield ProofMissing()


def proof_can_go_on(task: Task, facts: Facts) -> bool:
    """Whether the failure that kept `check` from its experiments has since been waived."""
    return facts.proof_was_cut_short and task.terms.proof != 0 and all_are_settled(task, facts)


def doubts_are_answered(task: Task, facts: Facts) -> Iterator[GapDetails]:
    if task.terms.is_audit:
        return
    groups = open_groups(facts.doubts)
    for group in groups:
        yield DoubtOpen(group, [each.id for each in groups], task.terms.solo)


def unknown_doubts(facts: Facts, accepted: list[Acceptance]) -> list[GapDetails]:
    known = {numbered.id for numbered in facts.doubts}
    unknown = [id for acceptance in accepted for id in acceptance.ids if id.upper() not in known]
    return [NoSuchDoubt(unknown, [group.id for group in open_groups(facts.doubts)])] if unknown else []


def answers_of(facts: Facts, accepted: list[Acceptance]) -> Answered:
    members = {numbered.id: [numbered] for numbered in facts.doubts}
    members |= {group.id: group.members for group in open_groups(facts.doubts)}
    answers: dict[str, str] = {}
    for acceptance in accepted:
        for id in acceptance.ids:
            answers |= {key_of(numbered.doubt): acceptance.why for numbered in members[id.upper()]}
    return Answered(answers=answers)


def answers_for_doubts(task: Task, slot: str) -> bool:
    """Whether this slot's reviewer must answer them: with concerns, that is the first concern's."""
    return not task.terms.is_audit and slot in (GENERAL_REVIEW, *task.terms.required_reviews()[:1])


def left_unanswered(task: Task, facts: Facts, review: Reviewed, answered: Answered) -> list[GapDetails]:
    """The doubts that stop this review. A rejection needs no answers, nor does an incomplete verdict."""
    judges_all = {*facts.judgements(), *review.verdicts} >= set(task.terms.judged_ids())
    if review.rejects or not judges_all or not answers_for_doubts(task, review.slot):
        return []
    groups = [group for group in open_groups(facts.doubts) if key_of(group.members[0].doubt) not in answered.answers]
    return [DoubtUnanswered(group, [each.id for each in groups]) for group in groups]


def _title(name: str) -> str:
    """A test's name without its file, class or suite."""
    return re.split(r"::| > |\.(?=\w+$)", name)[-1]
