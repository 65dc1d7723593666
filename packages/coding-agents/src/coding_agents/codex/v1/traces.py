"""Where `codex-v1` keeps its files, and whether a hold has left any behind."""

import os
from contextlib import suppress
from pathlib import Path

from coding_agents.codex import toml_file
from control_plane_schema import posix
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal

CATALOG_KEY = "model_catalog_json"


def v1_folder() -> Path:
    return codex_home() / "codex-v1"


def hold_folder() -> Path:
    return v1_folder() / "hold"


def hold_catalog() -> Path:
    return hold_folder() / "catalog.json"


def config_names_hold_catalog() -> bool:
    """It can outlast the hold's files: an editor that had the file open saves it later."""
    with suppress(Refusal, OSError):
        return toml_file.read(codex_home() / "config.toml").get(CATALOG_KEY) == str(hold_catalog())
    return False


def hold_was_cut_short() -> bool:
    """Whether a hold has left traces though no hold has the lock."""
    if not os.path.isdir(hold_folder()):
        return config_names_hold_catalog()
    descriptor = os.open(v1_folder(), os.O_RDONLY)
    try:
        posix.lock(descriptor, shared=True, wait=False)
    except BlockingIOError:
        return False
    finally:
        os.close(descriptor)
    return True
