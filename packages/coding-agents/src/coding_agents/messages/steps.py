"""Puts the next step into words, and ends a reply with it."""

import shlex
from typing import Any

from coding_agents.messages.gaps.change import if_done_before
from coding_agents.messages.gaps.wording import worded
from coding_agents.messages.spelling import Spelling, resolve_flag, spelling_for
from coding_agents.task import next_step as steps
from coding_agents.task.facts import Facts
from coding_agents.task.outline import STANDARD_INPUT
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.checks import CheckMissing, CheckStale, NoCause
from coding_agents.task.rules.doubts import DoubtOpen, ProofMissing
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.actor import Actor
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
            return _begin(task, facts, command)
        case steps.HandOut() | steps.Await() as step:
            from coding_agents.messages.dispatch import Dispatcher  # Slow to import.

            dispatcher = Dispatcher(call, task, command, facts.reviewing)
            return dispatcher.hand_out(step) if isinstance(step, steps.HandOut) else dispatcher.wait_for(step.held)
        case steps.Unblock(name):
            again, cancel = command(f"take {name}"), command(f"cancel {name} --reason blocker_or_failure")
            return f"clear the blocker and have a worker run `{again}`, or `{cancel}`"
        case steps.AskAboutRepair(slot):
            again, stop = command(f"take {slot}"), command("finalize --blocked WHY")
            return f"Ask the user: the repairer gave up. Have a fresh reviewer run `{again}`, or `{stop}`"
        case steps.HandIn(name):
            return _hand_in(task, call.caller, name, command)
        case steps.EndTurn():
            return END_TURN
        case steps.Finalize():
            return command("finalize")


def after_closing(task: Task) -> str:
    sources = task.sources
    if sources.order:
        deliver = f"{program('agentic-runner')} deliver {sources.order.branch}"
        return deliver if task.outcome == "done" else f"{deliver} --blocked WHY"
    may_go_on = sources.milestone and task.outcome == "done" and not task.is_plan_finished
    if may_go_on and sources.brief and sources.brief.path != STANDARD_INPUT:
        following = Spelling()(f"intake {shlex.quote(sources.brief.path)} --milestone next")
        return f"tell the user, and stop. Only if they ask or authorised the whole plan: {following}"
    return "tell the user"


def after_reopening(call: Call, journal: Journal[Task], facts: Facts) -> str:
    """Only the caller knows whether there is anything to edit."""
    step = next_words(call, journal, facts)
    check = spelling_for(call, journal)("check")
    match steps.next_step(journal.state, facts, call.caller):
        case steps.Finalize():
            return f"edit, then `{check}`; if nothing is to change, `{step}`"
        case steps.Mend(CheckMissing() | CheckStale() | ProofMissing()):
            return f"make any edits, then {check}"
    return step


def _mend(gap: GapDetails, command: Spelling) -> str:
    """The gap's way out, after the gap itself unless the way out speaks for itself."""
    words = worded(gap, command)
    if isinstance(gap, CheckMissing | CheckStale | ProofMissing | NoCause | DoubtOpen):
        return words.fix
    return f"{clip(f'{words.subject} {words.message}', 200)}. {words.fix}"


def _begin(task: Task, facts: Facts, command: Spelling) -> str:
    step = _first_step(task, command)
    if facts.changes:  # All of them are from before intake.
        step += f". {if_done_before(command)}"
    return step


def _first_step(task: Task, command: Spelling) -> str:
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


def _hand_in(task: Task, caller: Actor, name: str, command: Spelling) -> str:
    if name in task.claims:
        step = command(f"review --pass IDS|all --fail 'ID: why'{resolve_flag(task.blocking_ids(name))}")
    else:
        step = command(f"collect {name} --summary TEXT (or --blocked WHY)")
    if task.is_worker(caller):
        return step
    return f"finish it yourself, then {step}"
