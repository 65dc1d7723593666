"""Showing Codex the result before it is written.

Codex reads only a trusted project, and trust is the user's to give. So a scratch project gets the trust, and with it
only our roles and the settings for models and subagents, none of which can run anything.
"""

import json
from pathlib import Path

import tomlkit

from coding_agents.codex import runtime, settings, toml_file, user_files
from coding_agents.codex.binary import Codex
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.installed_roles import ROLE_FOLDERS
from coding_agents.codex.private_home import private_home
from coding_agents.codex.settings import PROJECT_CONFIG
from coding_agents.codex.toml_file import TomlTable


def objection(codex: Codex, edits: FileEdits) -> str | None:
    """Why Codex would not start, or would drop a role, after these edits."""
    with private_home() as home:
        project = home.top / "trial"
        for path, data in _files_to_try(edits).items():
            user_files.write(project / edits.name(path), data)
        trust = f'projects={{{json.dumps(str(project), ensure_ascii=False)}={{trust_level="trusted"}}}}'
        answer = settings.ask(Codex(codex.program, project), home, "-c", trust)
    cause = answer.fatal or _dropped_role(answer.warnings) or runtime.late_failure(answer, codex.has_agent_settings)
    return cause.replace("/trial/.codex", ".codex") if cause else None


def _dropped_role(warnings: list[str]) -> str | None:
    for warning in warnings:
        if f"/trial/{ROLE_FOLDERS['codex']}" in warning:
            return warning
    return None


def _files_to_try(edits: FileEdits) -> dict[Path, bytes | None]:
    role_folder = edits.root / ROLE_FOLDERS["codex"]
    files = {path: data for path, data in edits.contents.items() if path.parent == role_folder}
    config = edits.root / PROJECT_CONFIG
    edited = edits.contents.get(config, user_files.read_if_present(config))
    table = toml_file.parse(edited or b"", config)
    files[config] = tomlkit.dumps(_subagent_settings(table)).encode()
    return files


def _subagent_settings(table: TomlTable) -> TomlTable:
    kept = {key: table[key] for key in ("model", runtime.EFFORT, "agents", "features") if key in table}
    if isinstance(kept.get("agents"), dict):
        kept["agents"] = {key: value for key, value in table["agents"].items() if not isinstance(value, dict)}
    if isinstance(kept.get("features"), dict):
        kept["features"] = {key: value for key, value in table["features"].items() if key.startswith("multi_agent")}
    return kept
