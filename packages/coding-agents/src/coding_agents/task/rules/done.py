"""Whether a task is done.

With no gap left, these hold:
- every change lies in the scope, the brief is the frozen one, and HEAD obeys the commit policy;
- the disk holds what git would commit: no conflict, no new source that it ignores, no narrower checkout;
- no assignment is open;
- every check passed on this tree and executed a test if it counts any, and no test was weakened;
- the proof followed those runs, and each of its doubts is answered;
- a fix has a test that fails without it, and a cause;
- every required review judged these very changes under these terms, passed every item and left no finding open;
- any exception is a waiver that names the very instance.
"""

from coding_agents.task.facts import Facts
from coding_agents.task.rules import GapDetails, change, checks, doubts, reviews, workers
from coding_agents.task.state import Task

_RULES = (
    change.brief_is_frozen,
    change.commits_are_allowed,
    change.nothing_is_hidden,
    change.scope_is_kept,
    workers.assignments_are_in,
    change.something_changed,
    checks.tests_are_kept,
    checks.checks_passed,
    doubts.proof_was_made,
    checks.fix_is_proved,
    reviews.review_gaps,
    doubts.doubts_are_answered,
)


def judge(task: Task, facts: Facts) -> list[GapDetails]:
    gaps: list[GapDetails] = []
    for rule in _RULES:
        gaps += rule(task, facts)
    return gaps
