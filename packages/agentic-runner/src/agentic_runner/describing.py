"""A job's standings, in a few words and as a table."""

from collections import Counter

from agentic_runner.board import Board, Standing
from agentic_runner.work import Work
from control_plane_schema.documents.reply import Table
from control_plane_schema.documents.text import clip, some

_URGENT_FIRST: tuple[Standing, ...] = (
    "blocked",
    "cancelled",
    "stale",
    "overdue",
    "paused",
    "running",
    "ready",
    "waiting",
)
_TABLE_ROWS = 40


def headline(work: Work) -> str:
    tally = Counter(work.board.standings.values())
    return f"{work.journal.id} open, {tally['delivered']}/{tally.total()} delivered: {clip(work.job.plan.goal, 80)}"


def standings(work: Work, most: int = 3) -> list[str]:
    """One line for each standing but delivered."""
    return [
        f"{standing}: {some([told(work, name) for name in names[:most]] + names[most:], most, '; ')}"
        for standing in _URGENT_FIRST
        if (names := work.board.having(standing))
    ]


def told(work: Work, name: str) -> str:
    said = clip(detail(work, name), 100)
    return f"{name} ({said})" if said else name


def detail(work: Work, name: str) -> str:
    progress, standing = work.job.progress[name], work.board.standings[name]
    if standing in ("running", "overdue") and progress.holder:
        minutes = f", {(work.facts.now - progress.taken) / 60:.0f} min" if standing == "overdue" else ""
        return work.dispatcher.host.reach(progress.holder) + minutes
    if standing == "ready":
        return work.graph.branches[name].owner
    if standing == "waiting":
        return f"for {some(work.board.awaited(name), 3)}"
    if standing == "paused":
        return "; ".join(filter(None, [progress.pause, work.board.why_stale.get(name)]))
    return progress.note or work.board.why_stale.get(name, "")


def table(work: Work, replaces: int | None) -> Table:
    rows = [
        [name, standing, clip(work.graph.branches[name].owner, 30), clip(detail(work, name), 80)]
        for name, standing in _most_urgent(work.board)
    ]
    rows = [[*row[:3], "" if row[3] == row[2] else row[3]] for row in rows]
    if more := len(work.board.standings) - len(rows):
        rows.append([f"+{more} more", "", "", ""])
    return Table(columns=["Branch", "Standing", "Owner", "Detail"], rows=rows, replaces=replaces)


def _most_urgent(board: Board) -> list[tuple[str, Standing]]:
    pairs = list(board.standings.items())
    if len(pairs) > _TABLE_ROWS:
        pairs.sort(key=lambda pair: (*_URGENT_FIRST, "delivered").index(pair[1]))
    return pairs[:_TABLE_ROWS]
