"""Turns the standings into the next step for whoever is calling."""

from typing import NamedTuple

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Runs
from agentic_runner.job.requests import Request, is_settled_for_verdict, requests, to_be_taken
from agentic_runner.job.rules.approvals import TouchUpUnchecked
from agentic_runner.job.rules.changes import briefs, commits
from agentic_runner.job.rules.checks import CheckMissing, CheckStale
from agentic_runner.job.rules.convergence import judge
from agentic_runner.job.rules.reviews import ReviewMissing
from agentic_runner.job.slots import Errand, holding_threads, may_spawn, that_fit, under_way
from agentic_runner.job.terms import world_commands
from control_plane_schema.documents.actor import Actor, Host
from control_plane_schema.documents.gap_codes import GapDetails


class Mend(NamedTuple):
    gap: GapDetails


class Take(NamedTuple):
    name: str


class Spawn(NamedTuple):
    """`busy` are the errands that already hold a thread."""

    errands: list[Errand]
    busy: list[Errand]


class Proceed(NamedTuple):
    """The caller holds this errand."""

    errand: Errand


class Wait(NamedTuple):
    holders: dict[Errand, Actor]


class Unblock(NamedTuple):
    name: str


class Resume(NamedTuple):
    names: list[str]


class Converge(NamedTuple):
    check_first: bool


class HandBack(NamedTuple):
    """The caller is an owner or a reviewer with nothing left to do."""


AgentsStep = Mend | Take | Spawn | Proceed | Wait | Unblock | Resume | Converge | HandBack


class Ask(NamedTuple):
    """`meanwhile` is what need not wait for the answer."""

    request: Request
    meanwhile: AgentsStep | None


Step = AgentsStep | Ask


def next_step(board: Board, runs: Runs, caller: Actor, host: Host) -> Step:
    """`runs` matter only once every branch is delivered, and only up to the first check that is not settled."""
    if board.job.is_worker(caller):
        return _own_errand(under_way(board), caller) or HandBack()
    urgent = [*briefs(board.holdings), *commits(board.holdings)]
    if urgent:
        return Mend(urgent[0])
    asked = list(requests(board))
    work = _work(board, {request.name for request in asked}, caller, host)
    if asked:
        return Ask(asked[0], work)
    return work or _obstacle(board) or _conclude(board, runs)


def _work(board: Board, asked: set[str], caller: Actor, host: Host) -> AgentsStep | None:
    """What agents can do now. A person is `asked` about those branches."""
    for name, lacking in board.pending.items():
        if lacking == "checks":
            return Mend(TouchUpUnchecked(name))
    held = under_way(board)
    free = _free_errands(board, asked, held)
    if free:
        return _hand_out(board, free, held, caller, host)
    awaited = {errand: holder for errand, holder in held.items() if errand.name not in asked}
    if awaited:
        return _own_errand(awaited, caller) or Wait(awaited)
    return _clear_an_action(board)


def _free_errands(board: Board, asked: set[str], held: dict[Errand, Actor]) -> list[Errand]:
    """The errands that nobody holds. Reviews come first, since other work may wait for them."""
    free = [Errand(name) for name in to_be_taken(board) if name not in asked]
    for name, lacking in board.pending.items():
        review = Errand(name, is_review=True)
        if lacking == "review" and review not in held and is_settled_for_verdict(board, name):
            free.insert(0, review)
    return free


def _own_errand(held: dict[Errand, Actor], caller: Actor) -> Proceed | None:
    for errand, holder in held.items():
        if holder.id == caller.id:
            return Proceed(errand)
    return None


def _hand_out(board: Board, free: list[Errand], held: dict[Errand, Actor], caller: Actor, host: Host) -> AgentsStep:
    if may_spawn(board, caller, host):
        busy = holding_threads(held, caller, host)
        fitting = that_fit(board, free, busy, caller, host)
        if fitting:
            return Spawn(fitting, busy)
        if busy:
            return Wait({errand: held[errand] for errand in busy})
    for errand in free:
        if not errand.is_review:
            return Take(errand.name)
    return Mend(ReviewMissing(free[0].name))


def _clear_an_action(board: Board) -> Mend | Unblock | None:
    """For an action that lacks only a sound tree, or a pass of the checks before it."""
    for name in board.having("waiting", "stale", "rejected", "blocked"):
        if not board.may_go_on(name) or board.unmet(name):
            continue
        if board.tree_gaps_before(name):
            return Mend(board.tree_gaps[0])
        if board.check_before(name):
            return Unblock(name)
    return None


def _obstacle(board: Board) -> Step | None:
    stuck = [name for name in board.having("blocked", "cancelled") if not board.job.progress[name].pause]
    for name in stuck:
        if not board.awaited(name):
            return Unblock(name)
    if stuck:
        return Unblock(stuck[0])
    if board.paused():
        return Resume(board.paused())
    return None


def _conclude(board: Board, runs: Runs) -> Step:
    gap = next(judge(board, runs), None)
    if gap is None:
        return Converge(check_first=_world_may_have_moved(board, runs))
    if isinstance(gap, CheckMissing | CheckStale):
        return Converge(check_first=True)
    return Mend(gap)


def _world_may_have_moved(board: Board, runs: Runs) -> bool:
    """Whether an action was last checked before the last delivery."""
    last = max(board.job.progress[name].deliveries[-1].at for name in board.standings)
    return any(runs[command].ended < last for command in world_commands(board.job.plan))
