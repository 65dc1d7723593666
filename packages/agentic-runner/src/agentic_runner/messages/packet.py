"""What an owner is told on taking a branch: its order, in words."""

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Runs
from agentic_runner.job.items import items_of
from agentic_runner.job.rules.checks import is_settled
from agentic_runner.job.terms import goal_of
from agentic_runner.measure.survey import uncommitted
from agentic_runner.messages.spelling import intake_command, signed
from agentic_runner.messages.standings import why_stale
from agentic_runner.messages.ways import holders_step, reviewers_step
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.order import Order, receipt_beside
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.scope import plain
from control_plane_schema.documents.text import clip, shortened, some, some_lines

_FAILURES_SHOWN = _REJECTIONS_SHOWN = 3
_ITEMS_SHOWN = 30
_REASON_BYTES = 2000


def why_again(board: Board, name: str) -> str:
    """Why the branch is ordered again; empty if it was never delivered."""
    if not board.job.progress[name].deliveries:
        return ""
    progress = board.job.progress[name]
    if progress.state == "rejected":  # A coding task shows its reviewer this, and nothing else of a rejection.
        return f"{progress.rejections[-1].by} rejected it: {progress.note}"
    return why_stale(board, name) or "to revise it"


def earlier_attempts(call: Call, board: Board, name: str, runs: Runs) -> list[str]:
    """What became of earlier attempts. The order cannot say it, since one order may serve several."""
    progress, lines = board.job.progress[name], []
    if progress.state == "blocked":
        lines.append(f"Was blocked: {shortened(progress.note, 300)}")
    if not progress.deliveries and name in board.stale:
        lines.append(f"Since it was last taken: {why_stale(board, name)}")
    if board.graph.branches[name].is_action and progress.makers:
        lines.append("It was ordered before, and may have been done. Look first, and repeat nothing that still holds")
    failures = [run for run in runs.values() if not is_settled(run)]
    for run in failures[:_FAILURES_SHOWN]:
        lines.append(f"Fails in the job: `{clip(run.command, 200)}`; log: {call.printed(call.root / run.log)}")
    return lines


def packet(call: Call, board: Board, order: Order, path: str, attempts: list[str]) -> Reply:
    name = order.branch
    lines = [f"{order.job} {name}: {order.contract.goal or board.graph.branches[name].brief}"]
    if order.contract.goal != board.job.goal:
        lines.append(f"Job: {board.job.goal}")
    if order.again:
        lines.append(f"Ordered again: {shortened(order.again, _REASON_BYTES)}")
    lines += _rejections(board, name, said=order.again) + attempts + _handed_on(board, name) + _items(board, order)
    data = {"job": order.job, "branch": name, "order": path}
    if order.owner != CODING:
        is_person = board.graph.branches[name].person
        lines += _not_committed(call, board, name)
        lines += [*_terms(order, is_person), _rules(order, is_person), f"Order: {call.printed(call.root / path)}"]
        return Reply(lines=lines, next=holders_step(call, board, name), data=data)
    if order.inputs:
        lines.append(f"Read: {some(order.inputs)}")
    lines.append("Coding Agents has the rest; follow each Next")
    if receipt_beside(call.root / path).exists():
        return Reply(lines=lines, next=signed(call, f"deliver {name}"), data=data)
    return Reply(lines=lines, next=intake_command(call, path), data=data)


def _not_committed(call: Call, board: Board, name: str) -> list[str]:
    """What an action's owner should know, since most actions act on HEAD."""
    if not board.graph.branches[name].is_action:
        return []
    return _labelled({"Not committed, so HEAD lacks": some(uncommitted(call.root, board, name), 5)})


