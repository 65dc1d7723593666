"""Finds the tests that a task has weakened, by reading them as they were and as they are."""

import os
from functools import partial

from coding_agents.measure.contents import Contents
from coding_agents.measure.last_inspection import inspect_once
from coding_agents.source import weakening
from coding_agents.source.paths import is_test
from coding_agents.source.texts import ChangedTexts
from coding_agents.task.facts import Changeset
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.texts import as_text, text_on_disk


def weakened_tests(call: Call, journal: Journal[Task], now: Changeset) -> list[tuple[str, str]]:
    """Each with what became of it."""
    task = journal.state

    def inspect(texts: ChangedTexts, memory: str) -> list[tuple[str, str]]:
        if not texts:
            return []
        read, may_write = partial(text_on_disk, call.root), call.store.has_written
        return inspect_once(texts, task.terms.commands, read, journal.folder / memory, may_write, call.secrets).weakened

    since_baseline, unreadable = _since_baseline(call, task, now)
    found = inspect(since_baseline, "inspection")
    found += [(path, "was deleted, and its tests could not be read") for path in unreadable]
    known = {subject for subject, _ in found}
    since_intake = inspect(_uncommitted_at_intake(call, task, now), "inspection-earlier")
    return found + [(subject, words) for subject, words in since_intake if subject not in known]


def _since_baseline(call: Call, task: Task, now: Changeset) -> tuple[ChangedTexts, list[str]]:
    """The texts, and the deleted test files that have none."""
    # A test that an unfinished neighbour took away would let this task's checks pass too.
    differing = now.tree.since(task.start)
    unanswered = {path: change for path, change in differing.items() if now.ownership.whose(path) == "unfinished"}
    changes, commands = now.changes | unanswered, task.terms.commands
    relevant = {path: change for path, change in changes.items() if weakening.is_relevant(path, commands)}
    if not relevant:
        return {}, []
    before, after = Contents(call.store, now.tree).sides(relevant)
    texts = {}
    for path, change in relevant.items():
        if path in after or not change.after:  # One that is there but cannot be read must not pass for deleted.
            texts[path] = (as_text(before.get(path)), as_text(after.get(path)))
    deleted = [path for path, change in relevant.items() if change.before and not change.after]
    return texts, [path for path in deleted if path not in before and is_test(path)]


def _uncommitted_at_intake(call: Call, task: Task, now: Changeset) -> ChangedTexts:
    """A test that the user wrote before the task is in no baseline, and is guarded all the same."""
    edited = {}
    for path, entry in task.earlier.items():
        is_as_it_was = path in now.tree.files and now.tree.files[path].after == entry
        if entry and not is_as_it_was and now.ownership.is_tasks(path) and path not in task.followed:
            edited[path] = entry
    relevant = {path: entry for path, entry in edited.items() if weakening.is_relevant(path, task.terms.commands)}
    texts = {}
    for path, data in Contents(call.store, now.tree).read(relevant).items() if relevant else []:
        text = text_on_disk(call.root, path)
        if text is not None or not os.path.lexists(call.root / path):
            texts[path] = (as_text(data), text)
    return texts
