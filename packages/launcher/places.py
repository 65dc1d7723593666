"""Where the plugins, their environment and their stubs are."""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import source_hash
from pathlib import Path

PLUGIN_OF = {"coding-agents": "coding-agents", "codex-v1": "coding-agents", "agentic-runner": "agentic-runner"}
REQUIREMENTS = "launcher/requirements.txt"
WITH_VALUE = ("-C", "--as", "--task", "--job")  # Options that every command takes.

# This copy of packages/. Codex keeps one for each plugin, in CODEX_HOME/plugins/cache/MARKETPLACE/PLUGIN/VERSION.
PACKAGES = Path(__file__).resolve().parents[1]
IN_CACHE = PACKAGES.parts[-5:-3] == ("plugins", "cache")

# Commands do not always inherit CODEX_HOME, so an installed copy goes by its own path.
if IN_CACHE:
    CODEX_HOME = PACKAGES.parents[4]
    MARKETPLACE = PACKAGES.parents[1]
else:
    CODEX_HOME = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").resolve()
    MARKETPLACE = CODEX_HOME / "plugins/cache/agentic-control-plane"

# The sandbox cannot write here even when the workspace is the home folder, and an update leaves it alone.
RUNTIME = CODEX_HOME / "agentic-control-plane"
USER_BIN = Path.home() / ".local/bin"


def copies(plugin: str = "*") -> list[Path]:
    """The copies of packages/ that Codex has installed."""
    return [launcher.parent for launcher in MARKETPLACE.glob(f"{plugin}/*/launch.py")]


def own_path(program: str) -> Path:
    return PACKAGES / PLUGIN_OF[program] / "bin" / program


def environment(copy: Path = PACKAGES) -> Path:
    """Named after what is in it, so that both plugins, and updates with the same dependencies, share one."""
    key = source_hash((copy / REQUIREMENTS).read_bytes() + EXTENSION_SUFFIXES[0].encode()).hex()
    return RUNTIME / f"env-{sys.implementation.cache_tag}-{key}"


def ready_mark(folder: Path) -> Path:
    """Written last and deleted first. A running command holds a shared lock on it."""
    return folder / "ready"


def is_writable(path: Path) -> bool:
    """Whether this process could write or create it."""
    nearest_existing = next(filter(os.path.exists, (path, *path.parents)))
    return os.access(nearest_existing, os.W_OK)


def in_sandbox() -> bool:
    return not is_writable(RUNTIME)
