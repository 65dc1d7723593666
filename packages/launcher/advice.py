"""What a hook says in a session that has work open. The text is fixed: nothing read from the repository enters it."""

import hashlib
import os
import re
import time
from itertools import chain
from pathlib import Path
from typing import Any

from launcher.checkout import is_left_behind
from launcher.cleaning import sparing_flags
from launcher.patches import patched_paths
from launcher.places import IN_CACHE, copies
from launcher.spelling import spell
from launcher.summaries import Summary, confining, may_patch, only_reads, read_summary

SUBJECT = {"coding-agents": "A Coding Agents task", "agentic-runner": "An Agentic Runner job"}
HAND_IN = {
    "coding-agents": "`collect` (with `--blocked WHY` if so) or `review`",
    "agentic-runner": "`deliver` (with `--blocked WHY` if so), or as a reviewer `approve` or `reject`",
}
MAY_STOP = "If you are asking a question, waiting or blocked, say so and end your turn; this reminder will not repeat."
# Fixed (seconds): How long the hooks remember that a thread was reminded.
REMEMBERED_SECONDS = 30 * 24 * 3600
# A question mark that ends a line, as before a list of choices, or that stands in the last paragraph.
QUESTION = re.compile(r"[?\uff1f\u061f](?:[^\w\n]*$|(?![\s\S]*\n\n))", re.MULTILINE)
BLOCKED = re.compile(r"(?:^\W*|\b(?:I am|I.m|still|status:) \W*)blocked\b", re.MULTILINE | re.IGNORECASE)

Event = dict[str, Any]
HookOutput = dict[str, Any] | None
ByPlugin = dict[str, list[Summary]]


def advise(plugin: str, event: Event, root: str, files: dict[str, dict[str, object]]) -> HookOutput:
    """`files` holds each plugin's parsed summary files, by name."""
    thread = event.get("agent_id") or event["session_id"]
    if concerns_this_branch(event):
        files = {owner: on_this_branch(Path(root), owner, named) for owner, named in files.items()}
    by_plugin = {owner: read_summaries(named, thread) for owner, named in files.items()}
    if not by_plugin[plugin]:
        return None
    summaries = list(chain.from_iterable(by_plugin.values()))
    status = f"`{spell(plugin, Path(root))} status`"
    match event["hook_event_name"]:
        case "SessionStart" if event.get("source") != "startup":
            return specific(event, additionalContext=f"{SUBJECT[plugin]} is open. Run {status} for its next step.")
        case "PreToolUse" if event["tool_name"] == "apply_patch":
            return denial(event, against_patch(event, root, summaries, status))
        case "PreToolUse" if event["tool_name"] == "Bash":
            return denial(event, against_cleaning(plugin, event, root))
        case "Stop" if not any(summary.is_paused for summary in summaries):
            reason = f"{SUBJECT[plugin]} is still open, so it is not done. Run {status}."
            return remind(plugin, event, by_plugin, reason)
        case "SubagentStop":
            reason = f"What you took is not handed in. Run {HAND_IN[plugin]}."
            return remind(plugin, event, awaiting_worker(by_plugin), reason)
    return None


def concerns_this_branch(event: Event) -> bool:
    """Work on any branch is worth recalling after a compaction, and `git clean` would delete its record too."""
    return event["hook_event_name"] != "SessionStart" and event.get("tool_name") != "Bash"


def on_this_branch(root: Path, owner: str, files: dict[str, Any]) -> dict[str, object]:
    folder = root / f".{owner}" / "_open"
    here = {}
    for name, fields in files.items():
        if not is_left_behind(root, folder / name, fields.get("git_branch")):
            here[name] = fields
    return here


def read_summaries(files: dict[str, object], thread: str) -> list[Summary]:
    summaries = [read_summary(name, files[name], thread) for name in sorted(files)]
    return list(filter(None, summaries))


def awaiting_worker(by_plugin: ByPlugin) -> ByPlugin:
    awaiting = {}
    for owner, summaries in by_plugin.items():
        awaiting[owner] = [summary for summary in summaries if summary.awaits_worker]
    return awaiting


def specific(event: Event, **fields: str) -> HookOutput:
    return {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **fields}}


def denial(event: Event, reason: str) -> HookOutput:
    """With no reason, the tool may run."""
    if not reason:
        return None
    return specific(event, permissionDecision="deny", permissionDecisionReason=reason)


def against_patch(event: Event, root: str, summaries: list[Summary], status: str) -> str:
    """Judged over both plugins' work, since one may allow what the other knows nothing of."""
    if only_reads(summaries):
        return "A reviewer or explorer edits nothing. Report what should change instead."
    paths = patched_paths(event["tool_input"]["command"], event["cwd"], root)
    if all(may_patch(path, summaries) for path in paths):
        return ""
    if confining(summaries):
        return "This patch changes a file outside your scope. Keep to your scope, or report that you are blocked."
    return (
        f"This patch changes a file outside the scope of the open work ({status}). Ask the user before widening it."
        " A file that is no part of the work, such as a new brief or a git-ignored file, can be written from the shell."
    )


def against_cleaning(plugin: str, event: Event, root: str) -> str:
    """Names both plugins' folders, so that one denial gives all that the other plugin's hook would ask for."""
    folders = [f".{owner}" for owner in SUBJECT if os.path.isdir(os.path.join(root, f".{owner}"))]
    flags = sparing_flags(event["tool_input"]["command"], event["cwd"], root, folders)
    if not flags:
        return ""
    return f"{SUBJECT[plugin]} is open, and this `git clean` would delete its record. To spare it, add: {flags}"


def remind(plugin: str, event: Event, by_plugin: ByPlugin, reason: str) -> HookOutput:
    if event.get("stop_hook_active") or asks_or_is_blocked(event.get("last_assistant_message") or ""):
        return None
    if not speaks_first(plugin, by_plugin):
        return None
    state = " ".join(summary.revision for summary in chain.from_iterable(by_plugin.values()))
    if not is_new(f"{event['session_id']} {event.get('agent_id')}", state):
        return None
    return {"decision": "block", "reason": f"{reason} {MAY_STOP}"}


def speaks_first(plugin: str, by_plugin: ByPlugin) -> bool:
    """Of the installed plugins that have work open, only the first reminds."""
    for owner, summaries in by_plugin.items():
        is_installed = owner == plugin or not IN_CACHE or bool(copies(owner))
        if summaries and is_installed:
            return owner == plugin
    return False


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
