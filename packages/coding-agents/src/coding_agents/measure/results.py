"""What a run of a check in the work tree comes to: by its output, its JUnit files, its command and its earlier runs."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from coding_agents.measure.output.outcome import judged
from coding_agents.measure.output.tap import titles_like_files
from coding_agents.measure.runners import invocations_in, runners_in
from coding_agents.source.scripts.after_tests import steps_after_tests
from coding_agents.source.scripts.bailing import stops_at_a_failure
from coding_agents.source.scripts.invocations import Invocation
from coding_agents.source.scripts.recipes import recipes_behind
from coding_agents.source.texts import UnreadableError
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.run.idle import cannot_fail
from control_plane_schema.run.shell import every_command, is_python, unwrap
from control_plane_schema.tree.git import Git
from control_plane_schema.tree.texts import text_on_disk

_MOST_TITLES = 10
_LETTERS = re.compile(r"\s*+[.sxX][.sxX\n]*\n\n")
_TEST_DEFINITION = re.compile(r"^[ \t]*(?:async )?def test", re.MULTILINE)
_RUNS_SOMETHING = re.compile(r"^(?:if|for|try|with|assert|raise)\b|^(?!sys\.path\.)[\w.]+\(", re.MULTILINE)
_SESSION_BEGAN = re.compile(r"\n=+ test session starts =+\n|\nrunning \d+ tests?\n")


def interpret(root: Path, check: Check, run: Run, output: str, earlier: Iterable[Run]) -> Run:
    """The same run, with its counts and its outcome. `earlier` are runs of any check, in this task or its receipt."""
    run.junit = check.junit
    judged(run, _with_tests_titled_like_files(root, output), root)
    if run.outcome == "passed" and run.counts is None and _prints_only_letters(root, run.command, output):
        judged(run, f"\n{''.join(output.split())} [100%]\n")
    if run.counts and run.counts.failed and _may_hide_failures(root, run.command):
        run.counts.complete = False
    if run.outcome == "passed" and run.counts is None:
        run.cannot_fail = run.cannot_fail or _runs_idle_script(root, run.command)
        run.cause = _why_counts_were_due(root, run.command, output, earlier)
        if run.cause:
            run.outcome = "no-tests"
    return run


def _prints_only_letters(root: Path, command: str, output: str) -> bool:
    """As `pytest -qq -s` does. Without the percentage, only the command shows whose letters they are."""
    return bool(_LETTERS.fullmatch(output)) and [call.runner for call in runners_in(root, command)] == ["pytest"]


def _why_counts_were_due(root: Path, command: str, output: str, earlier: Iterable[Run]) -> str:
    """Empty for a check that is not known to run tests, such as a linter."""
    if any(run.command == command and run.counts for run in earlier):
        return "printed no summary of its tests, though it did before"
    if _SESSION_BEGAN.search(output) and "[100%]" not in output:  # As when the code under test exits with status 0.
        return "ended before the summary of its tests"
    runners = runners_in(root, command)
    if runners:
        return f"starts {runners[0].runner}, but shows no test that ran"
    for call in invocations_in(root, command):
        if "--if-present" in call.words and "test" in call.words:
            return "shows no test that ran, and passes where there is no such script"
        if _only_defines_tests(root, call):
            return f"only defines the tests of {call.words[1]}, and starts no runner"
    return ""


def _only_defines_tests(root: Path, call: Invocation) -> bool:
    """As `python test_cart.py` does, where the file is written for pytest or lacks `unittest.main()`."""
    if not is_python(call.tool) or len(call.words) != 2 or call.place.is_conditional:
        return False
    text = text_on_disk(root / call.folder, call.words[1]) or ""
    return bool(_TEST_DEFINITION.search(text)) and not _RUNS_SOMETHING.search(text)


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
