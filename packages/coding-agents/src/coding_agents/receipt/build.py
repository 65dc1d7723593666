"""What a task's receipt states, with what was measured kept apart from what was judged."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from coding_agents import __version__
from coding_agents.call import PROGRAM
from coding_agents.measure import commits as committed
from coding_agents.messages import lines as describing
from coding_agents.task.judge import waivable_failures
from coding_agents.task.parts import Independence
from coding_agents.task.terms import Terms
from coding_agents.work import Work
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.receipt import Evidence, Outcome
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import counted, one_line, some
from control_plane_schema.documents.tree import Changes


class Verdict(Document):
    """The item's text stands once in a receipt, in the contract."""

    id: str
    text: str = Field(default="", exclude=True)
    result: str  # pass, fail, unknown or unjudged
    why: str = ""
    by: str = ""
    independence: Independence | None = None


class FindingRecord(Document):
    id: str
    text: str
    concern: str
    minor: bool
    by: str
    resolved_by: str


class AssignmentRecord(Document):
    """`files` were measured; `summary` is the worker's own word."""

    name: str
    role: str
    goal: str
    state: str
    by: str
    summary: str
    files: list[str]
    attachments: list[str]


class TaskEvidence(Evidence):
    """`rejections` are all the verdicts ever given against the work. `base` is the commit that it was done on, and
    `outline` lets a clone that lacks that commit tell what else differs.
    """

    contract: Terms
    epoch: int
    reason: str = ""
    review: str
    verdicts: list[Verdict]
    rejections: list[Verdict] = []
    findings: list[FindingRecord]
    repairs: list[str]
    assignments: list[AssignmentRecord]
    cause: str = ""
    proof: Run | None = None
    waived_tests: list[str]
    gaps: list[Gap]
    reviewed: Changes = {}  # The diff that an audit with `--base` was given.
    base: str = ""
    outline: dict[str, str] = {}

    @property
    def pinned(self) -> Changes:
        """The files that the receipt speaks for."""
        return self.reviewed | self.files

    def model_post_init(self, context: Any) -> None:
        texts = {item.id: item.text for item in self.contract.judged_items()}
        for verdict in self.verdicts + self.rejections:
            verdict.text = texts.get(verdict.id, verdict.text)


def gather(work: Work, outcome: Outcome, reason: str = "") -> TaskEvidence:
    task, facts = work.task, work.facts
    verdicts = facts.verdicts()
    failing = sorted(
        {name for run in facts.runs.values() for name in waivable_failures(run)} & task.waived("check-failed")
    )
    return TaskEvidence(
        summary=_summary(work, outcome, reason, failing),
        notices=list(_notices(work, failing)),
        outcome=outcome,
        producer=f"{PROGRAM} {__version__}",
        id=work.journal.id,
        order=task.sources.order_file.digest if task.sources.order_file else "",
        tree=work.tree.fingerprint,
        contract=task.terms,
        files=facts.changes,
        runs=list(facts.runs.values()),
        epoch=task.epoch,
        reason=reason,
        review=_review(work),
        verdicts=[
            Verdict(
                id=item.id,
                result=found[0],
                why=found[1],
                by=str(found[2].holder),
                independence=found[2].independence,
            )
            if (found := verdicts.get(item.id))
            else Verdict(id=item.id, result="unjudged")
            for item in task.terms.judged_items()
        ],
        rejections=[
            Verdict(id=id, result=result, why=why, by=str(each.holder), independence=each.independence)
            for each in task.reviews
            for id, (result, why) in each.verdicts.items()
            if result != "pass"
        ],
        findings=[
            FindingRecord(concern=each.slot.partition("-")[2], **each.model_dump())
            for each in describing.by_file(task.findings)
        ],
        repairs=task.repairs,
        assignments=[
            AssignmentRecord(by=str(each.holder or ""), **each.model_dump()) for each in task.assignments.values()
        ],
        cause=task.cause,
        proof=facts.proof,
        waived_tests=failing,
        by_products=sorted(task.by_products),
        gaps=work.gaps,
        reviewed=task.audited(work.is_ours),
        base=work.baseline.head,
        outline=committed.outline(work.call.root, work.baseline.head, facts.changes) if outcome == "done" else {},
    )


def _summary(work: Work, outcome: Outcome, reason: str, failing: list[str]) -> str:
    if reason:
        return f"{outcome}: {one_line(reason)}"
    task, runs = work.task, work.facts.runs.values()
    parts = [counted(len(work.changes), "file") + " changed"]
    if task.terms.kind == "audit":
        rejected = sum(result != "pass" for result, _, _ in work.facts.verdicts().values())
        parts = [f"audit with {counted(sum(not each.resolved_by for each in task.findings) + rejected, 'finding')}"]
    if task.terms.checks:
        tests = sum(run.counts.passed for run in runs if run.counts)
        passed = f"{sum(run.outcome == 'passed' for run in runs)}/{len(task.terms.checks)} checks passed"
        parts.append(f"{passed} ({counted(tests, 'test')})" if tests else passed)
    headline = f"{outcome}, {counted(len(failing), 'test')} failing" if failing else outcome
    return f"{headline}: {', '.join([*parts, _review(work)])}"


def _review(work: Work) -> str:
    kinds = {review.independence for review in {each.slot: each for each in work.facts.reviews}.values()}
    if "self-reviewed" in kinds or (not kinds and not work.task.terms.required_reviews()):
        return "self-reviewed" if kinds else "solo, self-reviewed by checks alone"
    if "unknown" in kinds:
        return "reviewed, independence unknown"
    return "independently reviewed" if kinds else "not reviewed"


def _notices(work: Work, failing: list[str]) -> Iterator[str]:
    task = work.task
    if failing:
        yield _at_baseline(work, failing)
    yield from describing.caveats(task)
    if unseen := work.by_products_in_scope():
        yield f"In scope, but left out as by-products of a check or report: {some(unseen, 20)}"
    neighbours = Scope([] if task.sources.order else task.neighbours)
    if left := [path for path in work.tree.since(work.baseline) if neighbours.covers(path) and not work.is_ours(path)]:
        yield f"Changed meanwhile, and left to other tasks: {some(left, 20)}"
    yield from _fewer_tests(work)
    for id, run in work.facts.runs.items():
        earlier = [each for each in task.runs if (each.command, each.tree) == (run.command, run.tree)]
        if run.outcome == "passed" and (failed := [each.describe() for each in earlier if each.outcome != "passed"]):
            yield f"{id} also had a failed run on the final tree: {some(failed, 3, '; ')}"


def _fewer_tests(work: Work) -> Iterator[str]:
    """Catches what reading the tests cannot, such as an emptied file of cases, if a check ran before the work."""
    for check in work.task.terms.checks:
        runs = (work.run_of(check, work.baseline), work.facts.runs.get(check.id))
        executed = [run.counts.passed + run.counts.failed for run in runs if run and run.counts]
        if len(executed) == 2 and executed[1] < executed[0]:
            yield f"{check.id} executed {counted(executed[1], 'test')}, against {executed[0]} at the baseline"


def _at_baseline(work: Work, failing: list[str]) -> str:
    runs = [run for check in work.task.terms.checks if (run := work.run_of(check, work.baseline))]
    if not runs:
        return "Whether the failing tests failed at the baseline is unknown: no check ran on it"
    then = {name for run in runs if run.counts for name in run.counts.failing}
    if new := [name for name in failing if name not in then]:
        return f"Not failing at the baseline: {some(new, 20)}"
    return "The failing tests failed at the baseline too"