def review_packet(call: Call, board: Board, job_id: str, name: str) -> Reply:
    branch, last = board.graph.branches[name], board.job.progress[name].deliveries[-1]
    files = board.holdings.files(name)
    fields = {
        "Brief": branch.brief,
        "Constraints": "; ".join(board.job.plan.constraints),
        "Judge": some(files if len(files) <= _ITEMS_SHOWN else branch.writes, _ITEMS_SHOWN),
        "Made from": some(branch.each + board.holdings.files_read(name), 12),
        "The owner says, unchecked": shortened(last.summary, 500),
    }
    if last.diff:
        fields["Changed since the rejection"] = call.printed(call.root / last.diff)
    lines = [f"{job_id} review of {name}: {goal_of(board.job.plan, name) or branch.brief}", *_labelled(fields)]
    lines += _rejections(board, name, said="")
    lines.append("Criteria:")
    lines += [f"- {text}" for text in branch.criteria]
    lines.append("Read for yourself; edit nothing; spawn nobody.")
    return Reply(lines=lines, next=reviewers_step(call, name), data={"job": job_id, "branch": name, "files": files})


def _rejections(board: Board, name: str, said: str) -> list[str]:
    """The latest rejections, less any that the line `said` has given."""
    lines = []
    for rejection in board.job.progress[name].rejections[-_REJECTIONS_SHOWN:]:
        if not said.endswith(rejection.why):
            lines.append(f"Rejected before by {clip(rejection.by, 60)}: {shortened(rejection.why, _REASON_BYTES)}")
    return lines


def _handed_on(board: Board, name: str) -> list[str]:
    """What the owners and approvers of its needs had to say."""
    lines = []
    for need in board.graph.branches[name].needs:
        progress = board.job.progress[need]
        if progress.deliveries[-1].summary:
            lines.append(f"From {need}: {shortened(progress.deliveries[-1].summary, 300)}")
        if progress.approval and progress.approval.note:
            lines.append(
                f"From {clip(progress.approval.name, 60)}, on {need}: {shortened(progress.approval.note, 300)}"
            )
    return lines[:6]


def _items(board: Board, order: Order) -> list[str]:
    branch = board.graph.branches[order.branch]
    if not branch.each:
        return []
    total = len(items_of(board.holdings, order.branch))
    if not order.items:
        return [f"None of the {total} items is missing or out of date; change only what is asked above"]
    heading = f"Items to do: {len(order.items)} of {total}, each making {', '.join(branch.templates)}"
    if len(order.items) > _ITEMS_SHOWN:
        heading += "; the order lists all"
    told = [f"{item} → {', '.join(outputs)}" for item, outputs in order.items.items()]
    return [heading, *some_lines(told, _ITEMS_SHOWN)]


def _labelled(fields: dict[str, str]) -> list[str]:
    return [f"{label}: {text}" for label, text in fields.items() if text]


def _terms(order: Order, is_person: bool) -> list[str]:
    fields = {
        "Owner": _owner(order, is_person),
        "Brief": order.brief.path if order.brief else "",
        "Constraints": "; ".join(order.contract.constraints),
    }
    return _labelled(fields | _files(order) | _judgement(order))


def _owner(order: Order, is_person: bool) -> str:
    words = order.owner
    if order.why:
        words += f" ({clip(order.why, 200)})"
    if not is_person:
        words += "; work as that skill or tool says"
    return words


def _files(order: Order) -> dict[str, str]:
    beyond_outputs = [entry for entry in order.contract.scope if entry not in order.outputs]
    may_change = "May also change" if order.outputs else "May change"
    return {
        "Read": some(order.inputs, 12),
        "Produce": some(order.outputs, 30),
        may_change: some(beyond_outputs, 30),
        "But not": some(list(map(plain, order.contract.forbid)), 30),
        "Already changed; check, but undo no one's edit": some(order.changed),
    }


def _judgement(order: Order) -> dict[str, str]:
    commands = [clip(check.command, 200) for check in order.contract.checks]
    fields = {
        "Checks": some(commands, 10, "; "),
        "A reviewer will judge": "; ".join(item.text for item in order.contract.criteria),
    }
    if order.approver:
        fields["Approver"] = f"{order.approver}, later; never you"
    return fields | {"Due in": order.due}


def _rules(order: Order, is_person: bool) -> str:
    rules = ["Touch nothing else." if order.contract.scope else "Change no file."]
    rules.append("Commits are allowed." if order.contract.commits else "Do not commit.")
    if not is_person and order.depth:
        rules.append(f"Subagents: at most {order.depth} deep.")
    elif not is_person:
        rules.append("Subagents: none.")
    return " ".join(rules)
