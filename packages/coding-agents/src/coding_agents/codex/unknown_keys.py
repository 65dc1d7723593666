"""Every key that Codex does not know. `--strict-config` names only the first, so each is taken out in turn."""

import re
import tempfile
from copy import deepcopy

import tomlkit

from coding_agents.codex.codex import Codex
from coding_agents.codex.private_home import private_home
from coding_agents.codex.toml_file import Table

UNKNOWN = re.compile(r"unknown configuration field `(.+)`")
MOST = 30


def unknown_keys(codex: Codex, table: Table) -> list[str]:
    found: list[str] = []
    table = deepcopy(table)
    with private_home() as home:
        # The copy is a file with no name, so it is gone with this process, however that ends.
        (home.path / "config.toml").symlink_to("/dev/stdin")
        # A missing catalog stops Codex right after it has read the keys.
        flags = ["--strict-config", "-c", f"model_catalog_json={home.path}/absent"]
        while len(found) < MOST:
            with tempfile.TemporaryFile() as copy:
                copy.write(tomlkit.dumps(table).encode())
                copy.seek(0)
                complaint = Codex(codex.program, home.path).run("app-server", *flags, home=home.path, stdin=copy).stderr
            named = UNKNOWN.search(complaint)
            if not named:
                break
            found.append(named[1])
            if not _remove(table, named[1]):
                break
    return found


def accepts(codex: Codex, table: Table) -> bool:
    """Whether Codex starts on these settings alone."""
    with private_home() as home:
        (home.path / "config.toml").write_text(tomlkit.dumps(table), "utf-8")
        return Codex(codex.program, home.path).run("features", "list", home=home.path).returncode == 0


def _remove(table: Table, dotted: str) -> bool:
    """A key may itself hold dots, as a project's path does."""
    if dotted in table:
        del table[dotted]
        return True
    inner = [key for key, value in table.items() if dotted.startswith(f"{key}.") and isinstance(value, dict)]
    return any(_remove(table[key], dotted.removeprefix(f"{key}.")) for key in inner)
