"""The ways in which a task's receipt can contradict itself: it says done, and holds what `rules/` would have refused.

Each is in words that follow "the receipt". What an earlier release wrote must stay valid.
"""

import re
from collections.abc import Iterator

from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.summary import REVIEW_WORDS
from coding_agents.task.extent import count_files
from coding_agents.task.rules.checks import all_waivable_failures
from coding_agents.task.rules.waivers import WAIVABLE
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.text import MASK, some


def contradictions(evidence: TaskEvidence) -> Iterator[str]:
    if evidence.outcome != "done":
        return
    for part in _verdicts, _independence, _open_work, _runs, _waivers, _files, _fix, _summary:
        for words in part(evidence):
            yield f"says done, but {words}"


def _verdicts(evidence: TaskEvidence) -> Iterator[str]:
    terms = evidence.contract
    if sorted(verdict.id for verdict in evidence.verdicts) != sorted(terms.judged_ids()):
        yield "its verdicts are not one for each item of its contract"
    for verdict in evidence.verdicts:
        if verdict.result == "unjudged":
            if terms.required_reviews():
                yield f"{verdict.id} was never judged"
        elif verdict.independence in (None, "checks-alone"):
            yield f"the verdict on {verdict.id} is nobody's"
        elif verdict.result != "pass" and not terms.is_audit:
            yield f"the verdict on {verdict.id} is {verdict.result}"


def _independence(evidence: TaskEvidence) -> Iterator[str]:
    terms, stated = evidence.contract, evidence.independence
    of_verdicts = {verdict.independence for verdict in evidence.verdicts} - {None}
    if evidence.review != REVIEW_WORDS[stated]:
        yield "it describes its review in two ways"
    if stated is None or (stated == "checks-alone" and terms.required_reviews()):
        yield "it lacks the review that its contract asks for"
    if not terms.solo and "self-reviewed" in {stated, *of_verdicts}:
        yield "its author reviewed it, which its contract does not allow"
    if stated == "independent" and not of_verdicts and not evidence.findings:
        yield "it holds nothing from the independent review that it claims"


def _open_work(evidence: TaskEvidence) -> Iterator[str]:
    if evidence.reason:
        yield "gives a reason for stopping"
    for finding in evidence.findings:
        if finding.blocks and not evidence.contract.is_audit:
            yield f"the finding {finding.id} is open"
    for doubt in evidence.doubts:
        if not doubt.answer and not evidence.contract.is_audit:
            yield f"the doubt {doubt.id} has no answer"
    for assignment in evidence.assignments:
        if assignment.state not in ("collected", "cancelled"):
            yield f"the assignment {assignment.name} is {assignment.state}"


def _runs(evidence: TaskEvidence) -> Iterator[str]:
    if {run.command for run in evidence.runs} != set(evidence.contract.commands):
        yield "its runs are not those of its checks"
    for check in evidence.contract.checks:
        for run in evidence.runs:
            if run.command == check.command and not _is_settled(evidence, check, run):
                yield f"{check.id} did not pass, and no waiver covers that: {run.describe()}"


def _is_settled(evidence: TaskEvidence, check: Check, run: Run) -> bool:
    if evidence.contract.is_audit:
        return run.outcome not in ("sandbox", "missing")
    if run.outcome == "no-tests":
        return _is_waived(evidence, "no-tests", check.id)
    if run.outcome == "failed" and evidence.waives("check-failed", run.command):
        return True
    return run.outcome == "passed" or evidence.accepts_failures(run)


def _waivers(evidence: TaskEvidence) -> Iterator[str]:
    for waiver in evidence.waivers:
        if waiver.code not in WAIVABLE:
            yield f"it waives {waiver.code}, which cannot be waived"
        if not any(waiver.code in notice for notice in evidence.notices):
            yield f"its notices leave out the waiver of {waiver.code}"
    failing = all_waivable_failures(evidence.runs)
    for name in evidence.waived_tests:
        if name not in failing or not _is_waived(evidence, "check-failed", name):
            yield f"it accepts the failure of {name} with no such waiver, or no such failure"


def _is_waived(evidence: TaskEvidence, code: GapCode, subject: str | None = None) -> bool:
    if subject is None or evidence.producer.endswith(" 0.1.0"):  # That release kept only the first few subjects.
        return any(waiver.code == code for waiver in evidence.waivers)
    return evidence.waives(code, subject)


def _files(evidence: TaskEvidence) -> Iterator[str]:
    terms = evidence.contract
    strays = terms.writable().uncovered(evidence.files)
    if strays and MASK not in "".join(terms.scope + terms.forbid):
        yield f"it changes files outside its scope: {some(strays)}"
    if evidence.reviewed and not terms.is_audit:
        yield "it lists audited files, and is no audit"
    may_change_nothing = terms.is_audit or evidence.order or _is_waived(evidence, "no-change")
    if not evidence.files and not may_change_nothing:
        yield "it changes no file"


def _fix(evidence: TaskEvidence) -> Iterator[str]:
    if evidence.contract.kind != "fix":
        return
    if not evidence.cause:
        yield "its fix has no cause"
    failed_before = evidence.failing_run or (evidence.proof and evidence.proof.fix)
    if not failed_before and not _is_waived(evidence, "no-failing-run"):
        yield "no check failed before its fix"


def _summary(evidence: TaskEvidence) -> Iterator[str]:
    """The summary is all that many people read. Its wording may change; whatever it does state must be so."""
    for pattern, figure in _figures(evidence).items():
        stated = re.search(pattern, evidence.summary)
        if stated and stated[1] != str(figure):
            yield f"its summary has a figure that its evidence does not bear out: {stated[0]}"
    for independence, words in REVIEW_WORDS.items():
        if independence and words in evidence.summary and words not in evidence.review:
            yield f"its summary says {words}, and its evidence {evidence.review}"
    if evidence.waived_tests and "failing" not in evidence.summary:
        yield "its summary leaves out the tests that fail"


def _figures(evidence: TaskEvidence) -> dict[str, int]:
    """For each figure that a summary may state, its pattern and its true value."""
    can_fail = [run for run in evidence.runs if not run.cannot_fail]
    passed = [run for run in can_fail if run.outcome == "passed"]
    tests_passed = sum(run.counts.passed for run in evidence.runs if run.counts)
    accepted = [doubt for doubt in evidence.doubts if doubt.answer]
    red = evidence.proof.red if evidence.proof else []
    return {
        r"(\d+) files? changed": count_files(evidence.files, evidence.extent),
        r"(\d+)/\d+ checks passed": len(passed),
        r"/(\d+) checks passed": len(can_fail),
        r"checks passed \((\d+) tests?\)": tests_passed,
        r"(\d+) doubts? accepted": len(accepted),
        r"(\d+) tests? red without": len(red),
        r"(\d+) tests? failing": len(evidence.waived_tests),
    }
