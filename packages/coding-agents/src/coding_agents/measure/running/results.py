"""What a run of a check in the work tree comes to: by its output, its JUnit files, its command and its earlier runs."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from coding_agents.measure.output.outcome import judged
from coding_agents.measure.output.tap import titles_like_files
from coding_agents.measure.runners import only_lists_tests, runners_in
from coding_agents.measure.running.uncounted import why_counts_were_due
from coding_agents.source.scripts.after_tests import steps_after_tests
from coding_agents.source.scripts.bailing import stops_at_a_failure
from coding_agents.source.scripts.recipes import recipes_behind
from coding_agents.source.texts import UnreadableError
from control_plane_schema.documents.contract import Check, Counts, Run
from control_plane_schema.run.idle import cannot_fail
from control_plane_schema.run.shell import every_command, unwrap
from control_plane_schema.tree.git import Git
from control_plane_schema.tree.texts import text_on_disk

_MOST_TITLES = 10
_LETTERS = re.compile(r"\s*+[.sxX][.sxX\n]*\n\n")


def interpret(root: Path, check: Check, run: Run, output: str, earlier: Iterable[Run]) -> Run:
    """The same run, with its counts and its outcome. `earlier` are runs of any check, in this task or its receipt."""
    run.junit = check.junit
    judged(run, _with_tests_titled_like_files(root, output), root)
    if run.outcome == "passed" and run.counts is None and _prints_only_letters(root, run.command, output):
        judged(run, f"\n{''.join(output.split())} [100%]\n")
    if run.outcome == "passed" and run.counts and only_lists_tests(root, run.command):
        run.outcome, run.counts = "no-tests", Counts()
    if run.counts and run.counts.failed and _may_hide_failures(root, run.command):
        run.counts.complete = False
    if run.outcome == "passed" and run.counts is None:
        run.cannot_fail = run.cannot_fail or _runs_idle_script(root, run.command)
        run.cause = why_counts_were_due(root, run.command, output, earlier)
        if run.cause:
            run.outcome = "no-tests"
    return run


def _prints_only_letters(root: Path, command: str, output: str) -> bool:
    """As `pytest -qq -s` does. Without the percentage, only the command shows whose letters they are."""
    return bool(_LETTERS.fullmatch(output)) and [call.runner for call in runners_in(root, command)] == ["pytest"]


def _with_tests_titled_like_files(root: Path, output: str) -> str:
    """Node reports a file without tests as a test. One that really has such a title loses the likeness here."""
    for title in sorted(set(titles_like_files(output)))[:_MOST_TITLES]:
        declarations = [f"-etest({quote}{title}{quote}" for quote in "'\"`"]
        if Git(root, "grep", "--untracked", "-l", "--fixed-strings", *declarations).line(accept=(0, 1, 128)):
            output = output.replace(title, f"{title} ")
    return output


def _runs_idle_script(root: Path, command: str) -> bool:
    """As `npm test` does where the script is `echo "no tests yet"`."""
    commands = list(every_command(command))
    if len(commands) != 1 or not unwrap(commands[0]):
        return False
    try:
        recipes = recipes_behind(unwrap(commands[0]), ".", partial(text_on_disk, root), packages=())
    except UnreadableError:
        return False
    return bool(recipes) and all(cannot_fail(recipe.script) for recipe in recipes)


def _may_hide_failures(root: Path, command: str) -> bool:
    read = partial(text_on_disk, root)
    return steps_after_tests(command, read) or stops_at_a_failure(command, read)
