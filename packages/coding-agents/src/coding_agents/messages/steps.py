"""Puts the next step into words, and ends a reply with it."""

import shlex
from typing import Any

from coding_agents import NAME
from coding_agents.messages.dispatch import Dispatcher
from coding_agents.messages.gaps.change import if_done_before
from coding_agents.messages.gaps.wording import worded
from coding_agents.messages.lines import resolve_flag
from coding_agents.messages.spelling import Spelling, spelling_for
from coding_agents.task import next_step as steps
from coding_agents.task.facts import Facts
from coding_agents.task.outline import STANDARD_INPUT
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.doubts import DoubtOpen
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import END_TURN, Reply, program
from control_plane_schema.documents.text import clip
from control_plane_schema.journal.journal import Journal


def reply_with_step(call: Call, journal: Journal[Task], facts: Facts, *lines: str, **data: Any) -> Reply:
    return Reply(lines=list(lines), next=next_words(call, journal, facts), data={"task": journal.id} | data)


def next_words(call: Call, journal: Journal[Task], facts: Facts) -> str:
    task, command = journal.state, spelling_for(call, journal)
    match steps.next_step(task, facts, call.caller):
        case steps.Mend(gap):
            return _mend(gap, command)
        case steps.Begin():
            begin = _begin(task, command)
            return f"{begin}. {if_done_before(command)}" if facts.changes else begin
        case steps.HandOut() as step:
            return Dispatcher(call, task, command, facts.reviewing).hand_out(step)
        case steps.Await(held):
            return Dispatcher(call, task, command, facts.reviewing).wait_for(held)
        case steps.Unblock(name):
            again, cancel = command(f"take {name}"), command(f"cancel {name} --reason blocker_or_failure")
            return f"clear the blocker and have a worker run `{again}`, or `{cancel}`"
        case steps.AskAboutRepair(slot):
            again, stop = command(f"take {slot}"), command("finalize --blocked WHY")
            return f"Ask the user: the repairer gave up. Have a fresh reviewer run `{again}`, or `{stop}`"
        case steps.HandIn(name):
            hand_in = _hand_in(task, name, command)
            return hand_in if task.is_worker(call.caller) else f"finish it yourself, then {hand_in}"
        case steps.EndTurn():
            return END_TURN
        case steps.Finalize():
            return command("finalize")


def after_closing(task: Task) -> str:
    sources = task.sources
    if sources.order:
        deliver = f"{program('agentic-runner')} deliver {sources.order.branch}"
        return deliver if task.outcome == "done" else f"{deliver} --blocked WHY"
    if sources.milestone and sources.brief and sources.brief.path != STANDARD_INPUT and task.outcome == "done":
        following = Spelling()(f"intake {shlex.quote(sources.brief.path)} --milestone next")
        return f"tell the user, and stop. Only if they ask or authorised the whole plan: {following}"
    return "tell the user"


def after_reopening(call: Call, journal: Journal[Task], facts: Facts) -> str:
    """Only the caller knows whether there is anything to edit."""
    step = next_words(call, journal, facts)
    check = spelling_for(call, journal)("check")
    if isinstance(steps.next_step(journal.state, facts, call.caller), steps.Finalize):
        return f"edit, then `{check}`; if nothing is to change, `{step}`"
    return f"make any edits, then {check}" if step == check else step


def _mend(gap: GapDetails, command: Spelling) -> str:
    """A way out that is more than one command must say what it is about."""
    words = worded(gap, command)
    if isinstance(gap, DoubtOpen) or words.fix.startswith(program(NAME)):
        return words.fix
    return f"{clip(f'{words.subject} {words.message}', 200)}. {words.fix}"


def _begin(task: Task, command: Spelling) -> str:
    check = command("check")
    if task.terms.kind == "fix" and task.terms.proof != 0:
        return f"fix it, with a test that shows the fault; then {check}"
    if task.terms.kind == "fix" and not task.ledger.runs:
        return f"add a test that shows the fault and run `{check}` to record the failure; then fix it"
    if not task.terms.required_reviews():
        return f"edit, then {check} && {command('finalize')}"
    if task.terms.solo:
        return f"edit, then {check}"
    return f"edit, or split: {command('assign NAME --goal TEXT --scope PATH --covers IDS')}; then {check}"


def _hand_in(task: Task, name: str, command: Spelling) -> str:
    if name in task.claims:
        return command(f"review --pass IDS|all --fail 'ID: why'{resolve_flag(task.blocking_ids(name))}")
    return command(f"collect {name} --summary TEXT (or --blocked WHY)")
