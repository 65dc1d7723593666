"""What a run of a check in the work tree comes to: by its output, its JUnit files, its command and its earlier runs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from coding_agents.measure.contents import text_on_disk
from coding_agents.measure.output.outcome import judged
from coding_agents.source.scripts.after_tests import steps_after_tests
from coding_agents.source.scripts.recipes import recipes_behind
from coding_agents.source.texts import UnreadableError
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.run.idle import cannot_fail
from control_plane_schema.run.shell import every_command, program, unwrap

_ALWAYS_SUMS_UP = re.compile(r"\b(?:pytest|unittest)\b")
_SESSION_BEGAN = re.compile(r"\n=+ test session starts =+\n|\nrunning \d+ tests?\n")
_DOTS = re.compile(r"^\.+$", re.MULTILINE)
_DOT_REPORTER = re.compile(r"--test-reporter[= ]dot\b")
_NODE_FILTER = re.compile(r"--test-(?:name-pattern|skip-pattern|only)\b")


def interpret(root: Path, check: Check, run: Run, output: str, earlier: Iterable[Run]) -> Run:
    """The same run, with its counts and its outcome. `earlier` are runs of any check, in this task or its receipt."""
    run.junit = check.junit
    judged(run, output, root)
    if run.counts and run.counts.failed and _may_hide_failures(root, run.command):
        run.counts.complete = False
    if run.outcome == "passed" and run.counts is None:
        run.cannot_fail = run.cannot_fail or _runs_idle_script(root, run.command)
        if any(each.command == run.command and each.counts for each in earlier):
            run.outcome, run.cause = "no-tests", "printed no summary of its tests, though it did before"
        elif _ended_before_its_summary(run.command, output):
            run.outcome, run.cause = "no-tests", "ended before the summary of its tests"
        elif _DOTS.search(output) and _filters_behind_dots(root, run.command):
            run.outcome, run.cause = "no-tests", "Node's dot reporter hides whether the filter matched; use spec or tap"
    return run


def _runs_idle_script(root: Path, command: str) -> bool:
    """As `npm test` does where the script is `echo "no tests yet"`."""
    commands = list(every_command(command))
    words = unwrap(commands[0]) if len(commands) == 1 else ()
    try:
        recipes = recipes_behind(words, ".", partial(text_on_disk, root), packages=()) if words else []
    except UnreadableError:
        return False
    return bool(recipes) and all(cannot_fail(recipe.script) for recipe in recipes)


def _filters_behind_dots(root: Path, command: str) -> bool:
    """Node prints the same dot for a test that passed and for one that its filter left out."""
    from coding_agents.source.scripts.invocations import invocations_of  # Few checks need the parser.

    words = [command]
    with suppress(UnreadableError, RecursionError):
        for invocation in invocations_of(command, partial(text_on_disk, root)):
            words += invocation.words
    line = " ".join(words)
    return bool(_DOT_REPORTER.search(line) and _NODE_FILTER.search(line))


def _may_hide_failures(root: Path, command: str) -> bool:
    from coding_agents.source.scripts.bailing import stops_at_a_failure  # Only a failed check needs the parser.

    read = partial(text_on_disk, root)
    return steps_after_tests(command, read) or stops_at_a_failure(command, read)


def _ended_before_its_summary(command: str, output: str) -> bool:
    """As when the code under test exits with status 0."""
    if "[100%]" in output:  # A plugin of pytest's has reworded the summary.
        return False
    if _SESSION_BEGAN.search(output):
        return True
    if not _ALWAYS_SUMS_UP.search(command) or re.search(r"[|>`(]", command):
        return False
    *_, last = (), *every_command(command)
    return program(unwrap(last)) in ("pytest", "unittest")
