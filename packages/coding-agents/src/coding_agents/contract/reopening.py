"""Makes the records that open a closed task again."""

import shlex

from coding_agents.measure.changes import take_snapshot
from coding_agents.measure.history.branches import bind_here, is_here
from coding_agents.measure.history.upstream import past_others_commits
from coding_agents.task.binding import Binding
from coding_agents.task.records import Reopened
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.records import Record, ReportWritten
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import resolve
from control_plane_schema.tree.outside import Outside, OwnCommits, move_baseline

_LARGEST_RECEIPT = 64 << 20


def prepare_reopening(call: Call, journal: Journal[Task], why: str) -> list[Record]:
    task = journal.state
    now = take_snapshot(call, journal)
    final = journal.recall(task.final) or task.start
    baseline = task.start
    if now.has_commits_since(final):
        baseline = _past_commits(call, task, final, now)
    by_others = baseline.since(task.start)
    notices = [f"Others' commits while it was closed changed {some(by_others, 20)}"] if by_others else []
    if final.has_commits_since(task.start) and not task.terms.commits and baseline is not task.start:
        notices.append("Commits were made against the policy before it was closed")
    copies = [ReportWritten(path=path, entry=entry) for path, entry in _copies_of_receipt(call, task, final, now)]
    return [*copies, Reopened(why=why, baseline=baseline, binding=_binding(call, task), notices=notices)]


def _binding(call: Call, task: Task) -> Binding:
    """A task whose branch was deleted, as after a merge, moves to this one."""
    if is_here(call, task):
        return task.binding
    bound = task.binding.branch
    if resolve(call.root, f"refs/heads/{bound}"):
        fix = f"`git switch {shlex.quote(bound)}`; for new work here, `{call.command('intake BRIEF')}`"
        raise refusal("wrong-branch", f"holds that task, and this is {call.branch}", fix, bound)
    return bind_here(call, task.binding)


def _past_commits(call: Call, task: Task, final: Tree, now: Tree) -> Tree:
    """The baseline at the new HEAD. What the task had changed, or may change, stays the task's when it is committed."""
    claimed = Scope([*task.terms.claimed_entries(), *final.since(task.start)])
    own = OwnCommits(task.opened, claimed.covers, words="")
    followed = past_others_commits(call, task)  # Where both changed a file, this tells their hunks apart.
    start = followed.baseline if followed else task.start
    baseline, _ = move_baseline(call.root, start, now, Outside(commits=True, edits=[]), own)
    return baseline


def _copies_of_receipt(call: Call, task: Task, final: Tree, now: Tree) -> list[tuple[str, str]]:
    """People commit the receipt with the work, for CI. That is no change of the task's."""
    copies = []
    for path, change in now.since(final).items():
        file = call.root / path
        may_be_one = path.endswith(".json") and file.is_file() and file.stat().st_size <= _LARGEST_RECEIPT
        if may_be_one and digest(file.read_bytes()) == task.receipt:
            copies.append((path, change.after))
    return copies
