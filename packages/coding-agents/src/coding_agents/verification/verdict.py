"""What `verify` found, in words that need no task to act on."""

from typing import NamedTuple

from coding_agents.measure.checks import check_gaps
from coding_agents.measure.output.trouble import failure_tail
from coding_agents.messages import lines, proof
from coding_agents.messages.gaps.wording import worded
from coding_agents.messages.spelling import Spelling
from coding_agents.task.doubts import NumberedDoubt, open_groups
from coding_agents.task.facts import Facts
from coding_agents.task.project import PROJECT_FILE
from coding_agents.task.proof import Proof
from coding_agents.task.rules import GapDetails, change, checks
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.rules import tally_of_checks
from control_plane_schema.documents.text import counted, one_line
from control_plane_schema.run.batch import Batch
from control_plane_schema.run.process import log_end

WAIVABLE: tuple[GapCode, ...] = ("check-failed", "no-tests", "tests-weakened", "ignored-file", "out-of-scope")
_LOG_END = 200_000


class Asked(NamedTuple):
    """The values of `--base`, `--waive`, `--why` and `--strict`."""

    base: str
    waived: list[GapCode]
    why: str
    strict: bool


class CheckResult(NamedTuple):
    """`failure` is the telling part of the output of a run that did not pass."""

    check: Check
    run: Run
    failure: str


class ChangeVerdict(NamedTuple):
    headline: str
    remarks: list[str]
    results: list[CheckResult]
    changed: list[str]
    gaps: list[Gap]
    waivers: list[str]
    proof: Proof | None
    doubts: list[NumberedDoubt]


def reach_verdict(
    call: Call, task: Task, facts: Facts, batch: Batch, asked: Asked, remarks: list[str]
) -> ChangeVerdict:
    found = [*change.nothing_is_hidden(task, facts), *checks.tests_are_kept(task, facts)]
    found += check_gaps(task, facts, batch, task.terms.checks)
    forbidden = list(change.scope_is_kept(task, facts))
    waived = {code: sorted(task.waived(code)) for code in asked.waived}
    if "out-of-scope" in waived:
        waived["out-of-scope"] = [_in_words(gap).subject for gap in forbidden]
    else:
        found += forbidden
    gaps = [_in_words(gap) for gap in found] + (_doubts_as_gaps(facts.doubts) if asked.strict else [])
    why = one_line(asked.why)
    waivers = [f"Waived {code} ({lines.files(subjects)}): {why}" for code, subjects in waived.items() if subjects]
    if not facts.changes and not asked.base:
        remarks = [*remarks, "Nothing is uncommitted, so only the checks were run; `--base main` judges a branch"]
    results = [_result(call, check, batch.ran[check.command]) for check in task.terms.checks]
    headline = _headline(task, facts, asked, gaps, waivers)
    return ChangeVerdict(headline, remarks, results, list(facts.changes), gaps, waivers, facts.proof, facts.doubts)


def _result(call: Call, check: Check, run: Run) -> CheckResult:
    failure = "" if run.outcome == "passed" else failure_tail(log_end(call.root / run.log, _LOG_END))
    return CheckResult(check, run.model_copy(update={"log": ""}), failure)


def _headline(task: Task, facts: Facts, asked: Asked, gaps: list[Gap], waivers: list[str]) -> str:
    outcome = "Unchecked" if all(run.cannot_fail for run in facts.runs.values()) else "Passed"
    caveats = {"doubt": len(facts.doubts), "waiver": len(waivers)}
    if any(caveats.values()):
        outcome += ", with " + " and ".join(counted(number, noun) for noun, number in caveats.items() if number)
    parts = [
        f"{counted(len(facts.changes), 'file')} changed since {asked.base or 'HEAD'}",
        tally_of_checks(facts.runs.values(), len(task.terms.checks)),
    ]
    state = (facts.proof or proof.NOT_RUN).state
    if facts.changes and not gaps and state != "measured":
        parts.append(f"proof {state.replace('-', ' ')}")
    return f"{'Not done' if gaps else outcome}: {', '.join(parts)}"


def _doubts_as_gaps(doubts: list[NumberedDoubt]) -> list[Gap]:
    fix = "Remove its cause, as a rule with a test, or leave out --strict"
    groups = open_groups(doubts)
    return [Gap(code="doubt-open", subject=group.id, message=proof.described(group), fix=fix) for group in groups]


def _in_words(details: GapDetails) -> Gap:
    """A task's own ways out would name commands that need a task."""
    gap = worded(details, Spelling())
    waive = f"add --waive {gap.code} --why TEXT"
    match details:
        case checks.TestsWeakened():
            gap.fix = f"Restore it. If it is meant, {waive}"
        case change.OutOfScope():
            gap.fix = f"Undo it: {PROJECT_FILE} forbids it. If it is meant, {waive}"
        case change.IgnoredFile():
            gap.fix = f"{gap.fix.partition('. Ask the user')[0]}. If it is meant, {waive}"
        case checks.CheckFailed():
            gap.fix = _way_to_pass(details, waive)
        case checks.NoTests():
            gap.fix = f"Make it run tests, or name the right command with --check. If its tests do run, {waive}"
        case checks.CheckGap():
            gap.fix = "Run this again with nobody editing, or name a --check that changes no file"
    return gap


def _way_to_pass(gap: checks.CheckFailed, waive: str) -> str:
    match gap.run.outcome:
        case "sandbox":
            return "Ask the user: approve this once, outside the sandbox; the code needs no repair for it"
        case "missing":
            return "Install it, or name the right command with --check"
        case "timed-out":
            return "Mend what hangs, or allow more time with --timeout SECONDS"
    if checks.failure_subjects(gap.run, gap.before):
        return f"Mend it. If the change is not the cause, {waive}"
    return "Mend it. If the tests need another command, name it with --check"
