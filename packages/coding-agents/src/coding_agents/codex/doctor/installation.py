"""The programs, and the plugin's copy in Codex's cache."""

import json
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

from coding_agents.codex.binary import INSTALL_CODEX, LAST_TESTED, OLDEST_TESTED, Codex
from coding_agents.codex.doctor import hooks
from coding_agents.codex.doctor.diagnosis import Diagnosis
from coding_agents.codex.doctor.host import CodexHost
from coding_agents.codex.toml_file import lookup
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal

PLUGIN = "coding-agents"
SHIPPED = ("launch.py", "schema/src/**/*", f"{PLUGIN}/src/**/*", f"{PLUGIN}/skills/**/*", f"{PLUGIN}/hooks/**/*")


def programs(codex: Codex | None, diagnosis: Diagnosis) -> None:
    git = subprocess.run(["git", "--version"], capture_output=True, text=True).stdout.strip()
    shown = _codex_version(codex, diagnosis) if codex else "Codex not found"
    diagnosis.lines.append(f"Python {platform.python_version()}, {git.replace(' version', '')}, {shown}")


def _codex_version(codex: Codex, diagnosis: Diagnosis) -> str:
    number = _number(codex.version)
    if number > _number(LAST_TESTED):
        return f"Codex {codex.version} (last tested: {LAST_TESTED})"
    if (0, 0, 0) < number < _number(OLDEST_TESTED):
        diagnosis.add_gap("codex-old", f"Codex {codex.version} is older than {OLDEST_TESTED}.", INSTALL_CODEX)
    return f"Codex {codex.version}"


def plugin(host: CodexHost, diagnosis: Diagnosis) -> None:
    diagnosis.lines.append(f"Running from {_own_origin()}")
    if host.codex is None or host.settings.fatal:
        return
    try:
        listed = json.loads(host.codex.output("plugin", "list", "--json"))["installed"]
        entries = [entry for entry in listed if entry["name"] == PLUGIN]
    except (Refusal, ValueError, KeyError, TypeError):
        diagnosis.lines.append("Plugin: unknown, since `codex plugin list` fails.")
        return
    if not entries:
        diagnosis.lines.append("Plugin: not installed in Codex, so there is no skill and no hook.")
    for entry in entries:
        _cache(entry, diagnosis)
        if entry["enabled"]:
            diagnosis.lines.append(f"Hooks: {hooks.describe_trust(host.codex, host.settings, entry['pluginId'])}")


def _own_origin() -> str:
    package = Path(__file__).resolve().parents[2]
    packages = package.parents[2]
    if not (packages / "launch.py").exists():
        return f"an installed package: {package}"
    if packages.parts[-5:-3] == ("plugins", "cache"):
        return f"Codex's plugin cache: {packages}"
    return f"a source checkout: {packages.parent}"


def _cache(entry: dict[str, Any], diagnosis: Diagnosis) -> None:
    cache = codex_home() / "plugins/cache" / entry["marketplaceName"] / PLUGIN / entry["version"]
    line = f"Plugin: {entry['pluginId']} {entry['version']}"
    diagnosis.lines.append(line if entry["enabled"] else f"{line}, disabled")
    source = lookup(entry, "source.path")
    if source and Path(source).is_dir() and _content(cache) != _content(Path(source)):
        fix = f"Run `codex plugin add {entry['pluginId']}` outside the sandbox, then start a new session."
        diagnosis.add_gap("cache-behind", f"Codex's cache of the plugin is behind its source, {source}.", fix)


def _content(packages: Path) -> dict[Path, bytes]:
    content = {}
    for pattern in SHIPPED:
        for path in packages.glob(pattern):
            if path.is_file() and path.suffix != ".pyc" and not path.name.startswith("."):
                content[path.relative_to(packages)] = path.read_bytes()
    return content


def _number(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))
