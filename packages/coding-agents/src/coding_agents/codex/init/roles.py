"""Which role files to write, refresh, keep or remove."""

import os
from contextlib import suppress
from pathlib import Path

from coding_agents.codex import toml_file
from coding_agents.codex.init import templates
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.installed_roles import (
    ROLE_FOLDERS,
    ROLE_SUFFIXES,
    SealedFile,
    claude_name,
    sealed_file,
    sealed_roles,
)
from coding_agents.codex.pins import Pin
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


def install(edits: FileEdits, host: str, proof_loop: bool | None, pins: dict[str, Pin], settings: Settings) -> None:
    """Names and pins that are not given stay as they were installed."""
    own = sealed_roles(edits.root, host)
    if proof_loop is None:
        proof_loop = _has_proof_loop_names(own)
    theirs = _codex_names(settings, own) if host == "codex" else _claude_names(edits.root, own)
    for role in ROLES:
        earlier = [file for file in own if file.role == role]
        name = PROOF_LOOP.get(role, role) if proof_loop else role
        path = _place(edits, host, name, earlier, theirs)
        _take_out(edits, [file for file in earlier if file.path != path])
        if host == "claude":
            _put(edits, path, templates.claude_role(role, path.stem))
        else:
            _put_codex_role(edits, role, path, pins.get(role), earlier)
    if host == "claude":
        _put(edits, edits.root / CLAUDE_SKILL, templates.claude_skill())


def remove(edits: FileEdits, host: str) -> None:
    _take_out(edits, sealed_roles(edits.root, host))
    skill = sealed_file(edits.root / CLAUDE_SKILL)
    if skill and host == "claude":
        _take_out(edits, [skill])


def _place(edits: FileEdits, host: str, name: str, earlier: list[SealedFile], theirs: set[str]) -> Path:
    """Where the role is already; or else under its usual name, or the spare one if the user has taken that."""
    folder = edits.root / ROLE_FOLDERS[host]
    usual = folder / f"{name}{ROLE_SUFFIXES[host]}"
    spare = folder / f"{SPARE_PREFIX}{usual.name}"
    candidates = [path for path in (usual, spare) if path.stem not in theirs]
    ours = {file.path for file in earlier}
    for path in candidates:
        if path in ours:
            return path
    for path in candidates:
        if not os.path.lexists(path):
            if path == spare:
                edits.notes.append(f"Your own {name} stays as it is; ours is named {spare.stem}.")
            return path
    raise refusal("role-taken", f"You have roles named {name} and {spare.stem}.", "Rename one of them.")


def _put_codex_role(edits: FileEdits, role: str, path: Path, pin: Pin | None, earlier: list[SealedFile]) -> None:
    if pin and any(file.edited and file.path == path for file in earlier):
        message = f"{edits.name(path)} was edited, so init leaves it alone."
        raise refusal("role-edited", message, "Set the model in that file, or delete it and run init again.")
    _put(edits, path, templates.codex_role(role, path.stem, pin or _installed_pin(earlier)))


def _put(edits: FileEdits, path: Path, text: str) -> None:
    present = sealed_file(path)
    if os.path.lexists(path) and (present is None or present.edited):
        edits.notes.append(f"Kept {edits.name(path)}, which has your edits. Delete it to get a fresh one.")
    elif present is None or present.text != text:
        edits.put(path, text.encode())


def _take_out(edits: FileEdits, files: list[SealedFile]) -> None:
    for file in files:
        if file.edited:
            edits.notes.append(f"Kept {edits.name(file.path)}, which has your edits.")
        else:
            edits.put(file.path, None)


def _has_proof_loop_names(own: list[SealedFile]) -> bool:
    for file in own:
        if file.role in PROOF_LOOP:
            return file.path.stem.endswith(PROOF_LOOP[file.role])
    return False


def _installed_pin(earlier: list[SealedFile]) -> Pin:
    if not earlier or earlier[0].edited:
        return Pin()
    table = toml_file.read(earlier[0].path)
    return Pin(table.get("model"), table.get(EFFORT))


def _codex_names(settings: Settings, own: list[SealedFile]) -> set[str]:
    """The user's names, at any level: a role of the project would hide one in the home folder."""
    ours = {file.path for file in own}
    names = set()
    for layer in settings.layers:
        names |= {role.name for role in roles_in(layer) if role.file not in ours}
    return names


def _claude_names(root: Path, own: list[SealedFile]) -> set[str]:
    ours = {file.path for file in own}
    names = set()
    for base in (root, Path.home()):
        for path in set((base / ROLE_FOLDERS["claude"]).rglob("*.md")) - ours:
            with suppress(OSError):
                names.add(claude_name(path.read_text("utf-8-sig", "replace")))
    return set(filter(None, names))
