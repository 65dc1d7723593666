"""The words for gaps in checks and tests."""

import re
import shutil

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.lines import files, names_of_tests
from coding_agents.messages.proof import age_of_failure
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import checks
from coding_agents.task.rules.change import WHOLE_TASK
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import flags

_PYTHON = re.compile(r"(?:^|(?<=[;&|] )|(?<=\n))python(?= )")


@words_for.register
def _tests_weakened(gap: checks.TestsWeakened, command: Spelling) -> Words:
    return Words(gap.subject, gap.what_happened, "Restore it", waive_if="it is meant")


@words_for.register
def _check_missing(gap: checks.CheckMissing, command: Spelling) -> Words:
    return Words(gap.id, "never ran", command("check"))


@words_for.register
def _check_stale(gap: checks.CheckStale, command: Spelling) -> Words:
    return Words(gap.id, "files changed since it ran", command("check"))


@words_for.register
def _changed_during_check(gap: checks.ChangedDuringCheck, command: Spelling) -> Words:
    fix = f"`{command('check')}` again"
    fix += ", with nobody editing. Ask the user, if the check changes them every time, for a --check that does not"
    return Words(gap.id, f"{gap.run.describe()}, but these changed while it ran: {files(gap.paths)}", fix)


@words_for.register
def _check_failed(gap: checks.CheckFailed, command: Spelling) -> Words:
    message = gap.run.describe()
    if gap.before:
        message += f"; {age_of_failure(gap.run, gap.before)}"
    fix = _way_to_pass(gap.id, gap.run, command)
    if checks.failure_subjects(gap.run, gap.before):
        return Words(gap.id, message, fix, waive_if="the change is not the cause")
    return Words(gap.id, message, fix)


@words_for.register
def _no_tests(gap: checks.NoTests, command: Spelling) -> Words:
    again = f"`{command('check')}`"
    if gap.run.cause:
        junit = command(f"amend --why TEXT --junit {gap.id}=PATH")
        fix = f"Make it run its tests to the end and sum them up, then {again}; or name its JUnit XML: `{junit}`"
        return Words(gap.id, gap.run.describe(), fix, waive_if="its tests do run")
    return Words(gap.id, gap.run.describe(), f"Make it run tests, then {again}. {_or_replace(gap.id, command)}")


@words_for.register
def _no_failing_run(gap: checks.NoFailingRun, command: Spelling) -> Words:
    if not gap.needs_run:
        fix = f"Add a test that loads on the old code and fails there, then `{command('check')}`"
        return Words(WHOLE_TASK, "no test is known to fail without the fix", fix)
    waive_if = "they have seen the regression test fail"
    if gap.is_proof_off:
        fix = f"Let the proof try the old code: `{command('amend --why TEXT --proof')}`"
        return Words(WHOLE_TASK, "no check failed before the source changed, and the proof is off", fix, waive_if)
    return Words(WHOLE_TASK, "no check failed before the fix, and the proof could not try the old code", "", waive_if)


@words_for.register
def _no_cause(gap: checks.NoCause, command: Spelling) -> Words:
    return Words("", "A fix must state its cause", command("finalize --cause TEXT"))


def _way_to_pass(id: str, run: Run, command: Spelling) -> str:
    again = f"`{command('check')}`"
    if run.outcome == "sandbox":
        only = command(f"check {flags('--only', [run.command])}")
        return f"Ask the user: approve this once, outside the sandbox; the code needs no repair for it: {only}"
    if run.outcome == "missing" and _lacks_python(run.command):
        with_python3 = flags("--check-add", [_PYTHON.sub("python3", run.command)])
        amend = command(f"amend --why TEXT --check-drop {id} {with_python3}")
        return f"This machine has python3, but no python. Ask the user: `{amend}`"
    if run.outcome == "missing":
        return f"Install it and run {again}. {_or_replace(id, command)}"
    if run.outcome == "timed-out":
        return f"Mend what hangs and run {again}, or allow more time: `{command('amend --why TEXT --timeout SECONDS')}`"
    return f"Mend {names_of_tests(checks.waivable_failures(run), 3, 80) or 'it'}, then {again}"


def _or_replace(id: str, command: Spelling) -> str:
    replace = command(f"amend --why TEXT --check-drop {id} --check-add COMMAND")
    return f"Ask the user: if the command is wrong, `{replace}`"


def _lacks_python(check: str) -> bool:
    return bool(_PYTHON.search(check) and not shutil.which("python") and shutil.which("python3"))
