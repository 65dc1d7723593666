"""The roles that Codex finds: declared in a config, or lying in the `agents` folder beside it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from coding_agents.codex import toml_file
from coding_agents.codex.installed_roles import REQUIRED_KEYS
from coding_agents.codex.settings import Layer
from coding_agents.codex.toml_file import TomlTable
from control_plane_schema.documents.reply import Refusal


@dataclass(frozen=True)
class CodexRole:
    name: str
    file: Path | None
    table: TomlTable
    fault: str | None = None  # Why Codex drops it.


def roles_in(layer: Layer) -> list[CodexRole]:
    if layer.file is None:
        return []
    declared = list(_declared(layer.table, layer.file.parent))
    known = {role.file for role in declared}
    paths = sorted((layer.file.parent / "agents").rglob("*.toml"))
    return declared + [_read(path, path.stem, REQUIRED_KEYS) for path in paths if path not in known]


def _declared(config: TomlTable, folder: Path) -> Iterator[CodexRole]:
    for name, entry in toml_file.subtable(config, "agents").items():
        if not isinstance(entry, dict):
            continue
        file = entry.get("config_file")
        if isinstance(file, str):
            path = os.path.normpath(folder / os.path.expanduser(file))
            yield _read(Path(path), name, required=())
        else:
            yield CodexRole(name, None, {})


def _read(path: Path, name: str, required: tuple[str, ...]) -> CodexRole:
    try:
        table = toml_file.parse(path.read_bytes(), path)
    except Refusal as error:
        return CodexRole(name, path, {}, str(error))
    except OSError as error:
        return CodexRole(name, path, {}, f"{path}: {error.strerror}.")
    missing = [key for key in required if not str(table.get(key, "")).strip()]
    fault = f"{path} has no {', '.join(missing)}." if missing else None
    return CodexRole(str(table.get("name") or name).strip(), path, table, fault)
