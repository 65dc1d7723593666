"""Trust, the runtime, the thread limit, and settings that do not do what they say."""

import os
import re

from coding_agents.codex import runtime, toml_file
from coding_agents.codex.codex import Codex
from coding_agents.codex.doctor.facts import Findings, Host
from coding_agents.codex.private_home import FILE_KEYS
from coding_agents.codex.quick import ROLE_FOLDERS
from coding_agents.codex.settings import PROJECT_CONFIG
from coding_agents.codex.unknown_keys import accepts, unknown_keys
from coding_agents.codex.v1_state import hold_was_cut_short
from control_plane_schema.console.codex_home import codex_home

# Warnings that another check reports, or that are not about settings.
TOLD_ELSEWHERE = re.compile(
    r"Ignoring malformed agent role|until the project is trusted|unrecognized config|bubblewrap"
)


def trust(host: Host, found: Findings) -> None:
    found.lines.append(f"Project: {'trusted' if host.settings.trusted else 'not trusted'}")
    unread = (host.root / PROJECT_CONFIG).is_file() or any((host.root / ROLE_FOLDERS["codex"]).rglob("*.toml"))
    if host.codex and unread and not host.settings.trusted and not host.settings.fatal:
        fix = f"Start `codex` here and trust the project; the answer is kept in {codex_home() / 'config.toml'}."
        found.gap("project-untrusted", "Codex ignores the settings and roles in this project's .codex folder.", fix)


def subagents(host: Host, found: Findings) -> None:
    settings, chosen = host.settings, host.runtime
    model, effort = runtime.session_model(settings, host.catalog), settings.value(runtime.EFFORT)
    where = settings.find("model") or "Codex's default"
    found.lines.append(f"Model: {model or 'unknown'} ({where}), effort {effort or 'default'}")
    if objection := host.model_objection(model, effort):
        found.gap("model-unknown", objection, "coding-agents init --model MODEL --effort EFFORT")
    default = settings.find(runtime.SUBAGENT_MODEL)
    if default and (objection := host.model_objection(default.value, settings.value(runtime.SUBAGENT_EFFORT))):
        found.gap("model-unknown", f"{default}: {objection}", "coding-agents init --subagent-model MODEL")

    found.lines.append(f"Subagents: {chosen.name} ({chosen.reason})")
    if chosen.name in runtime.DEFAULT_CHILDREN and not settings.fatal:
        _limits(host, found)
    elif chosen.name == "unknown" and (limits := list(filter(None, map(settings.find, runtime.LIMITS)))):
        told = "; ".join(f"{limit.value} ({limit})" for limit in limits)
        found.lines.append(f"Thread limit as set: {told}. Whether it holds depends on the runtime.")
    if hold_was_cut_short():
        message = "`codex-v1 hold` was cut short, and its changes may still be in config.toml."
        found.gap("hold-left", message, "codex-v1 hold --restore")


def _limits(host: Host, found: Findings) -> None:
    settings, name = host.settings, host.runtime.name
    limit = runtime.limit_setting(settings, host.runtime, not host.is_older)
    if limit and not (isinstance(limit.value, int) and limit.value > 0):
        found.gap("setting-fatal", f"{limit} is not a whole number above 0.", "Correct it, with no quotes.")
        return
    children = runtime.children_allowed(limit) if limit else runtime.DEFAULT_CHILDREN[name]
    where = f"{limit}{', which counts the root too' * (limit.key == runtime.V2_LIMIT)}" if limit else "Codex's default"
    found.lines.append(f"Thread limit: {children} at once besides the root ({where})")

    # These apply on the other runtime, so they are no fault.
    for setting in (settings.find(runtime.NEW_LIMIT, runtime.OLD_LIMIT), settings.find(runtime.V2_LIMIT)):
        if setting and setting != limit:
            found.lines.append(f"Ignored on {name}: {setting}. `coding-agents init --threads N` sets the real limit.")
    if name == "V2" and (depth := settings.find("agents.max_depth")):
        found.lines.append(f"Ignored on V2: {depth}. It holds under `codex-v1`.")
    for switch in (settings.find("agents.enabled"), settings.find("features.multi_agent")):
        if switch and switch.value is False:
            how = "Set agents.enabled = false, and leave features.multi_agent_v2 off."
            fix = "Remove it: this Codex cannot turn them off for this model." if host.is_older else how
            found.gap("setting-ignored", f"{switch} does not turn subagents off here.", fix)


def faults(host: Host, found: Findings) -> None:
    settings = host.settings
    if fatal := settings.fatal or runtime.late_failure(settings, not host.is_older):
        found.gap("setting-fatal", f"Codex cannot start: {fatal}", "Correct or remove that setting.")
    if host.codex and "AgentRoleToml" in str(settings.fatal):
        _name_agent_keys(host, host.codex, found)
    if "No such file" in str(settings.fatal):
        _name_missing_files(host, found)
    for layer in settings.layers:
        if all(toml_file.lookup(layer.table, key) for key in (runtime.OLD_LIMIT, runtime.NEW_LIMIT)):
            message = f"{layer.file} sets both {runtime.OLD_LIMIT} and {runtime.NEW_LIMIT}, two names of one setting."
            found.gap("setting-fatal", message, "Keep one of them.")
        if host.codex and not settings.unasked and layer.file and layer.file.is_file():
            for key in unknown_keys(host.codex, toml_file.read(layer.file)):
                message = f"unknown to this Codex, in {layer.file}"
                found.gap("setting-ignored", message, "Remove it, or correct its spelling.", key)
    for warning in settings.warnings:
        if TOLD_ELSEWHERE.search(warning):
            continue
        if "deprecated" in warning:
            found.gap("setting-deprecated", warning, "Remove the setting, or replace it as Codex says.")
        elif warning.startswith("Ignored"):
            found.gap("setting-ignored", warning, "Move or remove the setting, as Codex says.")
        else:
            found.lines.append(f"Codex warns: {warning}")


def _name_agent_keys(host: Host, codex: Codex, found: Findings) -> None:
    """Codex takes a key of [agents] that it does not know for a role, and its complaint does not name the key."""
    for layer in host.settings.layers:
        agents = layer.table.get("agents")
        for key, value in agents.items() if isinstance(agents, dict) else ():
            if not isinstance(value, dict) and not accepts(codex, {"agents": {key: value}}):
                message = f"Codex {codex.version} cannot start with agents.{key} in {layer.file}."
                found.gap("setting-fatal", message, "Remove it, correct its spelling, or upgrade Codex.")


def _name_missing_files(host: Host, found: Findings) -> None:
    """Codex says that a file is missing, but not always which."""
    for layer in host.settings.layers:
        for key, name in layer.table.items():
            named = layer.file and key.endswith(FILE_KEYS) and layer.file.parent / os.path.expanduser(str(name))
            if named and not named.exists():
                message = f"{key} in {layer.file} names {named}, which does not exist."
                found.gap("setting-fatal", message, "Correct or remove that setting.")
