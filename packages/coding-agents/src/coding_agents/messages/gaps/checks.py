"""The words for gaps in checks and tests."""

import re
import shutil

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.lines import files
from coding_agents.messages.proof import age_of_failure
from coding_agents.messages.spelling import Spelling
from coding_agents.task.proof import BaselineRun
from coding_agents.task.rules import checks
from coding_agents.task.rules.change import WHOLE_TASK
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import clip, flags, some

_PYTHON = re.compile(r"(?:^|(?<=[;&|] )|(?<=\n))python(?= )")


@words_for.register
def _tests_weakened(gap: checks.TestsWeakened, command: Spelling) -> Words:
    waive = command("waive tests-weakened --why TEXT")
    return Words(gap.subject, gap.what_happened, f"Restore it. Ask the user: if it is meant, `{waive}`")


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
    return Words(gap.id, message, _way_to_pass(gap.id, gap.run, gap.before, command))


@words_for.register
def _no_tests(gap: checks.NoTests, command: Spelling) -> Words:
    return Words(gap.id, gap.run.describe(), _way_to_pass(gap.id, gap.run, None, command))


@words_for.register
def _no_failing_run(gap: checks.NoFailingRun, command: Spelling) -> Words:
    if not gap.needs_run:
        fix = f"Add a test that loads on the old code and fails there, then `{command('check')}`"
        return Words(WHOLE_TASK, "no test is known to fail without the fix", fix)
    waive = command("waive no-failing-run --why TEXT")
    fix = f"Ask the user: if they have seen the regression test fail, `{waive}`"
    if gap.is_proof_off:
        fix = f"Let the proof try the old code: `{command('amend --why TEXT --proof')}`. {fix}"
    return Words(WHOLE_TASK, "no check failed before the fix, and the proof could not try the old code", fix)


@words_for.register
def _no_cause(gap: checks.NoCause, command: Spelling) -> Words:
    return Words("", "A fix must state its cause", command("finalize --cause TEXT"))


def _way_to_pass(id: str, run: Run, before: BaselineRun | None, command: Spelling) -> str:
    again = f"`{command('check')}`"
    replace = command(f"amend --why TEXT --check-drop {id} --check-add COMMAND")
    or_replace = f"Ask the user: if the command is wrong, `{replace}`"
    if run.outcome == "sandbox":
        only = command(f"check {flags('--only', [run.command])}")
        return f"Ask the user: approve this once, outside the sandbox; the code needs no repair for it: {only}"
    if run.outcome == "missing" and _lacks_python(run.command):
        with_python3 = flags("--check-add", [_PYTHON.sub("python3", run.command)])
        amend = command(f"amend --why TEXT --check-drop {id} {with_python3}")
        return f"This machine has python3, but no python. Ask the user: `{amend}`"
    if run.outcome == "missing":
        return f"Install it and run {again}. {or_replace}"
    if run.outcome == "timed-out":
        return f"Mend what hangs and run {again}, or allow more time: `{command('amend --why TEXT --timeout SECONDS')}`"
    if run.outcome == "no-tests" and run.cause:
        or_waive = f"Ask the user: if its tests do run, `{command('waive no-tests --why TEXT')}`"
        return f"Make it run its tests to the end and report them, then {again}. {or_waive}"
    if run.outcome == "no-tests":
        return f"Make it run tests, then {again}. {or_replace}"
    if not checks.failure_subjects(run, before):
        return f"Mend it, then {again}"
    or_waive = f"Ask the user: if the task is not the cause, `{command('waive check-failed --why TEXT')}`"
    return f"Mend {clip(some(checks.waivable_failures(run), 3), 150) or 'it'}, then {again}. {or_waive}"


def _lacks_python(check: str) -> bool:
    return bool(_PYTHON.search(check) and not shutil.which("python") and shutil.which("python3"))
