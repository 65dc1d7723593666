"""Reads git's record of where a reference has been, which tells commits made here from those that were fetched."""

import re
from pathlib import Path
from typing import NamedTuple

from control_plane_schema.documents.tree import LastMove
from control_plane_schema.tree.git import Git, resolve

_LINE = re.compile(r"(?P<commit>\w+) \S*@\{(?P<at>\d+)\} (?P<action>.*)")
# A rebase only copies commits, unless it stopped for an edit or a conflict.
_MAKES_A_COMMIT = re.compile(r"commit|cherry-pick|revert|am\b|(?:rebase|pull)[^:]*\(continue\)")
_MOST_IN_A_SECOND = 1000


class Move(NamedTuple):
    commit: str
    at: int
    action: str

    @property
    def makes_a_commit(self) -> bool:
        return bool(_MAKES_A_COMMIT.match(self.action))


def read_moves(root: Path, reference: str, *limits: str) -> list[Move]:
    """Oldest first; none where git keeps no record."""
    style = ("--no-show-signature", "--date=unix", "--format=%H %gd %gs")
    lines = Git(root, "log", "-g", *style, *limits, reference, "--").line(accept=(0, 128)).split("\n")
    matches = filter(None, map(_LINE.fullmatch, reversed(lines)))
    return [Move(match["commit"], int(match["at"]), match["action"]) for match in matches]


def last_move(root: Path) -> LastMove:
    moves = read_moves(root, "HEAD", f"--max-count={_MOST_IN_A_SECOND}")
    if not moves:
        return LastMove(0)
    return LastMove(moves[-1].at, sum(move.at == moves[-1].at for move in moves), moves[-1].commit)


def moves_since(root: Path, last: LastMove) -> list[Move]:
    """Those of HEAD, oldest first; none if some may have expired, since a part would mislead."""
    recorded = read_moves(root, "HEAD")
    moves = [move for move in recorded if move.at >= last.at]
    known = moves[: last.count_in_second]
    if known and (known[-1].at, known[-1].commit) == (last.at, last.commit):
        return moves[len(known) :]
    before_the_record = resolve(root, f"HEAD@{{{len(recorded)}}}")
    return moves if last.commit in ("", before_the_record) else []
