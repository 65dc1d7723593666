"""Spells a step for the caller's host. The spawn calls are the model's to make; nothing is launched here."""

import os
from dataclasses import dataclass
from functools import cached_property

from agentic_runner.board import Board
from agentic_runner.call import Call
from agentic_runner.guide import Step
from agentic_runner.plan import CODING
from control_plane_schema.console import caller as author
from control_plane_schema.documents.actor import Actor, Host
from control_plane_schema.documents.reply import program
from control_plane_schema.documents.text import clip

_CALLS_AT_ONCE = 3  # More would not fit a status; the rest follow in the next.
_CALL_BYTES = 560


@dataclass
class Dispatcher:
    call: Call
    board: Board

    @cached_property
    def host(self) -> Host:
        return author.host(self.call.root)

    def spell(self, step: Step) -> str:
        if step.start:
            return self._hand_out(step.start)
        return self._await(step.awaited) if step.awaited else step.text

    def own_step(self, name: str) -> str:
        """For whoever holds a running branch."""
        branch, command = self.board.graph.branches[name], self.call.command
        if name in self.board.why_stale:
            return command(f"take {name}")
        if branch.owner == CODING:
            return f"finish its task (`{program(CODING)} status`), then {command(f'deliver {name}')}"
        check = f"{command(f'check {name}')} && " if branch.checks else ""
        return f"do the work, then {check}{command(f'deliver {name}')} (or --blocked WHY)"

    def _hand_out(self, names: tuple[str, ...]) -> str:
        caller, running = self.call.caller, self.board.in_state("running")
        is_thread = bool(caller.id) and not caller.named
        if not is_thread or not self.host.can_spawn(caller) or (caller.depth or 0) >= self.board.job.plan.depth:
            return self.call.command(f"take {names[0]}")
        busy = [name for name in running if self.board.may_start(name) and self._holds_thread(self._holder(name))]
        calls: list[str] = []
        for name in names[:_CALLS_AT_ONCE]:
            call = self.host.spawn_call(f"{name[:24]}_{os.urandom(2).hex()}", self.call.command(f"take {name}"))
            if self._fits([*busy, name]) and (not calls or len("".join([*calls, call]).encode()) < _CALL_BYTES):
                busy.append(name)
                calls.append(call)
        if not calls:
            return self._await(tuple(busy)) if busy else self.call.command(f"take {names[0]}")
        return "\n".join(calls) + f"; {self._wait(busy)}"

    def _fits(self, owners: list[str]) -> bool:
        """While a coding branch runs, one thread stays free for its workers and its reviewer."""
        return len(owners) + self._any_coding(owners) <= self.host.children - (self.call.caller.depth or 0)

    def _await(self, names: tuple[str, ...]) -> str:
        if own := [name for name in names if self._holder(name).id == self.call.caller.id]:
            return self.own_step(own[0])
        if stale := [name for name in names if name in self.board.why_stale]:
            reach = clip(self.host.reach(self._holder(stale[0])), 100)
            take = self.call.command(f"take {stale[0]}")
            return f"have its owner ({reach}) run `{take}` again; a fresh one adds --over"
        here = [name for name in names if not self.host.is_elsewhere(self._holder(name))]
        replace = self.call.command(f"take {(here or names)[0]} --over")
        if not here:
            return f"Ask the user whether the session that holds {names[0]} has ended. If so, a fresh owner: {replace}"
        return f"{self._wait(here)}. If an owner is lost, a fresh one runs `{replace}`"

    def _wait(self, owners: list[str]) -> str:
        # On V1 a finished child keeps its thread until it is closed.
        wait, close = (
            ("wait, close_agent each that has delivered", " close it,") if self.host.runtime == "v1" else ("wait", "")
        )
        relay = f" (if an owner asks for a spawn, make it, wait,{close} and resume that owner)" * self._any_coding(
            owners
        )
        return f"{wait}{relay}, then `{self.call.command('status')}`"

    def _any_coding(self, names: list[str]) -> bool:
        return any(self.board.graph.branches[name].owner == CODING for name in names)

    def _holder(self, name: str) -> Actor:
        return self.board.job.progress[name].holder or Actor()

    def _holds_thread(self, holder: Actor) -> bool:
        is_child = holder.id not in ("", self.call.caller.id) and not holder.named and holder.depth != 0
        return is_child and not self.host.is_elsewhere(holder)
