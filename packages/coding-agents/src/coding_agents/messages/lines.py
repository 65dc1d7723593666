"""The lines in which packets, status and handoff describe a task. No I/O."""

import re
from collections.abc import Iterable

from coding_agents.task.facts import Facts
from coding_agents.task.parts import Assignment, Finding
from coding_agents.task.state import Task
from coding_agents.task.terms import REQUIREMENTS, Terms
from control_plane_schema.documents.actor import Host
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.text import clip, one_line, some

_PLACE = re.compile(r"[\w.@\[\]/-]*[\w\]]\.[A-Za-z]\w*|[\w.-]+/[\w./-]+")
_MOST_LINES = 100
_PLAIN_BAN = re.compile(r"(?i)(do not|don't|never|no) commits?\.?")


def items(listed: Iterable[Item]) -> list[str]:
    return [f"{item.id} {one_line(item.text)}" for item in listed]


def binding(terms: Terms, covers: list[str] | None = None) -> list[str]:
    """All that binds a worker besides its scope and the checks."""
    covered = set(covers or ())
    if not covered <= {item.id for item in terms.judged_items()}:  # One was dropped: any other may stand in for it.
        covered = set()
    criteria = [item for item in terms.criteria if not covered or item.id in covered]
    lines = items(Item(id=item.id, text="the goal") if item.text == terms.goal else item for item in criteria)
    lines += items(terms.decisions) + [f"{REQUIREMENTS} {one_line(text)}" for text in terms.requirement_lines()]
    labelled = {"Permissions": terms.permissions, "Stop if": terms.stop_conditions, "Open question": terms.questions}
    if terms.commit_policy and not _PLAIN_BAN.fullmatch(terms.commit_policy.strip()) and not terms.commits:
        labelled["Commits"] = [terms.commit_policy]
    return lines + [f"{label}: {one_line(text)}" for label, texts in labelled.items() for text in texts]


def scope(label: str, entries: list[str], forbid: list[str]) -> list[str]:
    never = f"; never {', '.join(forbid)}" if forbid else ""
    return [f"{label}: {', '.join(entries) or '.'}{never}"] if entries or forbid else []


def checks(terms: Terms, facts: Facts | None = None) -> list[str]:
    runs = facts.runs if facts else {}
    results = {id: f": {run.describe()}" for id, run in runs.items()}
    return [f"{check.id} `{check.command}`{results.get(check.id, '')}" for check in terms.checks]


def by_file(findings: Iterable[Finding]) -> list[Finding]:
    """One list for all reviewers, with findings about the same file together."""
    return sorted(findings, key=lambda each: (0, place[0]) if (place := _PLACE.search(each.text)) else (1, ""))


def finding(each: Finding) -> str:
    tags = [each.slot.partition("-")[2], "minor" if each.minor else "", "resolved" if each.resolved_by else ""]
    label = f" ({', '.join(filter(None, tags))})" if any(tags) else ""
    return f"{each.id}{label} {one_line(each.text)}"


def objections(task: Task) -> list[str]:
    """What the latest reviews held against the work, and every finding still open."""
    current = {item.id for item in task.terms.judged_items()}
    latest = {(review.slot, id): verdict for review in task.reviews for id, verdict in review.verdicts.items()}
    unmet = [f"{id} {result}: {why}" for (_, id), (result, why) in latest.items() if result != "pass" and id in current]
    return list(dict.fromkeys(map(one_line, unmet))) + [finding(each) for each in by_file(task.findings) if each.blocks]


def assignment(work: Assignment, host: Host, now: float, limit: int) -> str:
    state: str = "overdue" if work.is_overdue(now) else work.state
    if work.state == "running" and work.holder:
        return f"{work.name} {state} ({clip(host.reach(work.holder), 70)})"
    if limit and work.holder and work.holder.depth and work.state != "cancelled":
        state += f" ({clip(host.reach(work.holder), 70)})"
    detail = work.goal if work.state == "ready" else work.summary
    return f"{work.name} {state}: {clip(detail, limit)}" if detail and limit else f"{work.name} {state}"


def files(paths: Iterable[str], most: int = 8) -> str:
    return some([clip(path, 120) for path in paths], most) or "none"


def bounded(lines: list[str], whole: str) -> list[str]:
    """`whole` is the command that prints them all."""
    more = len(lines) - _MOST_LINES
    return lines if more <= 0 else [*lines[:_MOST_LINES], f"+{more} more: `{whole}`"]


def caveats(task: Task) -> list[str]:
    return [f"Waived {each.code} ({some(each.subjects, 20)}): {each.why}" for each in task.waivers] + task.notices
