"""Codex's complaints quote the config. This makes them one line each, with no secret in it."""

import re
from collections.abc import Iterator
from pathlib import Path

from coding_agents.codex import toml_file
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal

NOISE = re.compile(r"\s*(\d*\s*\||WARNING: proceeding|\x1b\[|\d{4}-\d\d-\d\dT)")
QUOTED_VALUE = re.compile(r'(string) "(?:[^"\\]|\\.)*"|(unknown variant|integer|floating point) `.*?`(?=,|$)')
SECRET_KEY = re.compile(r"token|secret|passw|key|auth|credential|header|param|env|args|url", re.IGNORECASE)
SHORTEST_SECRET = 8


def redact(message: str, project: Path) -> str:
    message, *_backtrace = re.split(r"\n\s*(?:Stack backtrace|Caused by):", message)
    lines = [line.strip() for line in message.splitlines() if not NOISE.match(line)]
    message = " ".join(filter(None, lines))
    message = QUOTED_VALUE.sub(r"\1\2", message)
    for secret in sorted(_secrets(project), key=len, reverse=True):
        if len(secret) >= SHORTEST_SECRET and not secret.startswith("/"):
            message = message.replace(secret, "***")
    return message.removeprefix("Error: ")


def _secrets(project: Path) -> Iterator[str]:
    for path in (codex_home() / "config.toml", project / ".codex/config.toml"):
        try:
            table = toml_file.read(path)
        except (Refusal, OSError):
            continue
        for keys, value in toml_file.leaves(table):
            if SECRET_KEY.search(".".join(keys)):
                values = value if isinstance(value, list) else [value]
                yield from map(str, values)
