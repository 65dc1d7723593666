"""A throwaway CODEX_HOME. The app-server writes to its home, which a sandbox forbids and a diagnosis should not do.

It holds links to the user's files and no copies, so not even a killed process leaves a config behind.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from coding_agents.codex import toml_file
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal

FILE_KEYS = ("_file", "_json")  # How the names of settings that hold a path end.


@dataclass(frozen=True)
class PrivateHome:
    """`top` stands for the file system's root, so that a relative path which leaves the home still leads somewhere."""

    top: Path

    @property
    def path(self) -> Path:
        return self.mirror(codex_home())

    def mirror(self, real: Path) -> Path:
        return self.top / os.path.abspath(real).lstrip("/")

    def unmirror(self, text: str) -> str:
        return text.replace(str(self.top), "")

    def link(self, name: str) -> None:
        real = Path(os.path.abspath(codex_home() / name))
        if os.path.exists(real) and not os.path.lexists(self.mirror(real)):
            self.mirror(real).parent.mkdir(parents=True, exist_ok=True)
            self.mirror(real).symlink_to(real)

    def link_settings(self) -> None:
        """Link the user's config, roles, and the files that the config names."""
        relative, absolute = [], []
        for name in _named_files():
            if name.startswith(("/", "~")):
                absolute.append(Path(os.path.expanduser(name)))
            else:
                relative.append(name)
        self.link("config.toml")
        # A role that is declared by its real path would be found a second time behind the link.
        if not any(path.is_relative_to(codex_home() / "agents") for path in absolute):
            self.link("agents")
        for name in relative:
            self.link(name)


@contextmanager
def private_home() -> Iterator[PrivateHome]:
    with tempfile.TemporaryDirectory(prefix="coding-agents-", ignore_cleanup_errors=True) as top:
        home = PrivateHome(Path(top).resolve())
        home.path.mkdir(parents=True)
        yield home


def _named_files() -> list[str]:
    with suppress(Refusal, OSError):
        values = toml_file.leaves(toml_file.read(codex_home() / "config.toml"))
        return [value for keys, value in values if keys[-1].endswith(FILE_KEYS) and isinstance(value, str)]
    return []
