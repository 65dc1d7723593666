"""Which role files to write, refresh, keep or remove."""

import os
from contextlib import suppress
from pathlib import Path

from coding_agents.codex import toml_file
from coding_agents.codex.init import templates
from coding_agents.codex.init.plan import Plan
from coding_agents.codex.init.templates import Pin
from coding_agents.codex.quick import CLAUDE_NAME, ROLE_FOLDERS, ROLE_SUFFIXES, OwnFile, own_file, own_roles
from coding_agents.codex.role_files import roles_in
from coding_agents.codex.runtime import EFFORT
from coding_agents.codex.settings import Settings
from coding_agents.task.roles import ROLES
from control_plane_schema.documents.reply import refusal

CLAUDE_SKILL = Path(".claude/skills/coding-agents/SKILL.md")
PROOF_LOOP = {
    "spec-freezer": "task-spec-freezer",
    "implementer": "task-builder",
    "reviewer": "task-verifier",
    "repairer": "task-fixer",
}
SPARE_PREFIX = "coding-agents-"  # For a name that the user has taken.


def install(plan: Plan, host: str, proof_loop: bool | None, pins: dict[str, Pin], settings: Settings) -> None:
    """Names and pins that are not given stay as they were installed."""
    own = own_roles(plan.root, host)
    if proof_loop is None:
        proof_loop = _has_proof_loop_names(own)
    theirs = _codex_names(settings, own) if host == "codex" else _claude_names(plan.root, own)
    for role in ROLES:
        earlier = [file for file in own if file.role == role]
        path = _place(plan, host, PROOF_LOOP.get(role, role) if proof_loop else role, earlier, theirs)
        _take_out(plan, [file for file in earlier if file.path != path])
        if host == "claude":
            _put(plan, path, templates.claude_role(role, path.stem))
            continue
        if role in pins and any(file.edited and file.path == path for file in earlier):
            message = f"{plan.name(path)} was edited, so init leaves it alone."
            raise refusal("role-edited", message, "Set the model in that file, or delete it and run init again.")
        _put(plan, path, templates.codex_role(role, path.stem, pins.get(role) or _installed_pin(earlier)))
    if host == "claude":
        _put(plan, plan.root / CLAUDE_SKILL, templates.claude_skill())


def remove(plan: Plan, host: str) -> None:
    skill = own_file(plan.root / CLAUDE_SKILL) if host == "claude" else None
    _take_out(plan, own_roles(plan.root, host) + ([skill] if skill else []))


def _place(plan: Plan, host: str, name: str, earlier: list[OwnFile], theirs: set[str]) -> Path:
    usual, spare = (plan.root / ROLE_FOLDERS[host] / f"{n}{ROLE_SUFFIXES[host]}" for n in (name, SPARE_PREFIX + name))
    ours = [file.path for file in earlier]
    free = [path for path in (usual, spare) if path.stem not in theirs and (path in ours or not os.path.lexists(path))]
    if not free:
        raise refusal("role-taken", f"You have roles named {name} and {spare.stem}.", "Rename one of them.")
    place = next((path for path in free if path in ours), free[0])
    if place == spare and spare not in ours:
        plan.notes.append(f"Your own {name} stays as it is; ours is named {spare.stem}.")
    return place


def _put(plan: Plan, path: Path, text: str) -> None:
    present = own_file(path)
    if os.path.lexists(path) and (present is None or present.edited):
        plan.notes.append(f"Kept {plan.name(path)}, which has your edits. Delete it to get a fresh one.")
    elif present is None or present.text != text:
        plan.put(path, text.encode())


def _take_out(plan: Plan, files: list[OwnFile]) -> None:
    for file in files:
        if file.edited:
            plan.notes.append(f"Kept {plan.name(file.path)}, which has your edits.")
        else:
            plan.put(file.path, None)


def _has_proof_loop_names(own: list[OwnFile]) -> bool:
    first = next((file for file in own if file.role in PROOF_LOOP), None)
    return first is not None and first.path.stem.endswith(PROOF_LOOP[first.role])


def _installed_pin(earlier: list[OwnFile]) -> Pin:
    table = toml_file.read(earlier[0].path) if earlier and not earlier[0].edited else {}
    return Pin(table.get("model"), table.get(EFFORT))


def _codex_names(settings: Settings, own: list[OwnFile]) -> set[str]:
    """The user's names, at any level: a role of the project would hide one in the home folder."""
    ours = {file.path for file in own}
    roles = [role for layer in settings.layers for role in roles_in(layer) if role.file not in ours]
    return {role.name for role in roles}


def _claude_names(root: Path, own: list[OwnFile]) -> set[str]:
    ours = {file.path for file in own}
    names = set()
    for base in (root, Path.home()):
        for path in set((base / ROLE_FOLDERS["claude"]).rglob("*.md")) - ours:
            with suppress(OSError):
                names.update(CLAUDE_NAME.findall(path.read_text("utf-8-sig", "replace"))[:1])
    return names
