"""The words for handing work to subagents, on the caller's host. The calls are the model's to make."""

from coding_agents.codex.children import closed_children
from coding_agents.codex.installed_roles import installed_role
from coding_agents.codex.trust import is_trusted
from coding_agents.messages.spelling import Spelling
from coding_agents.task.assignment import Assignment
from coding_agents.task.next_step import HandOut, Spawn, spawn_for, verb_after
from coding_agents.task.review import Review
from coding_agents.task.state import Task
from control_plane_schema.console import spawning
from control_plane_schema.console.call import Call
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.documents.actor import Actor, Host

_CALL_BYTES = 900  # More would not fit a status.
_CLOSED_AT_ONCE = 6


def host_of(call: Call) -> Host:
    return host_of_caller(call.root if is_trusted(call.root) else None)


class Dispatcher:
    """`reviewing` are the review slots that are under way."""

    def __init__(self, call: Call, task: Task, command: Spelling, reviewing: list[str]) -> None:
        self._root, self._caller, self._task, self._command = call.root, call.caller, task, command
        self._host = host_of(call)
        self._may_spawn = self._host.can_spawn(call.caller) and (call.caller.depth or 0) < task.deepest
        self._holders: dict[str, Actor] = {}  # By the name of the work that each holds.
        for assignment in task.running():
            if assignment.holder:
                self._holders[assignment.name] = assignment.holder
        for slot in reviewing:
            self._holders[slot] = task.claims[slot].holder

    def wait_for(self, held: list[Spawn]) -> str:
        then = f"{self._wait(for_all=len(held) > 1)}, then `{self._then(held)}`"
        for spawn in held:
            if not self._host.is_elsewhere(self._holders[spawn.name]):
                return f"{then}. {spawning.if_lost('a worker', self._command(f'take {spawn.name} --over'))}"
        lost = held[0]
        ask = spawning.if_session_ended(lost.name)
        if self._task.terms.solo or not self._may_spawn:
            return f"{ask}: {self._command(f'take {lost.name} --over')}"
        return f"{ask}: {self._spawn_call(lost, ' --over')}; {then}"

    def hand_out(self, step: HandOut, promised: int = 0, meanwhile: str = "") -> str:
        """`promised` workers were given a call, but have not begun. `meanwhile` is what may come before the wait."""
        if self._task.terms.solo:
            return self._command(f"take {step.spawns[0].name}")
        if not self._may_spawn:
            return self._without_subagents(step)
        busy = promised + sum(map(self._holds_thread, self._holders.values()))
        free = self._host.children - (self._caller.depth or 0) - busy
        if free <= 0 and busy:
            return f"no thread is free: {meanwhile}{self._wait(for_all=False)}, then `{self._command('status')}`"
        # A delegated task shares the host's threads with its siblings, so it takes one at a time.
        at_once = 1 if self._caller.depth else max(free, 1)
        due = step.spawns[:at_once]
        calls, called = self._calls(due, spare=free - len(due))
        if 0 < promised < free:  # Then every assignment that is ready has been given a call.
            called = list(dict.fromkeys([*called, *map(spawn_for, self._task.ready())]))
        wait = self._wait(for_all=len(called) + len(self._holders) > 1)
        return f"{calls}; {meanwhile}{wait}, then `{self._then(called)}`"

    def _wait(self, for_all: bool) -> str:
        """Codex's own wait ends at the first answer."""
        wait = "wait for all" if for_all else "wait"
        if self._host.runtime == "v1":
            wait += ", close_agent"
        return wait

    def _then(self, awaited: list[Spawn]) -> str:
        running = list(map(spawn_for, self._task.running()))
        return self._command(verb_after(self._task, awaited + running))

    def _without_subagents(self, step: HandOut) -> str:
        depth = self._caller.depth
        has_parent = bool(depth) or (depth is None and self._task.sources.order is not None)
        if not has_parent:
            return f"Ask the user: no subagents here, so self-review? `{self._command('amend --solo --why TEXT')}`"
        call, then = self._spawn_call(step.spawns[0]), self._then(step.spawns[:1])
        return f"end your turn, asking your parent for {call}; once resumed, `{then}`"

    def _holds_thread(self, holder: Actor) -> bool:
        is_caller = bool(holder.id) and holder.id == self._caller.id
        return not is_caller and not self._host.is_elsewhere(holder)

    def _calls(self, spawns: list[Spawn], spare: int) -> tuple[str, list[Spawn]]:
        """The calls in words, and the spawns for which there was room."""
        closing = self._closing(spare)
        calls = spawning.calls_that_fit(map(self._spawn_call, spawns), _CALL_BYTES - len(closing))
        text = closing + "\n".join(calls)
        # Roles load only when a session starts, and 0.144.4 refuses them unless a settings file names the model.
        if not spawning.in_claude_code() and any(map(self._codex_role, spawns[: len(calls)])):
            text += " (if refused, retry without agent_type)"
        if self._caller.depth:
            text += " (if refused, end your turn and ask your parent to make the call)"
        return text, spawns[: len(calls)]

    def _closing(self, spare: int) -> str:
        """A finished V1 child keeps its thread, and a parent that was compacted no longer knows its id."""
        if self._host.runtime != "v1":
            return ""
        finished = self._finished_children()[-self._host.children :]
        if len(finished) <= max(spare, 0):
            return ""
        return f"close_agent {', '.join(finished[-_CLOSED_AT_ONCE:])}; "

    def _finished_children(self) -> list[str]:
        """The caller's children that hold no work and were not closed, oldest first."""
        parent = self._caller.id
        children = set()
        handed_out: list[Assignment | Review] = [*self._task.assignments.values(), *self._task.reviews]
        for work in handed_out:
            if work.holder and work.holder.parent == parent:
                children.add(work.holder.id)
        children -= closed_children(parent)
        for holder in self._holders.values():
            children.discard(holder.id)
        return [id for id in self._task.workers if id in children]

    def _spawn_call(self, spawn: Spawn, flags: str = "") -> str:
        if not spawning.in_claude_code():
            take = self._command(f"take {spawn.name}{flags}")
            return spawning.spawn_call(self._host, spawn.name, take, self._codex_role(spawn))
        take = self._command(f"take {spawn.name}{flags} --as {spawning.nickname(spawn.name)}")
        agent = spawn.agent or self._installed_role(spawn, "claude") or "general-purpose"
        return f'a new {agent} subagent: "Run `{take}` and follow it."'

    def _codex_role(self, spawn: Spawn) -> str:
        return spawn.agent or self._installed_role(spawn, "codex")

    def _installed_role(self, spawn: Spawn, product: str) -> str:
        installed_for, name = installed_role(self._root, spawn.role) or ("", "")
        return name if installed_for == product else ""
