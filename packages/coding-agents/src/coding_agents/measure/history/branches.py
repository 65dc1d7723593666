"""Which branches a task lives on, and which commits were made on them."""

import re
from pathlib import Path

from coding_agents.task.binding import Binding
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import open_journals
from control_plane_schema.documents.tree import LastMove
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import Git
from control_plane_schema.tree.reflog import Move, moves_since, read_moves

_SWITCH = re.compile(r"checkout: moving from (?P<left>\S+) to (?P<entered>\S+)")
_REBASE_ENDED = re.compile(r".*\((?:finish|abort)\): returning to refs/heads/(?P<entered>\S+)")
_CREATED = re.compile(r"branch: Created from (?:refs/heads/)?(?P<source>\S+)")
_RENAMED = re.compile(r"Branch: renamed refs/heads/(?P<old>\S+) to refs/heads/(?P<new>\S+)")
_COPIES_A_COMMIT = re.compile(r"(?:rebase|pull)[^:]*\((?:pick|reword|edit|squash|fixup|merge|continue)\)")
_MERGES = re.compile(r".*: Merge made by")
_COMMIT_ID = re.compile(r"[0-9a-f]{4,}|.*[~^@].*")


def is_here(call: Call, task: Task) -> bool:
    """Whether the task lives on the branch that is checked out. A detached HEAD, as in a rebase, is any task's."""
    bound = task.binding.branch
    if not bound or call.branch in ("", bound):
        return True
    if call.branch in task.binding.former:
        return False
    return call.branch in _own_branches(call.root, task, _moves_during(call.root, task))


def tasks_here(call: Call) -> list[Journal[Task]]:
    return [journal for journal in open_journals(call, Task) if is_here(call, journal.state)]


def bind_here(call: Call, before: Binding) -> Binding:
    listed = Git(call.root, "for-each-ref", "--points-at=HEAD", "--format=%(refname:lstrip=2)", "refs/heads")
    former = [branch for branch in [*before.former, before.branch] if branch]
    return Binding(branch=call.branch, former=former, older=listed.line(accept=(0, 128, 129)).split())


def commits_made_on(root: Path, task: Task) -> set[str] | None:
    """All that was committed, merged or copied by a rebase on the task's branches. None where git keeps no reflog."""
    moves = _moves_during(root, task)
    if not moves:
        return None
    own = _own_branches(root, task, moves)
    made: set[str] = set()
    copies: set[str] = set()  # A rebase says only at its end which branch it was of.
    is_on_own = True
    for move in moves:
        entered = _SWITCH.fullmatch(move.action) or _REBASE_ENDED.fullmatch(move.action)
        if entered:
            is_on_own = not task.binding.branch or entered["entered"] in own or _is_detached(root, entered["entered"])
            if is_on_own:
                made |= copies
            copies = set()
        elif _COPIES_A_COMMIT.match(move.action):
            copies.add(move.commit)
        elif is_on_own and (move.makes_a_commit or _MERGES.match(move.action)):
            made.add(move.commit)
    return made | copies


def _moves_during(root: Path, task: Task) -> list[Move]:
    return moves_since(root, task.start.last_move or LastMove(int(task.opened)))


def _own_branches(root: Path, task: Task, moves: list[Move]) -> set[str]:
    """Those that it was bound to, under any later name, and those that were made from their tips since."""
    own = {task.binding.branch, *task.binding.former}
    seen = set(task.binding.older)
    for move in moves:
        switch, renamed = _SWITCH.fullmatch(move.action), _RENAMED.fullmatch(move.action)
        if renamed and renamed["old"] in own:
            own.add(renamed["new"])
        elif switch and switch["entered"] not in own | seen:
            seen.add(switch["entered"])
            if _made_from(root, task, switch["entered"], switch["left"]) in own:
                own.add(switch["entered"])
    return own


def _made_from(root: Path, task: Task, branch: str, left: str) -> str:
    """The branch that this one was created from during the task, if any. `left` is where HEAD came from."""
    moves = read_moves(root, f"refs/heads/{branch}")
    created = _CREATED.fullmatch(moves[0].action) if moves and moves[0].at >= int(task.opened) else None
    if created is None:
        return ""
    return left if created["source"] == "HEAD" else created["source"]


def _is_detached(root: Path, target: str) -> bool:
    return bool(_COMMIT_ID.fullmatch(target)) and not read_moves(root, f"refs/heads/{target}", "--max-count=1")
