"""The roles that a session gets, with their models, and those that Codex drops."""

import os

from coding_agents.codex import runtime
from coding_agents.codex.doctor.diagnosis import Diagnosis
from coding_agents.codex.doctor.host import CodexHost
from coding_agents.codex.init import roles as init_roles
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.installed_roles import ROLE_FOLDERS, sealed_roles
from coding_agents.codex.pins import Pin, inherited_pin, session_pin, subagent_default
from coding_agents.codex.role_files import CodexRole, roles_in
from coding_agents.codex.settings import project_layer
from coding_agents.codex.toml_file import lookup

DROPPED = "Ignoring malformed agent role definition: "
MEND = "Correct the role, or remove it. A role file needs name, description and developer_instructions."


def loaded(host: CodexHost, diagnosis: Diagnosis) -> None:
    roles = _sound_roles(host, diagnosis)
    for role in roles:
        _describe(host, role, diagnosis)
    if not roles:
        hint = "" if sealed_roles(host.root, "codex") else " Tasks need none; `coding-agents init` installs five."
        diagnosis.lines.append(f"Roles: none loaded.{hint}")
    elif host.is_older and host.runtime.name == "V2":
        message = "This Codex does not offer roles on V2, so children run without them and their models."
        diagnosis.add_gap("roles-not-offered", message, "Upgrade Codex, or start it with `codex-v1`.")


def awaiting_trust(host: CodexHost, diagnosis: Diagnosis) -> None:
    """Read from the files alone: Codex is not shown the settings of a project that the user does not trust."""
    if host.settings.trusted:
        return
    layer = project_layer(host.root)
    told = []
    for role in roles_in(layer):
        if not _is_dropped(role, [], diagnosis):
            told.append(f"role {role.name}{_pinned(role)}")
    for key in runtime.LIMITS:
        value = lookup(layer.table, key)
        if isinstance(value, int):
            told.append(f"{key} = {value}")
    if told:
        diagnosis.lines.append(f"Once the project is trusted: {', '.join(told)}")


def templates(host: CodexHost, diagnosis: Diagnosis) -> None:
    for name, folder in ROLE_FOLDERS.items():
        installed = sealed_roles(host.root, name)
        if not installed:
            continue
        edits = FileEdits(host.root)
        init_roles.install(edits, name, None, {}, host.settings)
        if any(file.path in edits.contents for file in installed):
            state = f"not current; `coding-agents init --host {name}` refreshes them"
        else:
            state = "current"
        diagnosis.lines.append(f"Templates in {folder}: {state}")


def _sound_roles(host: CodexHost, diagnosis: Diagnosis) -> list[CodexRole]:
    """The winner of each name. Every role that Codex drops becomes a gap."""
    complaints = [text.removeprefix(DROPPED) for text in host.settings.warnings if text.startswith(DROPPED)]
    by_name: dict[str, CodexRole] = {}
    for layer in host.settings.layers:
        for role in roles_in(layer):
            about_it = [text for text in complaints if str(role.file) in text and "duplicate" not in text]
            for text in about_it:
                complaints.remove(text)
            if not _is_dropped(role, about_it, diagnosis):
                by_name.setdefault(role.name, role)
    for complaint in complaints:
        diagnosis.add_gap("role-dropped", complaint, "Correct or remove one of the roles that Codex names.")
    return list(by_name.values())


def _is_dropped(role: CodexRole, complaints: list[str], diagnosis: Diagnosis) -> bool:
    if role.file and not os.path.lexists(role.file):
        fix = "Correct config_file, which starts from the folder of the config, or remove the role."
        diagnosis.add_gap("role-dropped", "its file does not exist", fix, f"{role.name} ({role.file})")
        return True
    fault = complaints[0] if complaints else role.fault
    if fault:
        diagnosis.add_gap("role-dropped", fault, MEND, role.name)
    return bool(fault)


def _pinned(role: CodexRole) -> str:
    pins = [str(role.table[key]) for key in ("model", runtime.EFFORT) if key in role.table]
    return f" ({' '.join(pins)})" if pins else ""


def _describe(host: CodexHost, role: CodexRole, diagnosis: Diagnosis) -> None:
    own = Pin(role.table.get("model"), role.table.get(runtime.EFFORT))
    inherited = inherited_pin(session_pin(host.settings, host.catalog), subagent_default(host.settings))
    model, effort = own.model or inherited.model, own.effort or inherited.effort
    shown_model = own.model or f"{model or 'the default model'} (inherited)"
    diagnosis.lines.append(f"Role {role.name}: {shown_model}, effort {effort or 'default'}")
    objection = host.model_objection(model, effort)
    if objection and (own.model or own.effort):
        diagnosis.add_gap("model-unknown", f"Role {role.name}: {objection}", f"Choose one of those in {role.file}.")
    if role.table.get("sandbox_mode") == "read-only":
        message = "sandbox_mode is ignored, so the role can write whatever its parent can"
        diagnosis.add_gap("setting-ignored", message, "Remove it, and do not rely on it.", str(role.file))
