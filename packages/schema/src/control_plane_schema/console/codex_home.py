"""Where Codex keeps its files. Standard library only."""

import os
from pathlib import Path


def codex_home() -> Path:
    """Codex's shell may not pass CODEX_HOME on, but a plugin's place in the cache gives it away."""
    if named := os.environ.get("CODEX_HOME"):
        return Path(named).resolve()
    caches = (folder for folder in Path(__file__).parents if folder.parts[-2:] == ("plugins", "cache"))
    homes = (cache.parents[1] for cache in caches if (cache.parents[1] / "config.toml").is_file())
    return next(homes, Path(os.path.expanduser("~/.codex")))
