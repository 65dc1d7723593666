"""Codex's settings for a project: as Codex merges them or, where it cannot be asked, as the files say."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from coding_agents.codex import app_server, toml_file
from coding_agents.codex.binary import Codex
from coding_agents.codex.private_home import PrivateHome, private_home
from coding_agents.codex.redaction import redact
from coding_agents.codex.toml_file import TomlTable, lookup
from coding_agents.codex.trust import is_trusted
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal

PROJECT_CONFIG = Path(".codex/config.toml")


@dataclass(frozen=True)
class Layer:
    file: Path | None  # None for what an administrator serves.
    table: TomlTable


@dataclass(frozen=True)
class CodexSetting:
    key: str
    value: Any
    file: Path | None

    def __str__(self) -> str:
        return f"{self.key} in {self.file or 'managed settings'}"


@dataclass(frozen=True)
class Settings:
    layers: list[Layer]  # The winner first.
    trusted: bool
    merged: TomlTable | None = None  # None unless Codex gave it.
    warnings: list[str] = field(default_factory=list)
    fatal: str | None = None
    unasked: str | None = None  # Why Codex could not be asked.

    def find(self, *spellings: str) -> CodexSetting | None:
        """The value in force, and where it is set."""
        for layer in self.layers:
            for key in spellings:
                value = lookup(layer.table, key)
                if value is None or isinstance(value, dict):
                    continue
                if self.merged is None or any(lookup(self.merged, other) == value for other in spellings):
                    return CodexSetting(key, value, layer.file)
        return None

    def value(self, *spellings: str) -> Any:
        found = self.find(*spellings)
        return found.value if found else None


def project_layer(root: Path) -> Layer:
    """As Codex will read it once the project is trusted."""
    return Layer(root / PROJECT_CONFIG, toml_file.read(root / PROJECT_CONFIG))


def load(root: Path, codex: Codex | None) -> Settings:
    if codex is None:
        return _from_files(root, "no working `codex` is on PATH")
    try:
        with private_home() as home:
            return ask(codex, home)
    except OSError:
        return _from_files(root, "it needs a temporary folder, and none is writable here")


def ask(codex: Codex, home: PrivateHome, *flags: str) -> Settings:
    """The settings in `codex.folder`, as Codex's app-server gives them."""

    def cleaned(text: str) -> str:
        return redact(home.unmirror(text), codex.folder)

    home.link_settings()
    # With plugins on, the server would start to download marketplaces.
    with app_server.start(codex, home.path, "--disable", "plugins", *flags) as server:
        try:
            server.greet()
            answer = server.call("config/read", cwd=str(codex.folder), includeLayers=True)
        except app_server.CallFailed as error:
            answer = {"error": str(error)}
    invalid = [each["details"] for each in server.warnings if each["summary"].startswith("Invalid configuration")]
    if invalid or "error" in answer:
        fatal = _fatal(invalid, answer.get("error", ""))
        return replace(_from_files(codex.folder, None), fatal=cleaned(fatal))

    answer = json.loads(home.unmirror(json.dumps(answer, ensure_ascii=False)))
    warnings = [cleaned(each["summary"]) for each in server.warnings]
    trusted = _says_trusted(answer["layers"], codex.folder)
    return Settings(_layers_in_force(answer["layers"]), trusted, answer["config"], warnings)


def _layers_in_force(answered: list[dict[str, Any]]) -> list[Layer]:
    layers = []
    for layer in answered:
        origin = layer["name"]
        if not layer.get("disabledReason") and origin["type"] not in ("sessionFlags", "packagedDefaults"):
            layers.append(Layer(_file_of(origin), layer["config"]))
    return layers


def _file_of(origin: dict[str, Any]) -> Path | None:
    if origin.get("file"):
        return Path(origin["file"])
    if "dotCodexFolder" in origin:
        return Path(origin["dotCodexFolder"], "config.toml")
    return None


def _says_trusted(answered: list[dict[str, Any]], root: Path) -> bool:
    """Codex tells only of a project that has a .codex folder."""
    for layer in reversed(answered):
        if layer["name"]["type"] == "project":
            return not layer.get("disabledReason")
    return is_trusted(root)


def _fatal(invalid: list[str], error: str) -> str:
    """The warning has the file and the line, and the error may end with the key."""
    if not invalid:
        return error
    _, _, last_line = error.strip().rpartition("\n")
    if last_line.startswith("in `"):
        return f"{invalid[0]} {last_line}"
    return invalid[0]


def _from_files(root: Path, unasked: str | None) -> Settings:
    trusted = is_trusted(root)
    files = [codex_home() / "config.toml", Path("/etc/codex/config.toml")]
    if trusted:
        files.insert(0, root / PROJECT_CONFIG)
    layers, fatal = [], None
    for file in dict.fromkeys(files):
        try:
            layers.append(Layer(file, toml_file.read(file)))
        except (Refusal, OSError) as error:
            fatal = str(error)
    return Settings(layers, trusted, fatal=fatal, unasked=unasked)
