"""Spells a step for the caller's host. The spawn calls are the model's to make; nothing is launched here."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from coding_agents.call import Call
from coding_agents.codex.installed_roles import installed_role
from coding_agents.codex.trust import is_trusted
from coding_agents.task.next_step import Spawn, Step
from coding_agents.task.state import Task
from control_plane_schema.console import caller as author
from control_plane_schema.documents.actor import Actor, Host

_CALL_BYTES = 900  # More would not fit a status; the rest follow in the next.


@dataclass
class Dispatcher:
    call: Call
    task: Task
    command: Callable[[str], str]

    @cached_property
    def host(self) -> Host:
        return author.host(self.call.root if is_trusted(self.call.root) else None)

    def spell(self, step: Step, reviewing: list[str]) -> str:
        """`reviewing` names the reviews that are under way."""
        holders = self._holders(reviewing)
        if step.awaited:
            return self._await(step.awaited, holders)
        return self._hand_out(step, holders) if step.spawns else step.text

    def spell_assigned(self, spawn: Spawn, promised: int) -> str:
        """`promised` is how many earlier assignments were given a call, but have not begun."""
        return self._hand_out(Step(spawns=(spawn,)), self._holders([]), promised, meanwhile="assign more or ")

    @property
    def _wait(self) -> str:
        return "wait, close_agent" if self.host.runtime == "v1" else "wait"

    @property
    def _may_spawn(self) -> bool:
        caller = self.call.caller
        return self.host.can_spawn(caller) and (caller.depth or 0) < self.task.deepest

    def _holders(self, reviewing: list[str]) -> dict[str, Actor]:
        working = {each.name: each.holder for each in self.task.running() if each.holder}
        return working | {slot: self.task.claims[slot].holder for slot in reviewing}

    def _await(self, awaited: tuple[Spawn, ...], holders: dict[str, Actor]) -> str:
        status = f"`{self.command('status')}`"
        if here := [each for each in awaited if not self.host.is_elsewhere(holders[each.name])]:
            replace = self.command(f"take {here[0].name} --over")
            return f"{self._wait}, then {status}. If a worker is lost, a fresh one runs `{replace}`"
        lost = awaited[0]
        ask = f"Ask the user whether the session that holds {lost.name} has ended. If so"
        if self.task.terms.solo or not self._may_spawn:
            return f"{ask}: {self.command(f'take {lost.name} --over')}"
        return f"{ask}: {self._call(lost, ' --over')}; {self._wait}, then {status}"

    def _hand_out(self, step: Step, holders: dict[str, Actor], promised: int = 0, meanwhile: str = "") -> str:
        if self.task.terms.solo:
            return self.command(f"take {step.spawns[0].name}")
        then, caller = f"`{self.command(step.then)}`", self.call.caller
        delegated = bool(caller.depth)
        if not self._may_spawn:
            if caller.depth == 0 or (not delegated and not self.task.sources.order):
                return f"Ask the user: no subagents here, so self-review? `{self.command('amend --solo --why TEXT')}`"
            return f"end your turn, asking your parent for {self._call(step.spawns[0])}; once resumed, {then}"
        others = [each for each in holders.values() if not caller.id or each.id != caller.id]
        busy = promised + sum(not self.host.is_elsewhere(each) for each in others)
        free = self.host.children - (caller.depth or 0) - busy
        if free <= 0 and busy:
            return f"no thread is free: {meanwhile}{self._wait}, then `{self.command('status')}`"
        # A delegated task shares the host's threads with its siblings, so it takes one at a time.
        due = step.spawns[: 1 if delegated else max(free, 1)]
        closing = self._closing(holders, spare=free - len(due))
        text = closing + "\n".join(self._calls(due, _CALL_BYTES - len(closing)))
        # Roles load only when a session starts, and 0.144.4 refuses them unless a settings file names the model.
        if '"agent_type"' in text:
            text += " (if refused, retry without agent_type)"
        if delegated:
            text += " (if refused, end your turn and ask your parent to make the call)"
        return f"{text}; {meanwhile}{self._wait}, then {then}"

    def _closing(self, holders: dict[str, Actor], spare: int) -> str:
        """A finished V1 child keeps its thread, and a parent that was compacted no longer knows its id."""
        if self.host.runtime != "v1":
            return ""
        me = self.call.caller.id
        workers = [each.holder for each in self.task.assignments.values() if each.holder]
        workers += [review.holder for review in self.task.reviews]
        left_out = author.closed_children(me) | {each.id for each in holders.values()}
        children = {each.id for each in workers if each.parent == me} - left_out
        finished = [id for id in self.task.workers if id in children][-self.host.children :]
        return f"close_agent {', '.join(finished[-6:])}; " if len(finished) > max(spare, 0) else ""

    def _calls(self, spawns: tuple[Spawn, ...], room: int) -> list[str]:
        calls: list[str] = []
        for call in map(self._call, spawns):
            room -= len(call.encode()) + 1
            if calls and room < 0:
                break
            calls.append(call)
        return calls

    def _call(self, spawn: Spawn, flags: str = "") -> str:
        product, role = installed_role(self.call.root, spawn.role) or ("codex", "")
        nickname = f"{spawn.name[:24]}_{os.urandom(2).hex()}"
        if "CLAUDECODE" in os.environ and "CODEX_THREAD_ID" not in os.environ:
            take = self.command(f"take {spawn.name}{flags} --as {nickname}")
            return f'a new {spawn.agent or role or "general-purpose"} subagent: "Run `{take}` and follow it."'
        agent = spawn.agent or (role if product == "codex" else "")
        return self.host.spawn_call(nickname, self.command(f"take {spawn.name}{flags}"), agent)
