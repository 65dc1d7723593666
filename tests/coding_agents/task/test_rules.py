"""The rules behind `assign`, `take`, `collect`, `review` and `waive`, with no repository."""

from importlib import import_module
from pkgutil import iter_modules

import pytest

from coding_agents.messages import gaps as wordings
from coding_agents.messages.gaps.wording import words_for
from coding_agents.task.assignment import Assignment
from coding_agents.task.review import Claim
from coding_agents.task.rules import GapDetails, assigning, callers, reviewers, verdicts, waivers, workers
from coding_agents.task.rules.verdicts import Opinion, Ruling
from control_plane_schema.documents.actor import Actor
from support.tasks import facts_of, task_with

WORKER = Actor(id="worker", depth=1, parent="lead")


def codes(gaps):
    return [gap.code for gap in gaps]


def test_every_gap_has_words():
    for module in iter_modules(wordings.__path__):
        import_module(f"{wordings.__name__}.{module.name}")
    kinds = [GapDetails]
    while kinds:
        kind = kinds.pop()
        kinds += kind.__subclasses__()
        is_ours = kind.__module__.startswith("coding_agents.") and hasattr(kind, "code")
        if is_ours:  # Its words are looked for in the module that has the name of its own.
            assert words_for.dispatch(kind).__module__ == f"{wordings.__name__}.{kind.__module__.rpartition('.')[2]}"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ({"name": "review"}, ["bad-name"]),
        ({"name": "first"}, ["bad-name"]),
        ({"name": "second", "covers": ["AC9"]}, ["unknown-id"]),
        ({"name": "second", "scope": ["docs"]}, ["out-of-scope"]),
        ({"name": "second", "scope": ["src/a"]}, ["scope-overlap"]),
        ({"name": "second", "scope": ["src/a"], "after": ["first"]}, []),
        ({"name": "second", "role": "explorer"}, []),
    ],
)
def test_an_assignment_must_be_sound(new, expected):
    task = task_with(assignments={"first": Assignment(name="first")})
    assert codes(assigning.may_assign(task, Assignment(**new))) == expected


def test_work_has_one_holder_until_it_is_taken_over():
    held = Assignment(name="part", state="running", holder=WORKER)
    task = task_with(assignments={"part": held})
    assert codes(workers.may_take(task, facts_of(task), Actor(id="twin"), held, over=False)) == ["already-taken"]
    assert workers.may_take(task, facts_of(task), Actor(id="twin"), held, over=True) == []
    assert workers.may_take(task, facts_of(task), WORKER, held, over=False) == []


def test_a_result_needs_a_change_and_the_terms_that_it_was_taken_under():
    part = Assignment(name="part", state="running", holder=WORKER)
    task = task_with(assignments={"part": part})
    part.terms = workers.terms_digest(task, part)
    assert codes(workers.result_stands(task, WORKER, part, [], [])) == ["no-change"]
    assert workers.result_stands(task, WORKER, part, ["src/a"], []) == []
    task.terms.criteria.pop()
    assert codes(workers.result_stands(task, WORKER, part, ["src/a"], [])) == ["superseded"]


@pytest.mark.parametrize(
    ("reviewer", "independence"),
    [
        (Actor(id="fresh", depth=1, parent="lead"), "independent"),
        (Actor(id="unseen"), "unknown"),
        (Actor(id="lead", depth=0), "self-reviewed"),
        (Actor(id="fork", depth=1, parent="lead", inherits=["lead"]), "self-reviewed"),
    ],
)
def test_only_a_fresh_thread_is_independent(reviewer, independence):
    task = task_with(leads=["lead"], authors={"lead": None})
    assert reviewers.independence(task, reviewer, "review") == independence
    gaps = reviewers.may_take_review(task, facts_of(task), reviewer, "review", over=False)
    assert codes(gaps) == (["not-independent"] if independence == "self-reviewed" else [])


def test_the_worst_word_on_an_item_counts_and_all_is_the_rest():
    task = task_with()
    rulings = [Ruling(["all"], "pass"), Ruling(["ac2"], "unknown", "not tried"), Ruling(["AC2"], "fail", "slow")]
    claim = Claim(holder=WORKER, seen="seen", terms=[])
    review = verdicts.review_of(task, facts_of(task), "review", claim, Opinion(rulings, [], ["A typo"], []))
    assert review.verdicts == {"AC1": ("pass", ""), "AC2": ("fail", "not tried; slow")}
    assert verdicts.held_against(task, review) == ["AC2"]


def test_a_waiver_names_the_present_instances():
    task = task_with()
    facts = facts_of(task, weakened=[("test_a", "is gone")])
    assert waivers.waiver_subjects(task, facts, "tests-weakened", []) == ["test_a"]
    assert codes(waivers.may_waive(task, facts, "no-tests", [])) == ["nothing-to-waive"]
    assert codes(waivers.may_waive(task, facts, "review-missing", [])) == ["not-waivable"]


def test_a_worker_means_its_own_task_and_cannot_steer_it():
    tasks = {"T1": task_with(leads=["other"]), "T2": task_with(leads=["lead"], workers={"worker": "part"})}
    assert callers.likeliest_tasks(tasks, WORKER, "", set()) == ["T2"]
    assert codes(callers.only_for_parent(tasks["T2"], "T2", WORKER)) == ["not-yours"]
