"""Builds a task's evidence from its state and the facts."""

from collections.abc import Iterator

from coding_agents import NAME, __version__
from coding_agents.measure.contents import Contents
from coding_agents.measure.extent import measure_extent
from coding_agents.measure.facts import runs_on
from coding_agents.measure.history import commits
from coding_agents.measure.left_out import measure_left_out
from coding_agents.messages import lines
from coding_agents.messages.gaps import in_words
from coding_agents.messages.proof import NOT_RUN
from coding_agents.messages.spelling import spelling_for
from coding_agents.receipt import summary
from coding_agents.receipt.evidence import StatedAssignment, StatedFinding, StatedVerdict, TaskEvidence
from coding_agents.receipt.warnings import warnings
from coding_agents.task import diffs
from coding_agents.task.facts import Facts
from coding_agents.task.review import Review, VerdictResult, concern_of
from coding_agents.task.rules.checks import waived_failures
from coding_agents.task.rules.done import judge
from coding_agents.task.rules.doubts import is_authors
from coding_agents.task.rules.reviews import least_independence
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.receipt import Outcome, StatedDoubt
from control_plane_schema.journal.journal import Journal


def build_evidence(
    call: Call, journal: Journal[Task], facts: Facts, outcome: Outcome, reason: str = ""
) -> TaskEvidence:
    task = journal.state
    independence = least_independence(task, facts)
    at_baseline = runs_on(journal, task.start, facts.ownership)
    left_out = measure_left_out(call.root, task, facts)
    extent = measure_extent(Contents(call.store, facts.tree), diffs.examined_changes(task, facts))
    return TaskEvidence(
        summary=summary.headline(task, facts, extent, outcome, reason),
        notices=summary.notices(task, facts, at_baseline, left_out.named),
        outcome=outcome,
        producer=f"{NAME} {__version__}",
        id=journal.id,
        order=task.sources.order_file.digest if task.sources.order_file else "",
        tree=facts.tree.fingerprint,
        contract=task.terms,
        files=facts.changes,
        runs=list(facts.runs.values()),
        by_products=sorted(task.ledger.by_products),
        earlier=diffs.edited_before_intake(task, facts),
        left_out=left_out.named,
        covered=left_out.covered,
        waivers=task.waivers,
        independence=independence,
        gaps=in_words(judge(task, facts), spelling_for(call, journal)),
        epoch=task.epoch,
        reason=reason,
        review=summary.REVIEW_WORDS[independence],
        verdicts=list(_verdicts(task, facts)),
        rejections=list(_rejections(task)),
        findings=list(_findings(task)),
        repairs=task.repairs,
        assignments=list(_assignments(task)),
        cause=task.cause,
        warnings=warnings(task, facts),
        extent=extent,
        reopenings=task.reopenings,
        proof=(facts.proof or NOT_RUN).model_copy(update={"doubts": []}),
        doubts=list(_doubts(task, facts)),
        failing_run=facts.failing_run,
        waived_tests=waived_failures(task, facts),
        reviewed=diffs.audited(task, facts),
        base=task.start.head,
        outline=commits.outline(call.root, task.start.head, facts.changes) if outcome == "done" else {},
    )


def _verdicts(task: Task, facts: Facts) -> Iterator[StatedVerdict]:
    judgements = facts.judgements()
    for id in task.terms.judged_ids():
        judgement = judgements.get(id)
        if judgement:
            yield _stated(id, judgement.result, judgement.why, judgement.review)
        else:
            yield StatedVerdict(id=id, result="unjudged")


def _rejections(task: Task) -> Iterator[StatedVerdict]:
    for review in task.reviews:
        for id, verdict in review.objections().items():
            yield _stated(id, verdict.result, verdict.why, review)


def _stated(id: str, result: VerdictResult, why: str, review: Review) -> StatedVerdict:
    return StatedVerdict(id=id, result=result, why=why, by=str(review.holder), independence=review.independence)


def _doubts(task: Task, facts: Facts) -> Iterator[StatedDoubt]:
    for id, doubt, answer in facts.doubts:
        stated = StatedDoubt(
            id=id, kind=doubt.kind, path=doubt.path, line=doubt.line, text=doubt.text, about=doubt.about
        )
        if answer:
            stated.answer, stated.by = answer.why, str(answer.by)
            stated.answered_as = "author" if is_authors(task, answer) else "reviewer"
        yield stated


def _findings(task: Task) -> Iterator[StatedFinding]:
    for finding in lines.by_file(task.findings):
        yield StatedFinding(concern=concern_of(finding.slot), **finding.model_dump())


def _assignments(task: Task) -> Iterator[StatedAssignment]:
    for assignment in task.assignments.values():
        yield StatedAssignment(by=str(assignment.holder or ""), **assignment.model_dump())
