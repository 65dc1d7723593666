"""What `init` installed, read from files alone. Every spawn message asks, so it imports little."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from coding_agents.codex.trust import is_trusted
from control_plane_schema.console.spawning import in_claude_code

ROLE_FOLDERS = {"codex": Path(".codex/agents"), "claude": Path(".claude/agents")}
ROLE_SUFFIXES = {"codex": ".toml", "claude": ".md"}
REQUIRED_KEYS = ("name", "description", "developer_instructions")  # Of a Codex role's own file.

# Each file carries its own checksum, so a teammate's clone also knows whether it was edited.
SEAL = re.compile(r"^# Written by coding-agents init: (?P<role>[a-z-]+) (?P<checksum>[0-9a-f]{12})\n", re.MULTILINE)
CLAUDE_NAME = re.compile(r"""^name: *["']?([\w-]+)""", re.MULTILINE)


@dataclass(frozen=True)
class SealedFile:
    """A file that `init` wrote, as its seal shows."""

    path: Path
    role: str
    text: str
    edited: bool


def installed_role(root: Path, role: str) -> tuple[str, str] | None:
    """The host and the agent's name for this role, if `init` installed one that the caller's host will load."""
    hosts = ["claude"] if in_claude_code() else list(ROLE_FOLDERS)
    for host in hosts:
        for file in sealed_roles(root, host):
            if file.role != role:
                continue
            name = claude_name(file.text) if host == "claude" else _codex_name(file.text)
            if name and (host == "claude" or is_trusted(root)):
                return host, name
    return None


def sealed_roles(root: Path, host: str) -> list[SealedFile]:
    """The role files that `init` wrote for this host, unedited ones first."""
    try:
        paths = sorted((root / ROLE_FOLDERS[host]).glob(f"*{ROLE_SUFFIXES[host]}"))
    except OSError:
        return []
    files = filter(None, map(sealed_file, paths))
    return sorted(files, key=attrgetter("edited"))


def sealed_file(path: Path) -> SealedFile | None:
    try:
        text = path.read_text("utf-8-sig") if path.is_file() else ""
    except (OSError, ValueError):
        return None
    found = SEAL.search(text)
    if found is None:
        return None
    unsealed = SEAL.sub("", text, count=1)
    return SealedFile(path, found["role"], text, edited=found["checksum"] != _checksum(unsealed))


def seal(role: str, text: str) -> str:
    """Add the line that marks a file as ours: a comment in TOML, and in Markdown's front matter."""
    line = f"# Written by coding-agents init: {role} {_checksum(text)}\n"
    if text.startswith("---\n"):
        return text.replace("---\n", f"---\n{line}", 1)
    return line + text


def claude_name(text: str) -> str | None:
    """The name that a Claude Code agent's file gives it."""
    found = CLAUDE_NAME.search(text)
    return found[1] if found else None


def _codex_name(text: str) -> str | None:
    """None if Codex would drop the role."""
    import tomllib

    with suppress(ValueError):
        role = tomllib.loads(text)
        if all(isinstance(role.get(key), str) for key in REQUIRED_KEYS):
            return str(role["name"]).strip()
    return None


def _checksum(text: str) -> str:
    return hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]
