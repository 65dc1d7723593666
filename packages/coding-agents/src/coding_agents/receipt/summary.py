"""The first lines of a receipt, for people: its headline and its notices."""

from collections.abc import Iterator

from coding_agents.messages import lines, proof
from coding_agents.task import diffs
from coding_agents.task.extent import Extent, count_files
from coding_agents.task.facts import Facts
from coding_agents.task.proof import BaselineRun
from coding_agents.task.rules.checks import failing_tests, none_can_fail, waived_failures
from coding_agents.task.rules.reviews import least_independence
from coding_agents.task.state import Task
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.receipt import Independence, LeftOut, Outcome
from control_plane_schema.documents.rules import tally_of_checks
from control_plane_schema.documents.text import counted, one_line, some

REVIEW_WORDS: dict[Independence | None, str] = {
    "independent": "independently reviewed",
    "unknown": "reviewed, independence unknown",
    "self-reviewed": "self-reviewed",
    "checks-alone": "solo, self-reviewed by checks alone",
    None: "not reviewed",
}
WHY_UNKNOWN = "Independence unknown: Codex has no record of the reviewer."


def headline(task: Task, facts: Facts, extent: Extent | None, outcome: Outcome, reason: str) -> str:
    if reason:
        return f"{outcome}: {one_line(reason)}"
    if task.terms.is_audit:
        parts = [_audit_result(task, facts)]
    else:
        parts = [f"{counted(count_files(facts.changes, extent), 'file')} changed"]
    if task.terms.checks or not task.terms.is_audit:
        parts.append(tally_of_checks(facts.runs.values(), len(task.terms.checks)))
    parts.append(_review(task, facts))
    parts += _proof(task, facts)
    opening: str = outcome
    failing = waived_failures(task, facts)
    if failing:
        opening += f", {counted(len(failing), 'test')} failing"
    return f"{opening}: {', '.join(parts)}"


def notices(task: Task, facts: Facts, at_baseline: dict[str, Run], left_out: dict[str, LeftOut]) -> list[str]:
    """`at_baseline` are the runs, by check id, that were made before the work."""
    return [
        *_age_of_failures(waived_failures(task, facts), [*at_baseline.values(), *_baselines(facts)]),
        *lines.caveats(task),
        *_idle_reopening(task, facts),
        *_left_out(task, facts, left_out),
        *_fewer_tests(facts, at_baseline),
        *_earlier_failures(task, facts),
    ]


def _review(task: Task, facts: Facts) -> str:
    independence = least_independence(task, facts)
    if independence == "checks-alone" and none_can_fail(facts):
        return "solo, not reviewed"
    return REVIEW_WORDS[independence]


def _proof(task: Task, facts: Facts) -> Iterator[str]:
    if task.terms.checks and diffs.examined_changes(task, facts):
        yield from filter(None, [proof.result(facts.proof or proof.NOT_RUN)])
    answered = [numbered for numbered in facts.doubts if numbered.answer]
    if answered:
        yield f"{counted(len(answered), 'doubt')} accepted"
    if len(answered) < len(facts.doubts):
        yield f"{counted(len(facts.doubts) - len(answered), 'doubt')} open"


def _audit_result(task: Task, facts: Facts) -> str:
    rejected = [judgement for judgement in facts.judgements().values() if judgement.result != "pass"]
    unresolved = [finding for finding in task.findings if not finding.resolved_by]
    return f"audit with {counted(len(rejected) + len(unresolved), 'finding')}"


def _baselines(facts: Facts) -> list[BaselineRun]:
    return facts.proof.baselines if facts.proof else []


def _age_of_failures(failing: list[str], at_baseline: list[Run | BaselineRun]) -> Iterator[str]:
    if not failing:
        return
    failed_then = set(failing_tests(at_baseline))
    new = [name for name in failing if name not in failed_then]
    if not at_baseline:
        yield "Whether the failing tests failed at the baseline is unknown: no check ran on it"
    elif new:
        yield f"Not failing at the baseline: {some(new, 20)}"
    else:
        yield "The failing tests failed at the baseline too"


def _idle_reopening(task: Task, facts: Facts) -> Iterator[str]:
    """A review from before the reopening stands only if the task's changes are still those that it saw."""
    if task.is_newly_reopened and facts.reviews:
        yield f"Reopened, but the task's changes are as before: {one_line(task.reopenings[-1])}"


def _left_out(task: Task, facts: Facts, left_out: dict[str, LeftOut]) -> Iterator[str]:
    """The receipt names all that is left out. These are the files that could have been the task's."""
    changed = facts.tree.since(task.start)
    in_scope, others = [], []
    for path, why in left_out.items():
        if why.reason == "by-product" and facts.ownership.writable.covers(path):
            in_scope.append(path)
        elif why.reason in ("neighbour", "unfinished") and path in changed:
            others.append(path)
    if in_scope:
        yield f"In scope, but left out as by-products of a check or report: {some(in_scope, 20)}"
    if others and not task.sources.order:
        yield f"Changed meanwhile, and left to other tasks: {some(others, 20)}"


def _fewer_tests(facts: Facts, at_baseline: dict[str, Run]) -> Iterator[str]:
    """Catches what reading the tests cannot, such as an emptied file of cases."""
    for id, run in facts.runs.items():
        if id not in at_baseline:
            continue
        before = at_baseline[id].counts
        if before and run.counts and run.counts.executed < before.executed:
            yield f"{id} executed {counted(run.counts.executed, 'test')}, against {before.executed} at the baseline"


def _earlier_failures(task: Task, facts: Facts) -> Iterator[str]:
    for id, run in facts.runs.items():
        failed = [earlier.describe() for earlier in task.ledger.failures_before(run)]
        if run.outcome == "passed" and failed:
            yield f"{id} also had a failed run on the final tree: {some(failed, 3, '; ')}"
