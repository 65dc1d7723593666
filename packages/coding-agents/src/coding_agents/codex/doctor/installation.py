"""Programs, the plugin's copy in Codex's cache, and its hooks."""

import json
import platform
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from coding_agents.codex import app_server
from coding_agents.codex.codex import INSTALL_CODEX, LAST_TESTED, OLDEST_TESTED, Codex
from coding_agents.codex.doctor.facts import Findings, Host
from coding_agents.codex.private_home import private_home
from coding_agents.codex.toml_file import lookup, read
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal

PLUGIN = "coding-agents"
SHIPPED = ("launch.py", "schema/src/**/*", f"{PLUGIN}/src/**/*", f"{PLUGIN}/skills/**/*", f"{PLUGIN}/hooks/**/*")


def programs(codex: Codex | None, found: Findings) -> None:
    git = subprocess.run(["git", "--version"], capture_output=True, text=True).stdout.strip()
    shown = f"Codex {codex.version}" if codex else "Codex not found"
    if codex and _number(codex.version) > _number(LAST_TESTED):
        shown += f" (last tested: {LAST_TESTED})"
    elif codex and (0, 0, 0) < _number(codex.version) < _number(OLDEST_TESTED):
        found.gap("codex-old", f"Codex {codex.version} is older than {OLDEST_TESTED}.", INSTALL_CODEX)
    found.lines.append(f"Python {platform.python_version()}, {git.replace(' version', '')}, {shown}")


def plugin(host: Host, found: Findings) -> None:
    package = Path(__file__).resolve().parents[2]
    packages = package.parents[2]
    if not (packages / "launch.py").exists():
        found.lines.append(f"Running from an installed package: {package}")
    elif packages.parts[-5:-3] == ("plugins", "cache"):
        found.lines.append(f"Running from Codex's plugin cache: {packages}")
    else:
        found.lines.append(f"Running from a source checkout: {packages.parent}")
    if host.codex is None or host.settings.fatal:
        return
    try:
        listed = json.loads(host.codex.output("plugin", "list", "--json"))["installed"]
        entries = [entry for entry in listed if entry["name"] == PLUGIN]
    except (Refusal, ValueError, KeyError, TypeError):
        found.lines.append("Plugin: unknown, since `codex plugin list` fails.")
        return
    if not entries:
        found.lines.append("Plugin: not installed in Codex, so there is no skill and no hook.")
    for entry in entries:
        _cache(entry, found)
        if entry["enabled"]:
            found.lines.append(f"Hooks: {_hook_trust(host, host.codex, entry['pluginId'])}")


def _cache(entry: dict[str, Any], found: Findings) -> None:
    cache = codex_home() / "plugins/cache" / entry["marketplaceName"] / PLUGIN / entry["version"]
    found.lines.append(f"Plugin: {entry['pluginId']} {entry['version']}" + ("" if entry["enabled"] else ", disabled"))
    source = lookup(entry, "source.path")
    if source and Path(source).is_dir() and _content(cache) != _content(Path(source)):
        fix = f"Run `codex plugin add {entry['pluginId']}` outside the sandbox, then start a new session."
        found.gap("cache-behind", f"Codex's cache of the plugin is behind its source, {source}.", fix)


def _content(packages: Path) -> dict[Path, bytes]:
    paths = (path for pattern in SHIPPED for path in packages.glob(pattern))
    return {
        path.relative_to(packages): path.read_bytes()
        for path in paths
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }


def _hook_trust(host: Host, codex: Codex, plugin_id: str) -> str:
    if host.settings.value("features.hooks") is False:
        return f"off, by {host.settings.find('features.hooks')}. Every rule holds without them."
    with suppress(OSError, app_server.Rejected, KeyError):
        hooks = _hooks(codex, plugin_id)
        off = [hook for hook in hooks if hook["trustStatus"] not in ("trusted", "managed") or not hook["enabled"]]
        if not off:
            return "trusted" if hooks else "none found"
        states = {hook["trustStatus"] for hook in off}
        why = "changed since you trusted them" if "modified" in states else "untrusted"
        why = why if states & {"modified", "untrusted"} else "disabled"
        return f"{len(off)} of {len(hooks)} are off ({why}). Every rule holds without them; /hooks turns them on."
    return "trust unknown, since Codex could not be asked."


def _hooks(codex: Codex, plugin_id: str) -> list[dict[str, Any]]:
    wanted = {"plugins": {plugin_id: {"enabled": True}}}
    state = {"hooks": {"state": lookup(read(codex_home() / "config.toml"), "hooks.state") or {}}}
    with private_home() as home:
        home.link("plugins")
        # Plugins are turned on only once the server is up, or it would start to download marketplaces.
        (home.path / "config.toml").write_text("features.plugins = false\n")
        with app_server.start(Codex(codex.program, home.path), home.path) as server:
            server.greet()
            (home.path / "config.toml").write_text(tomlkit.dumps(wanted | state), "utf-8")
            listed = server.call("hooks/list", cwds=[str(home.path)])["data"]
    return [hook for entry in listed for hook in entry["hooks"] if hook["pluginId"] == plugin_id]


def _number(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))
