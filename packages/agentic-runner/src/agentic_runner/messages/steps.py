"""Spells a step for the caller's host. The spawn calls are the model's to make; nothing is launched here."""

from agentic_runner.job.board import Board
from agentic_runner.job.slots import any_coding
from agentic_runner.job.step import Converge, HandBack, Mend, Proceed, Resume, Spawn, Step, Take, Unblock, Wait
from agentic_runner.messages.gaps import worded
from agentic_runner.messages.spelling import signed
from agentic_runner.messages.ways import holders_step, way_on
from control_plane_schema.console.call import Call
from control_plane_schema.console.spawning import calls_that_fit, if_lost, if_session_ended, reach, spawn_call
from control_plane_schema.documents.actor import Actor, Host
from control_plane_schema.documents.reply import END_TURN
from control_plane_schema.documents.text import clip

_CALL_BYTES = 560


def spell(call: Call, board: Board, host: Host, step: Step) -> str:
    match step:
        case Mend():
            return worded(call, board, [step.gap])[0].fix
        case Take():
            return signed(call, f"take {step.name}")
        case Spawn():
            return _spawn(call, board, host, step)
        case Proceed():
            return holders_step(call, board, step.name)
        case Wait():
            return _await(call, board, host, step.names)
        case Unblock():
            return way_on(call, board, step.name)
        case Resume():
            return _resume(call, step.names)
        case Converge():
            return _converge(call, step.check_first)
        case HandBack():
            return "tell the job's lead" if call.caller.named else END_TURN


def _spawn(call: Call, board: Board, host: Host, step: Spawn) -> str:
    calls = calls_that_fit([spawn_call(host, name, call.command(f"take {name}")) for name in step.names], _CALL_BYTES)
    owners = step.busy + step.names[: len(calls)]
    return "\n".join(calls) + f"; {_wait(call, board, host, owners)}"


def _await(call: Call, board: Board, host: Host, names: list[str]) -> str:
    holders = {name: board.job.progress[name].holder or Actor() for name in names}
    for name in names:
        if name in board.stale:
            owner = clip(reach(host, holders[name]), 100)
            return f"have its owner ({owner}) run `{signed(call, f'take {name}')}` again; a fresh one adds --over"
    here = [name for name in names if not host.is_elsewhere(holders[name])]
    if not here:
        return f"{if_session_ended(names[0])}, a fresh owner: {call.command(f'take {names[0]} --over')}"
    return f"{_wait(call, board, host, here)}. {if_lost('an owner', call.command(f'take {here[0]} --over'))}"


def _wait(call: Call, board: Board, host: Host, owners: list[str]) -> str:
    wait, close = "wait", ""
    if host.runtime == "v1":  # A finished child keeps its thread until it is closed.
        wait, close = "wait, close_agent each that has delivered", " close it,"
    if any_coding(board, owners):
        wait += f" (if an owner asks for a spawn, make it, wait,{close} and resume that owner)"
    return f"{wait}, then `{call.command('status')}`"


def _resume(call: Call, paused: list[str]) -> str:
    words = f"resume {paused[0]}" if len(paused) == 1 else "resume"
    return f"when the pause is over, {call.command(words)}"


def _converge(call: Call, check_first: bool) -> str:
    converge = call.command("converge")
    return f"{call.command('check')} && {converge}" if check_first else converge
