"""Spells a step's spawn calls for the caller's host. The calls are the model's to make; nothing is launched here."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from coding_agents.call import Call
from coding_agents.guide import Spawn, Step
from coding_agents.task import Task
from control_plane_schema.actor import Host
from control_plane_schema.journal import author

_CALLS_AT_ONCE = 3  # More would not fit a status; the rest follow in the next.


@dataclass
class Dispatcher:
    call: Call
    task: Task
    command: Callable[[str], str]

    @cached_property
    def host(self) -> Host:
        return author.host(self.call.root)

    def spell(self, step: Step, busy: int) -> str:
        """`busy` is how many workers hold a thread now."""
        if not step.spawns:
            return step.text
        if self.task.terms.solo:
            return self.command(f"take {step.spawns[0].name}")
        then, caller = f"`{self.command(step.then)}`", self.call.caller
        delegated = bool(caller.depth)
        if not self.host.can_spawn(caller) or (caller.depth or 0) >= self.task.deepest:
            if not delegated and not self.task.sources.order:
                return f"Ask the user: no subagents here, so self-review? `{self.command('amend --solo --why TEXT')}`"
            return f"end your turn, asking your parent for {self._call(step.spawns[0])}; once resumed, {then}"
        free = self.host.children - (caller.depth or 0) - busy
        if free <= 0 and busy:
            return f"no thread is free: wait for a worker, then `{self.command('status')}`"
        # A delegated task shares the host's threads with its siblings, so it takes one at a time.
        chosen = step.spawns[: 1 if delegated else max(min(free, _CALLS_AT_ONCE), 1)]
        calls = "\n".join(map(self._call, chosen))
        if len(chosen) < min(len(step.spawns), free) and not delegated:
            return f"{calls}\nonce they have begun, {then} gives more"
        wait = "wait, close_agent" if self.host.runtime == "v1" else "wait"
        fallback = " (if refused, end your turn and ask your parent to make the call)" if delegated else ""
        return f"{calls}{fallback}; {wait}, then {then}"

    def _call(self, spawn: Spawn) -> str:
        from coding_agents.host.quick import installed_role

        product, role = installed_role(self.call.root, spawn.role) or ("codex", "")
        nickname = f"{spawn.name[:24]}_{os.urandom(2).hex()}"
        if "CLAUDECODE" in os.environ and "CODEX_THREAD_ID" not in os.environ:
            take = self.command(f"take {spawn.name} --as {nickname}")
            return f'a new {spawn.agent or role or "general-purpose"} subagent: "Run `{take}` and follow it."'
        agent = spawn.agent or (role if product == "codex" else "")
        return self.host.spawn_call(nickname, self.command(f"take {spawn.name}"), agent)
