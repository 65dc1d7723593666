"""What `verify` found, in words that need no task to act on."""

from typing import NamedTuple

from coding_agents.measure.contents import Contents
from coding_agents.measure.extent import measure_extent
from coding_agents.measure.output.trouble import failure_in_log
from coding_agents.measure.running.checks import check_gaps
from coding_agents.messages import lines, proof
from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.spelling import Spelling
from coding_agents.task.doubts import NumberedDoubt, open_groups
from coding_agents.task.extent import count_files
from coding_agents.task.facts import Facts
from coding_agents.task.project import PROJECT_FILE
from coding_agents.task.proof import Proof
from coding_agents.task.rules import GapDetails, change, checks
from coding_agents.task.rules import doubts as doubt_rules
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.rules import tally_of_checks
from control_plane_schema.documents.text import counted, one_line
from control_plane_schema.run.batch import Batch

WAIVABLE: tuple[GapCode, ...] = ("check-failed", "no-tests", "tests-weakened", "ignored-file", "out-of-scope")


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
    found = [
        *change.nothing_is_hidden(task, facts),
        *checks.tests_are_kept(task, facts),
        *check_gaps(task, facts, batch, task.terms.checks),
        *doubt_rules.proof_was_made(task, facts),
        *change.scope_is_kept(task, facts),
    ]
    gaps = [_in_words(gap) for gap in found]
    if asked.strict:
        gaps += _doubts_as_gaps(facts.doubts)
    if not facts.changes:
        remarks = [*remarks, _why_no_change(asked.base)]
    waivers = _waivers(task, asked)
    outcome = "Not done" if gaps else _outcome(facts, waivers)
    return ChangeVerdict(
        headline=f"{outcome}: {_figures(call, task, facts, asked, has_gaps=bool(gaps))}",
        remarks=remarks,
        results=[_result(call, check, batch.ran[check.command]) for check in task.terms.checks],
        changed=list(facts.changes),
        gaps=gaps,
        waivers=waivers,
        proof=facts.proof,
        doubts=facts.doubts,
    )


def _why_no_change(base: str) -> str:
    if not base:
        return "Nothing is uncommitted, so only the checks were run; `--base main` judges a branch"
    return (
        f"No change was judged: this checkout adds nothing to {base}. "
        f"To judge {base} itself, switch to it, and give --base the branch that it came from"
    )


def _waivers(task: Task, asked: Asked) -> list[str]:
    told = []
    for code in asked.waived:
        subjects = sorted(task.waived(code))
        if subjects:
            told.append(f"Waived {code} ({lines.files(subjects)}): {one_line(asked.why)}")
    return told


def _result(call: Call, check: Check, run: Run) -> CheckResult:
    """With no path for its log, which goes with the temporary task."""
    failure = ""
    if run.outcome != "passed":
        failure = failure_in_log(call.root / run.log)
    return CheckResult(check, run.model_copy(update={"log": ""}), failure)


def _outcome(facts: Facts, waivers: list[str]) -> str:
    """Of a change with no gap."""
    outcome = "Unchecked" if checks.none_can_fail(facts) else "Passed"
    caveats = []
    if facts.doubts:
        caveats.append(counted(len(facts.doubts), "doubt"))
    if waivers:
        caveats.append(counted(len(waivers), "waiver"))
    if caveats:
        outcome += f", with {' and '.join(caveats)}"
    return outcome


def _figures(call: Call, task: Task, facts: Facts, asked: Asked, has_gaps: bool) -> str:
    extent = measure_extent(Contents(call.store, facts.tree), facts.changes)
    parts = [
        f"{counted(count_files(facts.changes, extent), 'file')} changed since {asked.base or 'HEAD'}",
        tally_of_checks(facts.runs.values(), len(task.terms.checks)),
    ]
    state = (facts.proof or proof.NOT_RUN).state
    if facts.changes and not has_gaps and state != "measured":
        parts.append(f"proof {state.replace('-', ' ')}")
    return ", ".join(parts)


def _doubts_as_gaps(doubts: list[NumberedDoubt]) -> list[Gap]:
    fix = "Remove its cause, usually by adding a test, or leave out --strict"
    groups = open_groups(doubts)
    return [Gap(code="doubt-open", subject=group.id, message=proof.described(group), fix=fix) for group in groups]


def _in_words(gap: GapDetails) -> Gap:
    words = _without_task(gap, words_for(gap, Spelling()))
    fix = words.fix
    if words.waive_if:
        fix += f". If {words.waive_if}, add --waive {gap.code} --why TEXT"
    return Gap(code=gap.code, subject=words.subject, message=words.message, fix=fix)


def _without_task(gap: GapDetails, words: Words) -> Words:
    """Replaces each way out that names a command which needs a task."""
    match gap:
        case change.OutOfScope():
            return words._replace(fix=f"Undo it: {PROJECT_FILE} forbids it", waive_if="it is meant")
        case checks.CheckFailed():
            return words._replace(fix=_way_to_pass(gap))
        case checks.NoTests():
            fix = f"Make it run tests, name the right command with --check, or its XML with --junit {gap.id}=PATH"
            return words._replace(fix=fix, waive_if="its tests do run")
        case doubt_rules.ProofMissing():
            return words._replace(message="files were edited while it ran", fix="Run this again with nobody editing")
        case checks.CheckGap():
            return words._replace(fix="Run this again with nobody editing, or name a --check that changes no file")
    return words


def _way_to_pass(gap: checks.CheckFailed) -> str:
    match gap.run.outcome:
        case "sandbox":
            return "Ask the user: approve this once, outside the sandbox; the code needs no repair for it"
        case "missing":
            return "Install it, or name the right command with --check"
        case "timed-out":
            return "Mend what hangs, or allow more time with --timeout SECONDS"
    if checks.failure_subjects(gap.run, gap.before):
        return "Mend it"
    return "Mend it. If the tests need another command, name it with --check"
