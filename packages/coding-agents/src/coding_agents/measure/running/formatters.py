"""Runs the project's formatters on the files that the caller changed."""

import os
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from coding_agents.measure.changes import measure_changes
from coding_agents.task.diffs import moved_since
from coding_agents.task.facts import Changeset
from coding_agents.task.rules.reviews import seen_lately, standing_claims, standing_reviews
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.process import execute
from control_plane_schema.run.shell import every_command, program, unwrap

# `{files}` or `{files:*.py,*.pyi}`, with any quotes that were put around it.
_FILES = re.compile(r"""(?P<quote>["']?)\{files(?::(?P<patterns>[^{}]*))?\}(?P=quote)""")
_SCRIPTS = "js jsx mjs cjs ts tsx mts cts"
# A formatter that is handed a file by name takes it for its own language, and would spoil a JSON file, say.
_ENDINGS = {
    "ruff": "py pyi ipynb",
    "black isort autopep8 yapf autoflake pyupgrade docformatter": "py pyi",
    "prettier oxfmt": f"{_SCRIPTS} json jsonc css scss less html vue md mdx yaml yml graphql",
    "biome": f"{_SCRIPTS} json jsonc css",
    "eslint oxlint standard xo": _SCRIPTS,
    "gofmt gofumpt goimports go": "go",
    "rustfmt cargo": "rs",
    "clang-format": "c h cc cpp cxx hh hpp hxx m mm",
    "google-java-format": "java",
    "ktlint": "kt kts",
    "rubocop standardrb": "rb rake gemspec",
    "php-cs-fixer pint": "php",
    "csharpier dotnet": "cs",
    "shfmt": "sh bash",
    "stylua": "lua",
    "swiftformat swift-format": "swift",
    "taplo": "toml",
    "terraform": "tf tfvars",
    "mdformat markdownlint": "md",
}
_FILES_AT_ONCE = 200  # A command line has only so much room.


class Formatting(NamedTuple):
    """`now` is the task's change after the formatters ran."""

    now: Changeset
    rewritten: list[str]
    failures: list[Run]


def run_formatters(call: Call, journal: Journal[Task], before: Changeset) -> Formatting:
    task = journal.state
    files = [path for path in _callers_files(task, call.caller, before) if _is_plain_file(call, path)]
    if not files or _is_under_review(journal, before):
        return Formatting(before, [], [])
    is_alone = not task.other_writers(call.caller) and len(call.store.open_ids()) == 1
    logs = journal.folder / "logs"
    logs.mkdir(exist_ok=True)
    failures = []
    for formatter in task.terms.formatters:
        if not is_alone and not _FILES.search(formatter):
            continue  # It would rewrite the files that others are editing.
        for script in _scripts(formatter, _suited(formatter, files)):
            run = execute(script, call.root, logs / f"format-{os.urandom(3).hex()}.log", task.terms.timeout)
            if run.outcome != "passed":
                failures.append(run.model_copy(update={"command": formatter}))
    now = measure_changes(call, journal)
    return Formatting(now, list(filter(Scope(files).covers, now.tree.since(before.tree))), failures)


def _callers_files(task: Task, caller: Actor, now: Changeset) -> list[str]:
    """A worker's are those in its own scope. The parent's are all that no worker is editing."""
    terms = task.terms
    if terms.is_audit or not terms.formatters:
        return []
    own, not_own = terms.scope, terms.forbid + terms.generated
    if task.is_worker(caller):
        held = [writer for writer in task.running_writers() if writer.is_held_by(caller)]
        own = [entry for writer in held for entry in task.scope_of(writer)]
    for writer in task.other_writers(caller):
        not_own += task.scope_of(writer)
    edited = [path for path, change in now.changes.items() if change.after != task.earlier.get(path)]
    return list(filter(Scope(own, not_own + list(now.tree.unmerged)).covers, edited))


def _is_plain_file(call: Call, path: str) -> bool:
    file = call.root / path
    return os.path.isfile(file) and not file.is_symlink()


def _is_under_review(journal: Journal[Task], now: Changeset) -> bool:
    """Whether a review has judged these very changes, or is doing so. A formatter could only void it."""
    task = journal.state
    moved = {seen: moved_since(journal.recall(seen), now) for seen in seen_lately(task)}
    return bool(standing_reviews(task, moved) or standing_claims(task, moved))


def _suited(formatter: str, files: list[str]) -> list[str]:
    """The files of the kinds that it formats; all of them, where that is not known."""
    placeholder = _FILES.search(formatter)
    if placeholder and placeholder["patterns"]:
        patterns = [pattern.strip() for pattern in placeholder["patterns"].split(",")]
    else:
        patterns = [f"*.{ending}" for ending in _endings_of(formatter)] or ["*"]
    return [path for path in files if any(fnmatchcase(path, pattern) for pattern in patterns)]


def _endings_of(formatter: str) -> list[str]:
    for words in every_command(formatter):
        run = unwrap(words)
        names = {program(run), program(run[1:]) if program(run) in ("pnpm", "yarn", "bun") else ""}
        for programs, endings in _ENDINGS.items():
            if names.intersection(programs.split()):
                return endings.split()
    return []


def _scripts(formatter: str, files: list[str]) -> Iterator[str]:
    """The names go in as the shell's arguments, so that no name is ever read as code or as an option."""
    if not _FILES.search(formatter):
        yield from [formatter] if files else []
        return
    command = _FILES.sub('"$@"', formatter)
    names = [path if path[0].isalnum() else f"./{path}" for path in files]
    for start in range(0, len(names), _FILES_AT_ONCE):
        yield f"set -- {shlex.join(names[start : start + _FILES_AT_ONCE])}\n{command}"
