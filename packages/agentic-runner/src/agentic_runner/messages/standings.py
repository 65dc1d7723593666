"""A job's standings, in a few words and as a table."""

from agentic_runner.job.board import Board, Standing
from agentic_runner.job.rules.approvals import may_be_touch_up
from control_plane_schema.console.spawning import reach
from control_plane_schema.documents.actor import Host
from control_plane_schema.documents.reply import Table
from control_plane_schema.documents.text import clip, some

_URGENT_FIRST: tuple[Standing, ...] = (
    "blocked",
    "cancelled",
    "rejected",
    "stale",
    "overdue",
    "paused",
    "running",
    "ready",
    "waiting",
)
_LACKING = {"review": "not reviewed yet", "approval": "not approved yet", "checks": "not checked since its touch-up"}
_NAMES_SHOWN = 3
_TABLE_ROWS = 40


def headline(board: Board, job_id: str) -> str:
    tally = f"{len(board.having('delivered'))}/{len(board.standings)}"
    return f"{job_id} open, {tally} delivered: {clip(board.job.goal, 80)}"


def standing_lines(board: Board, host: Host) -> list[str]:
    """One line for each standing but delivered."""
    lines = []
    for standing in _URGENT_FIRST:
        names = board.having(standing)
        if names:
            shown = [_with_detail(board, host, name) for name in names[:_NAMES_SHOWN]]
            only_counted = names[_NAMES_SHOWN:]
            lines.append(f"{standing}: {some(shown + only_counted, _NAMES_SHOWN, '; ')}")
    return lines


def why_stale(board: Board, name: str) -> str:
    """What changed under the branch; empty if it is fresh."""
    if name not in board.stale:
        return ""
    cause, subjects = board.stale[name]
    match cause:
        case "terms":
            return "its terms changed"
        case "files":
            return f"{some(subjects, 3)} changed after delivery"
        case "needs":
            return unmet_need(board, subjects[0])
        case "inputs":
            return f"its input {some(subjects, 3)} changed"


def unmet_need(board: Board, need: str) -> str:
    if need in board.pending:
        return f"needs {need}, which is {_LACKING[board.pending[need]]}"
    return f"needs {need}, which is {board.standings[need]}"


def waits_for(board: Board, name: str) -> str:
    awaited = []
    for other in board.unmet(name):
        if other in board.pending:
            awaited.append(f"{other}, {_LACKING[board.pending[other]]}")
        else:
            awaited.append(other)
    if awaited:
        return some(awaited, _NAMES_SHOWN, "; ")
    if board.tree_gaps_before(name):
        return f"the gap {board.tree_gaps[0].code} to be settled"
    return "the checks to pass on this tree"


def detail(board: Board, host: Host, name: str) -> str:
    progress, standing = board.job.progress[name], board.standings[name]
    if standing == "running" and progress.holder:
        return reach(host, progress.holder)
    if standing == "overdue" and progress.holder:
        return f"{reach(host, progress.holder)}, {(board.facts.now - progress.taken) / 60:.0f} min"
    if standing == "ready":
        return board.graph.branches[name].owner
    if standing == "waiting":
        return f"for {waits_for(board, name)}"
    if board.is_withdrawn(name):
        return f"order withdrawn, so tell its owner to stop; {why_stale(board, name)}"
    if standing == "paused" and progress.pause:
        return "; ".join(filter(None, [progress.pause.why, why_stale(board, name)]))
    if may_be_touch_up(board, name):
        return f"{why_stale(board, name)}; `approve` accepts a touch-up"
    if name in board.pending:
        return _LACKING[board.pending[name]]
    return progress.note or why_stale(board, name)


def standing_table(board: Board, host: Host, replaces: int) -> Table:
    rows = []
    for name in _most_urgent(board):
        standing = board.standings[name]
        told = "" if standing == "ready" else clip(detail(board, host, name), 80)
        rows.append([name, standing, clip(board.graph.branches[name].owner, 30), told])
    if len(rows) < len(board.standings):
        rows.append([f"+{len(board.standings) - len(rows)} more", "", "", ""])
    return Table(columns=["Branch", "Standing", "Owner", "Detail"], rows=rows, replaces=replaces)


def _with_detail(board: Board, host: Host, name: str) -> str:
    told = clip(detail(board, host, name), 100)
    if told:
        return f"{name} ({told})"
    return name


def _most_urgent(board: Board) -> list[str]:
    """The branches that fit the table: all in the plan's order, or else the most urgent."""
    if len(board.standings) <= _TABLE_ROWS:
        return list(board.standings)
    names = []
    for standing in _URGENT_FIRST:
        names += board.having(standing)
    return (names + board.having("delivered"))[:_TABLE_ROWS]
