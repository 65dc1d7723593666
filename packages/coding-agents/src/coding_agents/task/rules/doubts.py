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
    if proof is None:
        return []
    numbered = {}
    for doubt in proof.doubts:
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
    if proof is None:
        return []
    known = {_title(subject) for subject, _ in already_weakened}
    return [
        (name, "ran at the baseline, and no longer runs") for name in proof.no_longer_run if _title(name) not in known
    ]


def proof_was_made(task: Task, facts: Facts) -> Iterator[GapDetails]:
    """The runs may count while the examination does not: after an amendment, or an edit beside the checks."""
    if not task.is_open or facts.proof is not None:
        return
    if not task.terms.checks:  # Such a task needs no `check`, but an edit must not be a way out of its doubts.
        is_missing = bool(task.doubt_ids)
    else:  # With the proof off the change is still read, except in a task that was checked in format 1.
        is_missing = all_are_settled(task, facts) and (task.terms.proof != 0 or bool(task.examinations))
    if is_missing:
        yield ProofMissing()


def proof_is_no_longer_held_up(task: Task, facts: Facts) -> bool:
    """Whether the failure that kept `check` from its experiments has since been waived.

    That is a step to take and no gap, as no proof that was not measured is. The receipt warns of it.
    """
    any_test_ran = any(run.counts and run.counts.executed for run in facts.runs.values())
    return facts.proof_was_cut_short and task.terms.proof != 0 and any_test_ran and all_are_settled(task, facts)


def doubts_are_answered(task: Task, facts: Facts) -> Iterator[GapDetails]:
    if task.terms.is_audit:
        return
    groups = open_groups(facts.doubts)
    for group in groups:
        yield DoubtOpen(group, _ids(groups), task.terms.solo)


def unknown_doubts(facts: Facts, accepted: list[Acceptance]) -> list[GapDetails]:
    known = {numbered.id for numbered in facts.doubts}
    unknown = []
    for acceptance in accepted:
        unknown += [id for id in acceptance.ids if id.upper() not in known]
    if not unknown:
        return []
    return [NoSuchDoubt(unknown, _ids(open_groups(facts.doubts)))]


def answers_of(facts: Facts, accepted: list[Acceptance]) -> Answered:
    """An answer to the id of an open group is one to each of its members."""
    members = {numbered.id: [numbered] for numbered in facts.doubts}
    for group in open_groups(facts.doubts):
        members[group.id] = group.members
    answers = {}
    for acceptance in accepted:
        for id in acceptance.ids:
            for numbered in members[id.upper()]:
                answers[key_of(numbered.doubt)] = acceptance.why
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
    return [DoubtUnanswered(group, _ids(groups)) for group in groups]


def _ids(groups: list[DoubtGroup]) -> list[str]:
    return [group.id for group in groups]


def _title(name: str) -> str:
    """A test's name without its file, class or suite."""
    return re.split(r"::| > |\.(?=\w+$)", name)[-1]
