"""Trust, and settings that do not do what they say."""

import os
import re

from coding_agents.codex import runtime, toml_file
from coding_agents.codex.binary import Codex
from coding_agents.codex.doctor.diagnosis import Diagnosis
from coding_agents.codex.doctor.host import CodexHost
from coding_agents.codex.doctor.key_probes import accepts, first_unknown_key
from coding_agents.codex.installed_roles import ROLE_FOLDERS
from coding_agents.codex.private_home import FILE_KEYS
from coding_agents.codex.settings import PROJECT_CONFIG, Layer
from coding_agents.codex.v1.traces import hold_was_cut_short
from control_plane_schema.console.codex_home import codex_home

# Warnings that another section reports, or that are not about settings.
TOLD_ELSEWHERE = re.compile(r"Ignoring malformed agent role|until the project is trusted|bubblewrap")


def trust(host: CodexHost, diagnosis: Diagnosis) -> None:
    if host.settings.trusted:
        diagnosis.lines.append("Project: trusted")
        return
    diagnosis.lines.append("Project: not trusted")
    has_config = (host.root / PROJECT_CONFIG).is_file()
    has_roles = any((host.root / ROLE_FOLDERS["codex"]).rglob("*.toml"))
    if host.codex and not host.settings.fatal and (has_config or has_roles):
        message = "Codex ignores the settings and roles in this project's .codex folder."
        fix = f"Start `codex` here and trust the project; the answer is kept in {codex_home() / 'config.toml'}."
        diagnosis.add_gap("project-untrusted", message, fix)


def hold_left(_host: CodexHost, diagnosis: Diagnosis) -> None:
    if hold_was_cut_short():
        message = "`codex-v1 hold` was cut short, and its changes may still be in config.toml."
        diagnosis.add_gap("hold-left", message, "codex-v1 hold --restore")


def faults(host: CodexHost, diagnosis: Diagnosis) -> None:
    _failure_to_start(host, diagnosis)
    for layer in host.settings.layers:
        _both_limits(layer, diagnosis)
        if host.codex and not host.settings.unasked:
            _unknown_key(host.codex, layer, diagnosis)
    for warning in host.settings.warnings:
        if not TOLD_ELSEWHERE.search(warning):
            _pass_on(warning, diagnosis)


def _failure_to_start(host: CodexHost, diagnosis: Diagnosis) -> None:
    fatal = host.settings.fatal or runtime.late_failure(host.settings, has_agent_settings=not host.is_older)
    if not fatal:
        return
    diagnosis.add_gap("setting-fatal", f"Codex cannot start: {fatal}", "Correct or remove that setting.")
    for layer in host.settings.layers:
        if host.codex and "AgentRoleToml" in fatal:
            _name_agent_keys(host.codex, layer, diagnosis)
        if "No such file" in fatal:
            _name_missing_files(layer, diagnosis)


def _name_agent_keys(codex: Codex, layer: Layer, diagnosis: Diagnosis) -> None:
    """Codex takes a key of [agents] that it does not know for a role, and its complaint does not name the key."""
    for key, value in toml_file.subtable(layer.table, "agents").items():
        if not isinstance(value, dict) and not accepts(codex, {"agents": {key: value}}):
            message = f"Codex {codex.version} cannot start with agents.{key} in {layer.file}."
            diagnosis.add_gap("setting-fatal", message, "Remove it, correct its spelling, or upgrade Codex.")


def _name_missing_files(layer: Layer, diagnosis: Diagnosis) -> None:
    """Codex says that a file is missing, but not always which."""
    if layer.file is None:
        return
    for key, name in layer.table.items():
        if not key.endswith(FILE_KEYS):
            continue
        named = layer.file.parent / os.path.expanduser(str(name))
        if not named.exists():
            message = f"{key} in {layer.file} names {named}, which does not exist."
            diagnosis.add_gap("setting-fatal", message, "Correct or remove that setting.")


def _both_limits(layer: Layer, diagnosis: Diagnosis) -> None:
    if runtime.has_both_limits(layer.table):
        message = f"{layer.file} sets both {runtime.OLD_LIMIT} and {runtime.NEW_LIMIT}, two names of one setting."
        diagnosis.add_gap("setting-fatal", message, "Keep one of them.")


def _unknown_key(codex: Codex, layer: Layer, diagnosis: Diagnosis) -> None:
    if layer.file is None or not layer.file.is_file():
        return
    key = first_unknown_key(codex, layer.file)
    if key:
        fix = "Remove it, or correct its spelling. Then run `doctor` again: it finds one such key a file."
        diagnosis.add_gap("setting-ignored", f"unknown to this Codex, in {layer.file}", fix, key)


def _pass_on(warning: str, diagnosis: Diagnosis) -> None:
    # Newer versions list unknown keys, with a hint about "deprecated settings"; `_unknown_key` gives their gap.
    if "deprecated" in warning and "unrecognized config" not in warning:
        diagnosis.add_gap("setting-deprecated", warning, "Remove the setting, or replace it as Codex says.")
    elif warning.startswith("Ignored"):
        diagnosis.add_gap("setting-ignored", warning, "Move or remove the setting, as Codex says.")
    else:
        diagnosis.lines.append(f"Codex warns: {warning}")
