"""Spells a step for the caller's host. The spawn calls are the model's to make; nothing is launched here."""

from agentic_runner.job.board import Board
from agentic_runner.job.slots import Errand, any_coding
from agentic_runner.job.step import (
    AgentsStep,
    Ask,
    Converge,
    HandBack,
    Mend,
    Proceed,
    Resume,
    Spawn,
    Step,
    Take,
    Unblock,
    Wait,
)
from agentic_runner.messages.gaps import worded
from agentic_runner.messages.requests import ask
from agentic_runner.messages.spelling import command, signed
from agentic_runner.messages.ways import holders_step, reviewers_step, way_on
from control_plane_schema.console.call import Call
from control_plane_schema.console.spawning import calls_that_fit, if_lost, if_session_ended, reach, spawn_call
from control_plane_schema.documents.actor import Actor, Host
from control_plane_schema.documents.reply import END_TURN
from control_plane_schema.documents.text import clip

_CALL_BYTES = 560


def spell(call: Call, board: Board, host: Host, step: Step) -> str:
    if not isinstance(step, Ask):
        return _spell(call, board, host, step, _CALL_BYTES)
    asking = ask(call, board, step.request)
    if step.meanwhile is None:
        return asking
    return f"{asking}. Meanwhile: {_spell(call, board, host, step.meanwhile, _CALL_BYTES - len(asking.encode()))}"


def _spell(call: Call, board: Board, host: Host, step: AgentsStep, room: int) -> str:
    """`room` is how many bytes the spawn calls may take."""
    match step:
        case Mend():
            return worded(call, board, [step.gap])[0].fix
        case Take():
            return signed(call, f"take {step.name}")
        case Spawn():
            return _spawn(call, board, host, step, room)
        case Proceed():
            return _proceed(call, board, step.errand)
        case Wait():
            return _await(call, board, host, step.holders)
        case Unblock():
            return way_on(call, board, step.name)
        case Resume():
            return _resume(call, step.names)
        case Converge():
            return _converge(call, step.check_first)
        case HandBack():
            return "tell the job's lead" if call.caller.named else END_TURN


def _proceed(call: Call, board: Board, errand: Errand) -> str:
    if errand.is_review:
        return reviewers_step(call, errand.name)
    return holders_step(call, board, errand.name)


def _spawn(call: Call, board: Board, host: Host, step: Spawn, room: int) -> str:
    wanted = [spawn_call(host, errand.name, command(call, _take(errand))) for errand in step.errands]
    calls = calls_that_fit(wanted, room)
    return "\n".join(calls) + f"; {_wait(call, board, host, step.busy + step.errands[: len(calls)])}"


def _take(errand: Errand) -> str:
    if errand.is_review:
        return f"take {errand.name} --review"
    return f"take {errand.name}"


def _await(call: Call, board: Board, host: Host, holders: dict[Errand, Actor]) -> str:
    for errand, holder in holders.items():
        if errand.name in board.stale:
            owner = clip(reach(host, holder), 100)
            return f"have its owner ({owner}) run `{signed(call, _take(errand))}` again; a fresh one adds --over"
    here = [errand for errand, holder in holders.items() if not host.is_elsewhere(holder)]
    first = next(iter(here or holders))
    take_over = command(call, f"{_take(first)} --over")
    if not here:
        return f"{if_session_ended(first.name)}, a fresh owner: {take_over}"
    holder_is = "a reviewer" if first.is_review else "an owner"
    return f"{_wait(call, board, host, here)}. {if_lost(holder_is, take_over)}"


def _wait(call: Call, board: Board, host: Host, owners: list[Errand]) -> str:
    wait, close = "wait", ""
    if host.runtime == "v1":  # A finished child keeps its thread until it is closed.
        wait, close = "wait, close_agent each that has delivered", " close it,"
    if any_coding(board, owners):
        wait += f" (if an owner asks for a spawn, make it, wait,{close} and resume that owner)"
    return f"{wait}, then `{command(call, 'status')}`"


def _resume(call: Call, paused: list[str]) -> str:
    words = f"resume {paused[0]}" if len(paused) == 1 else "resume"
    return f"when the pause is over, {command(call, words)}"


def _converge(call: Call, check_first: bool) -> str:
    converge = command(call, "converge")
    if check_first:
        return f"{command(call, 'check')} && {converge}"
    return converge
