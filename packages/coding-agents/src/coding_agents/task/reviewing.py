"""Who may review, and when."""

from coding_agents.task.judge import missing_reviews
from coding_agents.task.parts import Independence
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from coding_agents.work import Work
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import some


def is_review(name: str) -> bool:
    return name.partition("-")[0] == GENERAL_REVIEW


def why_not_independent(task: Task, reviewer: Actor, slot: str) -> str:
    if reviewer.id in task.authors:
        return "you led this task or wrote in it"
    if not task.authors.keys().isdisjoint(reviewer.inherits) or (
        reviewer.parent in reviewer.inherits and reviewer.depth
    ):
        return "you inherited your parent's history, or an author's"
    if reviewer.id and reviewer.id in task.spoiled:
        return "the task's files moved under your review"
    other_concerns = {review.slot for review in task.reviews if review.holder.id == reviewer.id}
    other_concerns |= {name for name, claim in task.claims.items() if claim.holder.id == reviewer.id}
    if reviewer.id and slot != GENERAL_REVIEW and other_concerns - {slot, GENERAL_REVIEW}:
        return "each concern needs a reviewer of its own"
    return ""


def independence(task: Task, reviewer: Actor, slot: str) -> Independence:
    """Independent only where Codex's own record shows a fresh thread."""
    if why_not_independent(task, reviewer, slot) or (task.terms.solo and not reviewer.id):
        return "self-reviewed"
    return "independent" if reviewer.depth is not None else "unknown"


def independence_gaps(work: Work, slot: str) -> list[Gap]:
    why = why_not_independent(work.task, work.call.caller, slot)
    if not why or work.task.terms.solo:
        return []
    fresh = f'A fresh subagent (fork_turns "none") runs `{work.command(f"take {slot}")}`'
    fix = f"{fresh}. Ask the user: if there are no subagents, `{work.command('amend --solo --why TEXT')}`"
    if work.call.caller.depth and work.call.caller.id not in work.task.leads:
        fix = f"End your turn, and tell the parent: {fresh}"
    return [Gap(code="not-independent", subject=slot, message=why, fix=fix)]


def is_incomplete(work: Work, slot: str) -> bool:
    """Whether the caller's latest verdict failed nothing itself, and only left something unsaid."""
    latest = next((each for each in reversed(work.facts.reviews) if each.slot == slot), None)
    if latest is None or latest.holder.id != work.call.caller.id:
        return False
    own = (latest.seen, str(latest.holder))
    found_more = any(each.blocks and (each.seen, each.by) == own for each in work.task.findings_for(slot))
    return not found_more and all(result == "pass" for result, _ in latest.verdicts.values())


def round_gaps(work: Work, slot: str) -> list[Gap]:
    """The last round may still be completed by the reviewers that it lacks."""
    held = work.facts.reviews
    completes_round = (held and slot in missing_reviews(work.task, work.facts)) or is_incomplete(work, slot)
    return [gap for gap in work.gaps if gap.code == "round-limit" and not completes_round]


def readiness_gaps(work: Work) -> list[Gap]:
    gaps = [gap for gap in work.gaps if gap.code in ("check-missing", "check-stale", "check-failed", "no-tests")]
    if writers := [each.name for each in work.task.running() if each.writes]:
        fix = f"End your turn; the parent runs `{work.command('status')}`"
        gaps.append(Gap(code="not-ready", message=f"{some(writers)} may still be writing", fix=fix))
    return gaps


def void_if_spoiled(work: Work, slot: str) -> None:
    """A reviewer under whom the task's files moved may have moved them."""
    claim = work.task.claims.get(slot)
    if claim and any(map(work.task.terms.writable().covers, work.moved_since(claim.seen))):
        work.record("spoil", slot=slot)
