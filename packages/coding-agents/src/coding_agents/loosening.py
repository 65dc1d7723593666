"""What a change of terms gives up. The receipt lists it, and an order forbids it."""

from collections.abc import Iterator

from coding_agents.terms import Terms
from control_plane_schema.contract import Contract
from control_plane_schema.scope import Scope
from control_plane_schema.text import clip


def contract_loosened(old: Contract, new: Contract) -> Iterator[str]:
    kept = {item.text for item in new.criteria + new.decisions}
    yield from (
        f"dropped {item.id} ({clip(item.text, 200)})" for item in old.criteria + old.decisions if item.text not in kept
    )
    checks = {check.command: check for check in new.checks}
    for check in old.checks:
        if check.command not in checks:
            yield f"dropped the check `{check.command}`"
        elif (paths := checks[check.command].paths) and not all(map(Scope(paths).covers, check.paths or ["."])):
            yield f"tied `{check.command}` to {', '.join(paths)} alone"
    if old.scope and (added := [entry for entry in new.scope if not Scope(old.scope).covers(entry)]):
        yield f"widened the scope by {', '.join(added)}"
    if freed := [entry for entry in old.forbid if not Scope(new.forbid).covers(entry)]:
        yield f"no longer forbids {', '.join(freed)}"
    if new.commits and not old.commits:
        yield "allowed commits"


def terms_loosened(old: Terms, new: Terms) -> Iterator[str]:
    yield from contract_loosened(old, new)
    if old.goal and old.goal != new.goal:
        yield f"replaced the goal ({clip(old.goal, 200)})"
    binding = {*new.requirement_lines(), *new.stop_conditions}
    yield from (
        f"dropped: {clip(text, 200)}" for text in old.requirement_lines() + old.stop_conditions if text not in binding
    )
    if dropped := [concern for concern in old.concerns if concern not in new.concerns]:
        yield f"dropped the review for {', '.join(dropped)}"
    if new.solo and not old.solo:
        yield "gave up the independent review"
    if old.kind != new.kind and new.kind != "fix":
        yield f"changed the kind from {old.kind} to {new.kind}"
    if new.rounds > old.rounds:
        yield f"allowed {new.rounds} rounds"
