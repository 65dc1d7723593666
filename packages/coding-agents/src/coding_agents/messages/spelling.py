"""How a printed command is spelt so that it reaches one task, from any thread."""

import shlex
from typing import NamedTuple

from coding_agents import NAME
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import program
from control_plane_schema.journal.journal import Journal


class Spelling(NamedTuple):
    """`name` is the caller's, where only `--as` identifies it. `task` is the task's id, where that is not obvious."""

    name: str = ""
    task: str = ""

    def __call__(self, words: str) -> str:
        if self.name and "--as" not in words and not words.startswith("take"):
            words += f" --as {shlex.quote(self.name)}"
        if self.task:
            words += f" --task {self.task}"
        return f"{program(NAME)} {words}"


def spelling_for(call: Call, journal: Journal[Task]) -> Spelling:
    name = task = ""
    if call.caller.named:
        name = call.caller.id
    if journal.state.sources.order or len(call.store.open_ids()) > 1:
        task = journal.id
    return Spelling(name, task)


def resolve_flag(ids: list[str]) -> str:
    """The flag that a review needs for its earlier findings, after a space; "" if there are none."""
    if not ids:
        return ""
    if len(ids) >= 10:
        return " [--resolve IDS]"
    return f" [--resolve {','.join(ids)}]"
