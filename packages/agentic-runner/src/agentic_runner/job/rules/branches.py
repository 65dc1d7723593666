"""Every branch must be delivered, fresh and not paused, with its outputs in place."""

from collections.abc import Collection, Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.items import items_of, output_files
from control_plane_schema.documents.gap_codes import GapDetails


class BranchOpen(GapDetails):
    """`unfinished` is how many branches are not delivered."""

    code = "branch-open"
    name: str
    unfinished: int = 1


class BranchStale(GapDetails):
    code = "branch-stale"
    name: str
    unfinished: int = 1


class OutputMissing(GapDetails):
    code = "output-missing"
    name: str
    output: str
    is_blank: bool = False


class OutputShared(GapDetails):
    code = "plan-invalid"
    output: str
    items: list[str]


def branches(board: Board) -> Iterator[GapDetails]:
    unfinished = len(board.standings) - len(board.having("delivered"))
    for name, standing in board.standings.items():
        progress = board.job.progress[name]
        if standing == "stale":
            yield BranchStale(name, unfinished)
        if progress.state != "delivered" or progress.pause:
            yield BranchOpen(name, unfinished)
        elif standing == "delivered":
            yield from outputs(board, name)


def outputs(board: Board, name: str, blank: Collection[str] = ()) -> Iterator[GapDetails]:
    """Each output must exist, and not be among the `blank` ones."""
    for output, files in output_files(board.holdings, name).items():
        if output in blank:
            yield OutputMissing(name, output, is_blank=True)
        elif not files and not board.holdings.may_have_been_removed(name, output):
            yield OutputMissing(name, output)
    yield from _shared_outputs(board, name)


def _shared_outputs(board: Board, name: str) -> Iterator[OutputShared]:
    made_from: dict[str, list[str]] = {}
    for item, made in items_of(board.holdings, name).items():
        for output in made:
            made_from.setdefault(output, []).append(item)
    for output, items in made_from.items():
        if len(items) > 1:
            yield OutputShared(output, items)
