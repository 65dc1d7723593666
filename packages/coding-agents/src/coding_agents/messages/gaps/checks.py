"""The words for gaps in checks and tests."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.lines import files
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import checks
from coding_agents.task.rules.change import WHOLE_TASK
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import clip, flags, some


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
def _check_failed(gap: checks.CheckFailed | checks.NoTests, command: Spelling) -> Words:
    return Words(gap.id, gap.run.describe(), _way_to_pass(gap.run, command))


@words_for.register
def _no_failing_run(gap: checks.NoFailingRun, command: Spelling) -> Words:
    fix = f"With a regression test in and your fix taken out, run `{command('check')}`; then put the fix back"
    return Words(WHOLE_TASK, "no check failed before the fix", fix)


@words_for.register
def _no_cause(gap: checks.NoCause, command: Spelling) -> Words:
    return Words("", "A fix must state its cause", command("finalize --cause TEXT"))


def _way_to_pass(run: Run, command: Spelling) -> str:
    again = f"`{command('check')}`"
    or_replace = f"Ask the user: if the command is wrong, `{command('amend --why TEXT --check COMMAND')}`"
    if run.outcome == "sandbox":
        only = command(f"check {flags('--only', [run.command])}")
        return f"Ask the user: approve this once, outside the sandbox; the code needs no repair for it: {only}"
    if run.outcome == "missing":
        return f"Install it and run {again}. {or_replace}"
    if run.outcome == "timed-out":
        return f"Mend what hangs and run {again}, or allow more time: `{command('amend --why TEXT --timeout SECONDS')}`"
    if run.outcome == "no-tests" and run.cause:
        or_waive = f"Ask the user: if its tests do run, `{command('waive no-tests --why TEXT')}`"
        return f"Make it run its tests to the end and report them, then {again}. {or_waive}"
    if run.outcome == "no-tests":
        return f"Make it run tests, then {again}. {or_replace}"
    failing = checks.waivable_failures(run)
    if not failing:
        return f"Mend it, then {again}"
    or_waive = f"Ask the user: if the task is not the cause, `{command('waive check-failed --why TEXT')}`"
    return f"Mend {clip(some(failing, 3), 150)}, then {again}. {or_waive}"
