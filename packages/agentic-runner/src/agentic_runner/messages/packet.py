"""What an owner is told on taking a branch: its order, in words."""

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Runs
from agentic_runner.job.rules.checks import is_settled
from agentic_runner.messages.spelling import intake_command, signed
from agentic_runner.messages.standings import why_stale
from agentic_runner.messages.ways import holders_step
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.order import Order, receipt_beside
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import clip, some

_FAILURES_SHOWN = 3


def why_again(board: Board, name: str) -> str:
    """Empty for a branch that was never delivered."""
    if not board.job.progress[name].deliveries:
        return ""
    return why_stale(board, name) or "to revise it"


def earlier_attempts(call: Call, board: Board, name: str, runs: Runs) -> list[str]:
    """An order may outlive several attempts, so what became of them is said when it is taken."""
    progress, lines = board.job.progress[name], []
    if progress.state == "blocked":
        lines.append(f"Was blocked: {clip(progress.note, 300)}")
    if not progress.deliveries and name in board.stale:
        lines.append(f"Since it was last taken: {why_stale(board, name)}")
    failures = [run for run in runs.values() if not is_settled(run)]
    for run in failures[:_FAILURES_SHOWN]:
        lines.append(f"Fails in the job: `{clip(run.command, 200)}`; log: {call.printed(call.root / run.log)}")
    return lines


def packet(call: Call, board: Board, order: Order, path: str, attempts: list[str]) -> Reply:
    name = order.branch
    lines = [f"{order.job} {name}: {order.contract.goal or board.graph.branches[name].brief}", f"Job: {board.job.goal}"]
    if order.again:
        lines.append(f"Ordered again: {order.again}")
    lines += attempts
    data = {"job": order.job, "branch": name, "order": path}
    if order.owner != CODING:
        lines += [*_terms(order), _rules(order), f"Order: {call.printed(call.root / path)}"]
        return Reply(lines=lines, next=holders_step(call, board, name), data=data)
    if order.inputs:
        lines.append(f"Read: {some(order.inputs)}")
    lines.append("Coding Agents has the rest; follow each Next")
    is_answered = receipt_beside(call.root / path).exists()
    step = signed(call, f"deliver {name}") if is_answered else intake_command(call, path)
    return Reply(lines=lines, next=step, data=data)


def _terms(order: Order) -> list[str]:
    contract = order.contract
    owner = f"{order.owner} ({clip(order.why, 200)})" if order.why else order.owner
    beyond_outputs = [entry for entry in contract.scope if entry not in order.outputs]
    fields = {
        "Owner": f"{owner}; work as that skill or tool says",
        "Brief": order.brief.path if order.brief else "",
        "Constraints": "; ".join(contract.constraints),
        "Read": some(order.inputs, 12),
        "Produce": some(order.outputs, 30),
        "May also change" if order.outputs else "May change": some(beyond_outputs, 30),
        "But not": some(contract.forbid, 30),
        "Already changed; check, but undo no one's edit": some(order.changed),
        "Checks": some([clip(check.command, 200) for check in contract.checks], 10, "; "),
        "Approver": f"{order.approver}, later; never you" if order.approver else "",
        "Due in": order.due,
    }
    return [f"{label}: {text}" for label, text in fields.items() if text]


def _rules(order: Order) -> str:
    rules = ["Touch nothing else."]
    if not order.contract.commits:
        rules.append("Do not commit.")
    rules.append(f"Subagents: at most {order.depth} deep." if order.depth else "Subagents: none.")
    return " ".join(rules)
