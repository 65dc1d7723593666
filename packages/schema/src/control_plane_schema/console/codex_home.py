"""Where Codex keeps its files. Standard library only."""

import os
from pathlib import Path


def codex_home() -> Path:
    """Codex's shell may not pass CODEX_HOME on, but a plugin's place in the cache gives it away."""
    named = os.environ.get("CODEX_HOME")
    if named:
        return Path(named).resolve()
    for folder in Path(__file__).parents:
        if folder.match("plugins/cache") and (folder.parents[1] / "config.toml").is_file():
            return folder.parents[1]
    return Path(os.path.expanduser("~/.codex"))
