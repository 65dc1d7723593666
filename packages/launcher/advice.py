"""What a hook says in a session that has work open. The text is fixed: nothing read from the repository enters it."""

import hashlib
import os
import re
import time
from pathlib import Path
from typing import Any

from launcher.places import IN_CACHE, copies
from launcher.spelling import spell
from launcher.work import Work, may_patch, only_reads, own_claims, patched_paths, read_work

SUBJECT = {"coding-agents": "A Coding Agents task", "agentic-runner": "An Agentic Runner job"}
HAND_IN = {
    "coding-agents": "`collect` (with `--blocked WHY` if so) or `review`",
    "agentic-runner": "`deliver` (with `--blocked WHY` if so)",
}
MAY_STOP = "If you are asking a question, waiting or blocked, say so and end your turn; this reminder will not repeat."
REMEMBERED_SECONDS = 30 * 24 * 3600
# A question mark that ends a line, as before a list of choices, or that stands in the last paragraph.
QUESTION = re.compile(r"[?\uff1f\u061f](?:[^\w\n]*$|(?![\s\S]*\n\n))", re.MULTILINE)
BLOCKED = re.compile(r"(?:^\W*|\b(?:I am|I.m|still|status:) \W*)blocked\b", re.MULTILINE | re.IGNORECASE)

Event = dict[str, Any]
Reply = dict[str, Any] | None


def advise(plugin: str, event: Event, root: str, summaries: dict[str, dict[str, object]]) -> Reply:
    thread = event.get("agent_id") or event["session_id"]
    works = {
        owner: [work for name, summary in sorted(found.items()) if (work := read_work(name, summary, thread))]
        for owner, found in summaries.items()
    }
    if not works[plugin]:
        return None
    status = f"`{spell(plugin, Path(root))} status`"
    match event["hook_event_name"]:
        case "SessionStart" if event.get("source") != "startup":
            return specific(event, additionalContext=f"{SUBJECT[plugin]} is open. Run {status} for its next step.")
        case "PreToolUse" if event["tool_name"] == "apply_patch":
            reason = objection(event, root, [work for each in works.values() for work in each], status)
            return specific(event, permissionDecision="deny", permissionDecisionReason=reason) if reason else None
        case "Stop" if not any(work.paused for each in works.values() for work in each):
            return remind(plugin, event, works, f"{SUBJECT[plugin]} is still open, so it is not done. Run {status}.")
        case "SubagentStop":
            awaited = {owner: [work for work in each if work.awaits_worker] for owner, each in works.items()}
            return remind(plugin, event, awaited, f"What you took is not handed in. Run {HAND_IN[plugin]}.")
    return None


def specific(event: Event, **fields: str) -> Reply:
    return {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **fields}}


def objection(event: Event, root: str, works: list[Work], status: str) -> str:
    """Judged over both plugins' work, since one may allow what the other knows nothing of."""
    if only_reads(works):
        return "A reviewer or explorer edits nothing. Report what should change instead."
    if all(may_patch(path, works) for path in patched_paths(event["tool_input"]["command"], event["cwd"], root)):
        return ""
    if own_claims(works):
        return "This patch changes a file outside your scope. Keep to your scope, or report that you are blocked."
    return (
        f"This patch changes a file outside the scope of the open work ({status}). Ask the user before widening it."
        " A file that is no part of the work, such as a new brief or a git-ignored file, can be written from the shell."
    )


def remind(plugin: str, event: Event, works: dict[str, list[Work]], reason: str) -> Reply:
    if event.get("stop_hook_active") or asks_or_is_blocked(event.get("last_assistant_message") or ""):
        return None
    speakers = [owner for owner, each in works.items() if each and (owner == plugin or not IN_CACHE or copies(owner))]
    state = " ".join(work.state for each in works.values() for work in each)
    if speakers[:1] != [plugin] or not is_new(f"{event['session_id']} {event.get('agent_id')}", state):
        return None
    return {"decision": "block", "reason": f"{reason} {MAY_STOP}"}


def asks_or_is_blocked(message: str) -> bool:
    return bool(QUESTION.search(message.strip()) or BLOCKED.search(message))


def is_new(thread: str, state: str) -> bool:
    """Records the state, and raises if it cannot: a reminder that is not remembered would repeat."""
    folder = Path(os.environ["PLUGIN_DATA"]) / "reminded"
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / digest(thread)
    if record.exists() and record.read_text() == digest(state):
        return False
    record.write_text(digest(state))
    for old in folder.iterdir():
        if old.stat().st_mtime < time.time() - REMEMBERED_SECONDS:
            old.unlink(missing_ok=True)
    return True


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
