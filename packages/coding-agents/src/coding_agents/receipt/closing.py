"""Closes a task, however it ended."""

import os
import shlex
from functools import partial
from pathlib import Path

from coding_agents.call import command
from coding_agents.messages import lines as describing
from coding_agents.receipt.build import TaskEvidence, gather
from coding_agents.work import Work
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.order import receipt_beside
from control_plane_schema.documents.receipt import Outcome, statement
from control_plane_schema.documents.reply import Refusal, Reply, program
from control_plane_schema.documents.text import clip, shareable, some
from control_plane_schema.journal.files import replace


def receipt_path(work: Work) -> Path:
    return work.journal.folder / "receipt.json"


def close(work: Work, outcome: Outcome, reason: str = "") -> Reply:
    call, task = work.call, work.task
    try:
        work.tree  # noqa: B018
    except Refusal:  # Stopping is always possible, even where the tree cannot be measured.
        work.tree = work.baseline
    evidence = gather(work, outcome, reason)
    receipt = statement(evidence, partial(shareable, root=str(call.root), environment=_maskable(work)))
    work.keep_changes()
    final = work.journal.keep(work.tree)
    if outcome != "done":
        files = {path: before for path, (before, _) in work.changes.items()}
        decided = [item.text for item in task.decided_items()]
        call.between().append("leave", call.caller, files=files, scope=task.terms.scope or ["."], decided=decided)
    replace(receipt_path(work), receipt)
    if task.sources.order_file:
        replace(receipt_beside(call.root / task.sources.order_file.path), receipt)
    lines = [f"{work.journal.id} {evidence.summary}", *(clip(notice, 300) for notice in evidence.notices[:10])]
    if len(evidence.notices) > 10:
        lines.append(f"+{len(evidence.notices) - 10} more notices in the receipt")
    if task.terms.kind == "audit":
        lines += [clip(line, 300) for line in describing.objections(task)[:20]]
    if task.terms.questions:
        lines.append(f"Open questions: {clip(some(task.terms.questions, 5, '; '), 400)}")
    if task.sources.milestone and outcome != "cancelled":
        lines += _record_milestone(work, evidence)
    # Last, so that a closed task always has its receipt; a crash before it leaves the task to be finalized again.
    summary = evidence.summary
    work.record(
        "close", outcome=outcome, reason=reason, cause=task.cause, tree=final, summary=summary, receipt=digest(receipt)
    )
    call.store.set_latest(work.journal.id)
    lines.append(f"Receipt: {call.printed(receipt_path(work))}")
    data = {"task": work.journal.id, "state": outcome, "receipt": call.shown(receipt_path(work))}
    return Reply(lines=lines, next=after_closing(work), data=data)


def changed_since_closing(work: Work) -> list[str]:
    """What makes a closed task's receipt stale; "." where that cannot be measured."""
    final = work.recall(work.task.final)
    try:
        return list(filter(work.is_ours, work.tree.since(final))) if final else ["."]
    except Refusal:
        return ["."]


def after_closing(work: Work) -> str:
    task = work.task
    if task.sources.order:
        blocked = "" if task.outcome == "done" else " --blocked WHY"
        return f"{program('agentic-runner')} deliver {task.sources.order.branch}{blocked}"
    if task.sources.milestone and task.sources.brief and task.outcome == "done":
        following = command(f"intake {shlex.quote(task.sources.brief.path)} --milestone next")
        return f"tell the user, and stop. Only if they ask or authorised the whole plan: {following}"
    return "tell the user"


def _maskable(work: Work) -> dict[str, str]:
    """A password such as "postgres" that is part of a file's name is no secret, and masking it would break a check."""
    terms = work.task.terms
    words = {word for check in terms.checks for word in check.command.split()} | {*terms.scope, *work.changes}
    names = "\n".join(word for word in words if not word.startswith("/") and os.path.lexists(work.call.root / word))
    return {name: value for name, value in os.environ.items() if value not in names}


def _record_milestone(work: Work, evidence: TaskEvidence) -> list[str]:
    from coding_agents.briefs.milestones import record_milestone

    task = work.task
    assert task.sources.brief
    plan = work.call.root / task.sources.brief.path
    scrub = work.call.scrub
    try:
        updated = record_milestone(
            plan.read_bytes(),
            task.sources.milestone,
            done=evidence.outcome == "done",
            owner=work.call.label or f"Coding Agents {work.journal.id}",
            findings=[scrub(describing.finding(each)) for each in describing.by_file(task.findings)],
            validation=[scrub(line) for line in describing.checks(task.terms, work.facts)],
            blocker=scrub(evidence.reason),
        )
        replace(plan, updated, mode=plan.stat().st_mode & 0o777)
    except (Refusal, FileNotFoundError, PermissionError) as error:
        return [f"Could not record the milestone in {task.sources.brief.path}: {error}"]
    return [f"Recorded {task.sources.milestone} in {task.sources.brief.path}"]
