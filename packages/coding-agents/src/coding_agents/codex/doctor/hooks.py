"""Whether Codex will run the plugin's hooks."""

from typing import Any

import tomlkit

from coding_agents.codex import app_server, toml_file
from coding_agents.codex.binary import Codex
from coding_agents.codex.private_home import private_home
from coding_agents.codex.settings import Settings
from control_plane_schema.console.codex_home import codex_home

Hook = dict[str, Any]


def describe_trust(codex: Codex, settings: Settings, plugin_id: str) -> str:
    switch = settings.find("features.hooks")
    if switch and switch.value is False:
        return f"off, by {switch}. Every rule holds without them."
    try:
        hooks = _listed(codex, plugin_id)
        off = [hook for hook in hooks if not _will_run(hook)]
    except (OSError, app_server.CallFailed, KeyError):
        return "trust unknown, since Codex could not be asked."
    if not hooks:
        return "none found"
    if not off:
        return "trusted"
    return f"{len(off)} of {len(hooks)} are off ({_why_off(off)}). Every rule holds without them; /hooks turns them on."


def _will_run(hook: Hook) -> bool:
    return hook["trustStatus"] in ("trusted", "managed") and bool(hook["enabled"])


def _why_off(hooks: list[Hook]) -> str:
    statuses = {hook["trustStatus"] for hook in hooks}
    if "modified" in statuses:
        return "changed since you trusted them"
    if "untrusted" in statuses:
        return "untrusted"
    return "disabled"


def _listed(codex: Codex, plugin_id: str) -> list[Hook]:
    trust = toml_file.lookup(toml_file.read(codex_home() / "config.toml"), "hooks.state") or {}
    with_plugin = {"plugins": {plugin_id: {"enabled": True}}, "hooks": {"state": trust}}
    with private_home() as home:
        home.link("plugins")
        # Plugins are turned on only once the server is up, or it would start to download marketplaces.
        (home.path / "config.toml").write_text("features.plugins = false\n")
        with app_server.start(Codex(codex.program, home.path), home.path) as server:
            server.greet()
            (home.path / "config.toml").write_text(tomlkit.dumps(with_plugin), "utf-8")
            folders = server.call("hooks/list", cwds=[str(home.path)])["data"]
    hooks = []
    for folder in folders:
        hooks += [hook for hook in folder["hooks"] if hook["pluginId"] == plugin_id]
    return hooks
