"""What to watch for a piece of work, and the git-ignored files that may be part of it."""

import os
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from posixpath import join
from typing import NamedTuple

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Changes, Mark
from control_plane_schema.hidden import ignored
from control_plane_schema.hidden.built import is_built
from control_plane_schema.tree.git import Git


class Watch(NamedTuple):
    """A task or a job, as far as the search needs to know it. The last four are what only one plugin can tell."""

    writes: list[str]
    forbid: list[str]
    opened: float
    head: str  # The commit that it began on.
    marks: dict[str, Mark]  # Of the forbidden files.
    runs: list[Run]
    changes: Changes  # What it has written, against that commit.
    was_in_sight: Container[str] = ()  # The uncommitted files that git did not ignore then.
    is_excused: Callable[[str], bool] = lambda path: False
    configures_tests: Callable[[str], bool] = lambda path: False
    text_behind: Callable[[str], str] = lambda command: command  # With the scripts that it runs.


def watched_files(root: Path, listed: list[str], watch: Watch) -> Iterator[tuple[str, str]]:
    """The files of those ignored entries that lie in the scope or behind a new rule, and in no build.

    Each comes with the ignored folder that holds it, if there is one.
    """
    entries = [entry for entry in listed if not is_built(root, entry.rstrip("/"))]
    newly_ignored = _behind_new_rule(root, watch, Scope(watch.writes, watch.forbid).uncovered(entries))
    watched = Scope([*watch.writes, *(entry.rstrip("/") for entry in newly_ignored)], watch.forbid)

    def may_enter(folder: str) -> bool:
        return bool(watched.overlap([folder])) and not is_built(root, folder)

    for entry in entries:
        folder = entry[:-1] if entry.endswith("/") else ""
        for path in filter(watched.covers, ignored.files_under(root, entry, may_enter)):
            yield path, folder


def _behind_new_rule(root: Path, watch: Watch, entries: list[str]) -> list[str]:
    """The entries that are ignored by a line which its file did not have at the start, as far as that can be told."""
    if not entries:
        return []
    asked = os.fsencode("".join(f"{join('.', entry)}\0" for entry in entries))
    fields = os.fsdecode(Git(root, "check-ignore", "-z", "-v", "--stdin", literal=False).output(asked, accept=(0, 1)))
    answers = fields.split("\0")
    old_rules: dict[str, set[str] | None] = {}
    behind = []
    for source, pattern, entry in zip(answers[0::4], answers[2::4], answers[3::4], strict=False):
        if source not in old_rules:
            old_rules[source] = _rules_at_start(root, watch, source)
        rules = old_rules[source]
        if rules is not None and pattern not in rules:
            behind.append(entry.removeprefix("./"))
    return behind


def _rules_at_start(root: Path, watch: Watch, source: str) -> set[str] | None:
    """The lines that a file of ignore rules had in the baseline's commit; None if it has not been written since."""
    if ignored.changed_at(root / source) < watch.opened:
        return None
    text = Git(root, "cat-file", "blob", f"{watch.head}:{source}").line(accept=(0, 128))
    return {line.strip() for line in text.splitlines()}
