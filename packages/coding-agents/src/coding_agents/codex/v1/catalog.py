"""A copy of Codex's catalog in which the V2 models are on V1."""

import json
from copy import deepcopy
from pathlib import Path

from coding_agents.codex import catalog, user_files
from coding_agents.codex.binary import Codex
from coding_agents.codex.v1.traces import CATALOG_KEY

KNOWN_RUNTIMES = (None, "v1", "v2", "disabled")


def write_v1_catalog(codex: Codex, path: Path, overrides: list[str]) -> None:
    """Write the catalog, and have Codex confirm that it reads back with nothing else changed."""
    original = catalog.load(codex, *overrides)
    runtimes = [model.runtime for model in original.models.values()]
    for runtime in runtimes:
        if runtime not in KNOWN_RUNTIMES:
            raise catalog.unknown_shape(codex, f"{catalog.RUNTIME} is {json.dumps(runtime)}")
    if not any(runtimes):
        raise catalog.unknown_shape(codex, f"no model has a {catalog.RUNTIME}")

    document = deepcopy(original.document)
    for entry in document["models"]:
        if entry.get(catalog.RUNTIME) == "v2":
            entry[catalog.RUNTIME] = "v1"
    user_files.write(path, json.dumps(document).encode())
    if catalog.load(codex, *overrides, "-c", setting_for(path)).document != document:
        raise catalog.unknown_shape(codex, "Codex reads the V1 copy back differently")


def setting_for(path: Path) -> str:
    return f"{CATALOG_KEY}={json.dumps(str(path), ensure_ascii=False)}"
