"""Sets receipts against the work tree, and against the branch that they came with. It needs no state."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from control_plane_schema.documents.accounting import final_entries, unaccounted
from control_plane_schema.documents.receipt import Evidence
from control_plane_schema.documents.reply import Gap, Refusal
from control_plane_schema.documents.tree import Tree, content_id
from control_plane_schema.tree.branch import changes_between, differing_entries, fork_point, merged_into
from control_plane_schema.tree.git import resolve

_TARGET_VARIABLES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "BITBUCKET_PR_DESTINATION_BRANCH")


@dataclass
class Comparison:
    expected: dict[str, str]  # Each file that the receipts speak for, as they left it.
    differing: dict[str, str]  # Those that are otherwise here, with what is here.
    base: str  # The commit that the branch is measured from; "" if none is known.
    lacks_base: bool  # The clone is too shallow to have it.
    unaccounted: list[str]  # What the branch changes besides.


def compare(
    root: Path, now: Tree, receipts: Sequence[Evidence], base: str = "", files: Collection[Path] = ()
) -> Comparison:
    """`receipts` come oldest first, and `files` are where they lie. Without `base`, it is found where it can be."""
    expected = final_entries(receipts)
    differing = differing_entries(root, now, expected)
    base = fork_point(root, base) if base else _default_base(root, now, receipts)
    lacks_base = bool(base) and not resolve(root, base)
    beyond = []
    if base and not lacks_base:
        beyond = unaccounted(changes_between(root, base, now.head), receipts)
    elif lacks_base and base != receipts[0].base:  # The branch may have commits from before the work.
        beyond = ["."]
    told = differing.keys() | in_repository(root, files)
    return Comparison(expected, differing, base, lacks_base, [path for path in beyond if path not in told])


def in_repository(root: Path, files: Collection[Path]) -> set[str]:
    """Their paths from the root. A receipt may be committed, and cannot speak for itself."""
    return {os.path.relpath(file.resolve(), root) for file in files}


def _default_base(root: Path, now: Tree, receipts: Sequence[Evidence]) -> str:
    """A merge that the work only started from is not the work's."""
    if any(evidence.base == now.head for evidence in receipts):
        return ""
    return merged_into(root, now.head) or _fork_from_target(root)


def _fork_from_target(root: Path) -> str:
    """Where the branch left the one that its pull request goes into, if CI names that."""
    for name in filter(None, map(os.environ.get, _TARGET_VARIABLES)):
        with suppress(Refusal):  # This clone lacks it.
            return fork_point(root, f"origin/{name}")
    return ""


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    expected, differing = len(comparison.expected), len(comparison.differing)
    yield f"Files: {expected - differing}/{expected} match" if expected else "Files: none changed, so none is compared"
    if comparison.base and not comparison.unaccounted and not differing:
        yield f"Every change since {comparison.base[:12]} is accounted for"


def file_gaps(comparison: Comparison, anew: str) -> Iterator[Gap]:
    """`anew` says how to get a receipt for the files as they are."""
    for path, found in comparison.differing.items():
        message = _difference(found, comparison.expected[path])
        yield Gap(code="receipt-mismatch", subject=path, message=message, fix=f"Commit it as it was left, or {anew}")
    for path in comparison.unaccounted:
        if comparison.lacks_base:
            message = "differs, and this clone is too shallow to tell whether the branch changed it"
            fix = "Run `git fetch --deepen 1`, or check out with `fetch-depth: 0`"
            yield Gap(code="baseline-lost", subject=path, message=message, fix=fix)
        else:
            message = "has a change on this branch that no receipt accounts for"
            fix = f"Add the receipt that covers it with another --receipt, take the change out, or {anew}"
            yield Gap(code="receipt-mismatch", subject=path, message=message, fix=fix)


def _difference(found: str, due: str) -> str:
    if not found:
        return "is missing"
    if not due:
        return "is here, though the receipt has it deleted"
    return "has another mode" if content_id(found) == content_id(due) else "differs from the receipt"
