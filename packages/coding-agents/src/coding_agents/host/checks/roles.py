"""The roles that a session gets, with their models, and those that Codex drops."""

from coding_agents.host import runtime
from coding_agents.host.checks.facts import Findings, Host
from coding_agents.host.quick import ROLE_FOLDERS, own_roles
from coding_agents.host.role_files import CodexRole, roles_in
from coding_agents.host.setup import roles as setup
from coding_agents.host.setup.plan import Plan

DROPPED = "Ignoring malformed agent role definition: "
MEND = "Correct the role, or remove it. A role file needs name, description and developer_instructions."


def roles(host: Host, found: Findings) -> None:
    complaints = [text.removeprefix(DROPPED) for text in host.settings.warnings if text.startswith(DROPPED)]
    loaded: dict[str, CodexRole] = {}
    for role in (role for layer in host.settings.layers for role in roles_in(layer)):
        about_it = [text for text in complaints if str(role.file) in text and "duplicate" not in text]
        complaints = [text for text in complaints if text not in about_it]
        if role.file and not role.file.exists():
            fix = "Correct config_file, which starts from the folder of the config, or remove the role."
            found.gap("role-dropped", "its file does not exist", fix, f"{role.name} ({role.file})")
        elif about_it or role.fault:
            found.gap("role-dropped", about_it[0] if about_it else str(role.fault), MEND, role.name)
        else:
            loaded.setdefault(role.name, role)
    for complaint in complaints:
        found.gap("role-dropped", complaint, "Correct or remove one of the roles that Codex names.")
    for role in loaded.values():
        _describe(host, role, found)
    if not loaded:
        found.lines.append("Roles: none loaded. Tasks need none; `coding-agents init` installs five.")
    elif host.is_older and host.runtime.name == "V2":
        message = "This Codex does not offer roles on V2, so children run without them and their models."
        found.gap("roles-not-offered", message, "Upgrade Codex, or start it with `codex-v1`.")


def templates(host: Host, found: Findings) -> None:
    for name in ROLE_FOLDERS:
        if own := own_roles(host.root, name):
            plan = Plan(host.root)
            setup.install(plan, name, None, {}, host.settings)
            outdated = any(file.path in plan.changes for file in own)
            state = f"not current; `coding-agents init --host {name}` refreshes them" if outdated else "current"
            found.lines.append(f"Templates in {ROLE_FOLDERS[name]}: {state}")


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
