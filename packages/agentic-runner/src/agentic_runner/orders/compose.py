"""What an order says."""

from collections.abc import Iterable

from agentic_runner.job.board import Board
from agentic_runner.job.facts import spelt_out
from agentic_runner.job.items import due_items
from agentic_runner.job.state import Job
from agentic_runner.job.terms import branch_contract
from agentic_runner.measure.neighbours import open_claims
from agentic_runner.measure.papers import freeze
from agentic_runner.measure.survey import blank_outputs, present_entries
from control_plane_schema.console.call import Call
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.contract import Contract
from control_plane_schema.documents.order import Order, Source
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree


def compose(call: Call, board: Board, job_id: str, name: str, again: str) -> Order:
    job, branch = board.job, board.graph.branches[name]
    items = {}
    if branch.each:
        items = due_items(board.holdings, name, blank_outputs(call.root, board, name))
    inputs = present_entries(call.root, board.facts.tree, _inputs(board, name))
    order = Order(
        job=job_id,
        branch=name,
        owner=branch.owner,
        why=branch.why,
        purpose=job.goal,
        approver=branch.approver,
        due=branch.due,
        contract=_contract(board, name),
        outputs=branch.output_patterns,
        inputs={path: entry for path, entry in inputs.items() if entry},
        siblings=siblings(job, name, open_claims(call, job_id)),
        depth=_depth_left(job, call.caller),
        changed=_changed(board, name),
        start=_scope_now(board, name),
        again=again,
        items=items,
        rejections=[f"{rejection.by}: {rejection.why}" for rejection in job.progress[name].rejections],
    )
    if branch.brief:
        frozen = freeze(call.root / branch.brief)
        order.brief, order.wording = Source(path=branch.brief, digest=frozen.digest), frozen.wording
    return order


def siblings(job: Job, name: str, other_jobs: Iterable[str]) -> list[str]:
    """The paths that are other people's business."""
    entries = []
    for other, branch in job.plan.branch.items():
        if other != name:
            entries += branch.writes
    unowned = Scope(job.plan.branch[name].writes).uncovered(job.plan.reads)
    for path in *job.exempt(), *job.theirs, *unowned, *other_jobs:
        if not path.startswith("/"):  # A plan may lie outside the repository.
            entries.append(path)
    return list(dict.fromkeys(entries))


def _contract(board: Board, name: str) -> Contract:
    """The branch's terms, which also forbid the files that a later branch is writing."""
    contract = branch_contract(board.job.plan, name)
    for later in board.in_state("running"):
        if board.graph.precedes(name, later):
            contract.forbid = contract.forbid + board.graph.scope(name).overlap(board.graph.branches[later].writes)
    return contract


def _inputs(board: Board, name: str) -> list[str]:
    """What all of its work rests on. A batch's items are listed apart."""
    others = board.graph.scope(name).uncovered(board.holdings.files_read(name))
    return Scope(board.graph.branches[name].each).uncovered(others)


def _changed(board: Board, name: str) -> dict[str, str]:
    tree, changed = board.facts.tree, {}
    for path, was in board.holdings.unanswered(name).items():
        if path not in tree.ignored:
            changed[path] = spelt_out(tree, path, was)
    return changed


def _scope_now(board: Board, name: str) -> Tree:
    tree, scope = board.facts.tree, board.graph.scope(name)
    files = {path: change for path, change in tree.files.items() if scope.covers(path) and path not in tree.ignored}
    return Tree(base=tree.base, files=files)


def _depth_left(job: Job, caller: Actor) -> int:
    depth = caller.depth
    if depth is None:
        depth = 0 if caller.id in job.leads else 1
    return max(job.plan.depth - depth, 0)
