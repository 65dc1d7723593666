"""The rules that tasks and jobs have in common."""

from collections.abc import Collection, Iterator, Mapping

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.contract import Check, Contract, Run
from control_plane_schema.documents.scope import Scope, plain
from control_plane_schema.documents.text import clip, counted
from control_plane_schema.documents.tree import Tree


def is_worker(actor: Actor, workers: Collection[str], leads: Collection[str]) -> bool:
    """A root thread that takes work because it cannot spawn still leads."""
    return actor.id in workers and actor.id not in leads and actor.depth != 0


def is_workers_child(actor: Actor, workers: Collection[str], leads: Collection[str]) -> bool:
    return (actor.depth or 0) > 1 and actor.parent in workers and actor.parent not in leads


def still_uncommitted(leftovers: Mapping[str, str], now: Tree) -> dict[str, str]:
    """Of what unfinished work changed (path → its entry before), all that was neither undone nor committed since."""
    return {path: before for path, before in leftovers.items() if now.differs(path, from_=before)}


def unclaimed(theirs: list[str], claimed: Scope) -> list[str]:
    """The user's paths that they may go on editing, since the work has no claim on them."""
    return [path for path in theirs if not claimed.overlap([path])]


def tally_of_checks(runs: Collection[Run], total: int) -> str:
    """For a headline, of `total` checks. One that cannot fail is never counted as a pass."""
    telling = [run for run in runs if not run.cannot_fail]
    idle = len(runs) - len(telling)
    if idle == total:
        return "no check that can fail" if idle else "no check ran"
    passed = sum(run.outcome == "passed" for run in telling)
    tests = sum(run.counts.passed for run in telling if run.counts)
    words = f"{passed}/{total - idle} checks passed"
    if tests:
        words += f" ({counted(tests, 'test')})"
    if idle:
        words += f", {idle} more cannot fail"
    return words


def contract_loosened(old: Contract, new: Contract) -> Iterator[str]:
    """Each thing that the new contract gives up, in words for the receipt."""
    kept = {item.text for item in new.criteria + new.decisions}
    for item in old.criteria + old.decisions:
        if item.text not in kept:
            yield f"dropped {item.id} ({clip(item.text, 200)})"
    yield from _checks_loosened(old.checks, new.checks)
    added = Scope(old.scope).uncovered(new.scope)
    if old.scope and added:
        yield f"widened the scope by {', '.join(added)}"
    freed = Scope(new.forbid).uncovered(old.forbid)
    if freed:
        yield f"no longer forbids {', '.join(map(plain, freed))}"
    if new.commits and not old.commits:
        yield "allowed commits"


def _checks_loosened(old: list[Check], new: list[Check]) -> Iterator[str]:
    by_command = {check.command: check for check in new}
    for check in old:
        successor = by_command.get(check.command)
        if successor is None:
            yield f"dropped the check `{check.command}`"
        elif successor.paths and Scope(successor.paths).uncovered(check.paths or ["."]):
            yield f"tied `{check.command}` to {', '.join(successor.paths)} alone"
