"""Starts of Codex in a throwaway home, to learn which key of a config it objects to."""

import re
from pathlib import Path

import tomlkit

from coding_agents.codex.binary import Codex
from coding_agents.codex.private_home import private_home
from coding_agents.codex.toml_file import TomlTable

UNKNOWN = re.compile(r"unknown configuration field `(.+)`")


def first_unknown_key(codex: Codex, config: Path) -> str | None:
    """`--strict-config` stops at the first."""
    with private_home() as home:
        (home.path / "config.toml").symlink_to(config)
        # A missing catalog stops Codex right after it has read the keys.
        flags = ["--strict-config", "-c", f"model_catalog_json={home.path}/absent"]
        complaint = Codex(codex.program, home.path).run("app-server", *flags, home=home.path).stderr
    named = UNKNOWN.search(complaint)
    return named[1] if named else None


def accepts(codex: Codex, table: TomlTable) -> bool:
    """Whether Codex starts on these settings alone."""
    with private_home() as home:
        (home.path / "config.toml").write_text(tomlkit.dumps(table), "utf-8")
        return Codex(codex.program, home.path).run("features", "list", home=home.path).returncode == 0
