"""What several receipts account for, taken together."""

from collections.abc import Sequence
from typing import TypeVar

from control_plane_schema.documents.receipt import Evidence
from control_plane_schema.documents.tree import Change, Changes

E = TypeVar("E", bound=Evidence)


def oldest_first(receipts: Sequence[E]) -> list[E]:
    """By their last runs; as given if one has none."""
    if not all(evidence.runs for evidence in receipts):
        return list(receipts)
    return sorted(receipts, key=_last_run)


def _last_run(evidence: Evidence) -> float:
    return max(run.ended for run in evidence.runs)


def final_entries(receipts: Sequence[Evidence]) -> dict[str, str]:
    """Each file that the receipts speak for, as the last of them to do so left it."""
    entries: dict[str, str] = {}
    for evidence in receipts:
        entries |= {path: change.after for path, change in evidence.pinned.items()}
    return entries


def unaccounted(branch: Changes, receipts: Sequence[Evidence]) -> list[str]:
    """The paths of a branch whose change the receipts, oldest first, neither cover from end to end nor name."""
    steps: dict[str, list[Change]] = {}
    named: dict[str, set[str]] = {}
    for evidence in receipts:
        for path, change in evidence.pinned.items():
            steps.setdefault(path, []).append(change)
        for path, entry in evidence.named.items():
            named.setdefault(path, set()).add(entry)
    paths = []
    for path, change in branch.items():
        explained = {change.before, *named.get(path, ())}
        for step in steps.get(path, ()):
            if step.before in explained:
                explained.add(step.after)
        if change.after not in explained:
            paths.append(path)
    return sorted(paths)
