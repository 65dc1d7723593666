"""The roles that a session gets, with their models, and those that Codex drops."""

import os

from coding_agents.codex import runtime
from coding_agents.codex.doctor.facts import Findings, Host
from coding_agents.codex.init import roles as setup
from coding_agents.codex.init.plan import Plan
from coding_agents.codex.quick import ROLE_FOLDERS, own_roles
from coding_agents.codex.role_files import CodexRole, roles_in
from coding_agents.codex.settings import project_layer
from coding_agents.codex.toml_file import lookup

DROPPED = "Ignoring malformed agent role definition: "
MEND = "Correct the role, or remove it. A role file needs name, description and developer_instructions."


def roles(host: Host, found: Findings) -> None:
    complaints = [text.removeprefix(DROPPED) for text in host.settings.warnings if text.startswith(DROPPED)]
    loaded: dict[str, CodexRole] = {}
    for role in (role for layer in host.settings.layers for role in roles_in(layer)):
        about_it = [text for text in complaints if str(role.file) in text and "duplicate" not in text]
        complaints = [text for text in complaints if text not in about_it]
        if not _is_dropped(role, about_it, found):
            loaded.setdefault(role.name, role)
    for complaint in complaints:
        found.gap("role-dropped", complaint, "Correct or remove one of the roles that Codex names.")
    for role in loaded.values():
        _describe(host, role, found)
    if not loaded:
        hint = "" if own_roles(host.root, "codex") else " Tasks need none; `coding-agents init` installs five."
        found.lines.append(f"Roles: none loaded.{hint}")
    elif host.is_older and host.runtime.name == "V2":
        message = "This Codex does not offer roles on V2, so children run without them and their models."
        found.gap("roles-not-offered", message, "Upgrade Codex, or start it with `codex-v1`.")


def awaiting_trust(host: Host, found: Findings) -> None:
    """Read from the files alone: Codex is not shown the settings of a project that the user does not trust."""
    if host.settings.trusted:
        return
    layer = project_layer(host.root)
    sound = [role for role in roles_in(layer) if not _is_dropped(role, [], found)]
    told = [f"role {role.name}{_pinned(role)}" for role in sound]
    told += [f"{key} = {value}" for key in runtime.LIMITS if isinstance(value := lookup(layer.table, key), int)]
    if told:
        found.lines.append(f"Once the project is trusted: {', '.join(told)}")


def templates(host: Host, found: Findings) -> None:
    for name in ROLE_FOLDERS:
        if own := own_roles(host.root, name):
            plan = Plan(host.root)
            setup.install(plan, name, None, {}, host.settings)
            outdated = any(file.path in plan.changes for file in own)
            state = f"not current; `coding-agents init --host {name}` refreshes them" if outdated else "current"
            found.lines.append(f"Templates in {ROLE_FOLDERS[name]}: {state}")


def _is_dropped(role: CodexRole, complaints: list[str], found: Findings) -> bool:
    if role.file and not os.path.lexists(role.file):
        fix = "Correct config_file, which starts from the folder of the config, or remove the role."
        found.gap("role-dropped", "its file does not exist", fix, f"{role.name} ({role.file})")
        return True
    if fault := next(iter(complaints), role.fault):
        found.gap("role-dropped", fault, MEND, role.name)
    return bool(fault)


def _pinned(role: CodexRole) -> str:
    pins = [str(role.table[key]) for key in ("model", runtime.EFFORT) if key in role.table]
    return f" ({' '.join(pins)})" if pins else ""


def _describe(host: Host, role: CodexRole, found: Findings) -> None:
    settings = host.settings
    own_model, own_effort = role.table.get("model"), role.table.get(runtime.EFFORT)
    default = settings.value(runtime.SUBAGENT_MODEL)
    model = own_model or default or runtime.session_model(settings, host.catalog)
    # A default model for subagents brings its own default effort, in place of the parent's.
    effort = (
        own_effort or settings.value(runtime.SUBAGENT_EFFORT) or (None if default else settings.value(runtime.EFFORT))
    )
    shown_model = f"{model or 'the default model'}{'' if own_model else ' (inherited)'}"
    found.lines.append(f"Role {role.name}: {shown_model}, effort {effort or 'default'}")
    if (own_model or own_effort) and (objection := host.model_objection(model, effort)):
        found.gap("model-unknown", f"Role {role.name}: {objection}", f"Choose one of those in {role.file}.")
    if role.table.get("sandbox_mode") == "read-only":
        message = "sandbox_mode is ignored, so the role can write whatever its parent can"
        found.gap("setting-ignored", message, "Remove it, and do not rely on it.", str(role.file))
