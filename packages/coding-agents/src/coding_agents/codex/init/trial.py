"""Showing Codex the result before it is written.

Codex reads only a trusted project, and trust is the user's to give. So a scratch project gets the trust, and with it
only our roles and the settings for models and subagents, none of which can run anything.
"""

import json

import tomlkit

from coding_agents.codex import files, runtime, settings, toml_file
from coding_agents.codex.codex import Codex
from coding_agents.codex.init.plan import Plan
from coding_agents.codex.private_home import private_home
from coding_agents.codex.quick import ROLE_FOLDERS
from coding_agents.codex.settings import PROJECT_CONFIG
from coding_agents.codex.toml_file import Table


def objection(codex: Codex, plan: Plan) -> str | None:
    config = plan.root / PROJECT_CONFIG
    table = toml_file.parse(plan.changes.get(config, files.read_if_present(config)) or b"", config)
    roles = {path: data for path, data in plan.changes.items() if path.parent == plan.root / ROLE_FOLDERS["codex"]}
    with private_home() as home:
        project = home.top / "trial"
        for path, data in {**roles, config: tomlkit.dumps(_subagent_settings(table)).encode()}.items():
            files.replace(project / plan.name(path), data)
        trust = f'projects={{{json.dumps(str(project), ensure_ascii=False)}={{trust_level="trusted"}}}}'
        answer = settings.ask(Codex(codex.program, project), home, "-c", trust)
    dropped = (text for text in answer.warnings if f"/trial/{ROLE_FOLDERS['codex']}" in text)
    found = answer.fatal or next(dropped, None) or runtime.late_failure(answer, codex.has_agent_settings)
    return found and found.replace("/trial/.codex", ".codex")


def _subagent_settings(table: Table) -> Table:
    kept = {key: table[key] for key in ("model", runtime.EFFORT, "agents", "features") if key in table}
    if isinstance(kept.get("agents"), dict):
        kept["agents"] = {key: value for key, value in table["agents"].items() if not isinstance(value, dict)}
    if isinstance(kept.get("features"), dict):
        kept["features"] = {key: value for key, value in table["features"].items() if key.startswith("multi_agent")}
    return kept
