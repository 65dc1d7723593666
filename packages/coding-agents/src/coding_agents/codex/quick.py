"""What `init` installed, read from files alone. Dispatch calls this often, so it needs only the standard library."""

import hashlib
import os
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from control_plane_schema.console.codex_home import codex_home

ROLE_FOLDERS = {"codex": Path(".codex/agents"), "claude": Path(".claude/agents")}
ROLE_SUFFIXES = {"codex": ".toml", "claude": ".md"}

# Each file carries its own checksum, so a teammate's clone also knows whether it was edited.
SEAL = re.compile(r"^# Written by coding-agents init: (?P<role>[a-z-]+) (?P<checksum>[0-9a-f]{12})\n", re.MULTILINE)
CLAUDE_NAME = re.compile(r"""^name: *["']?([\w-]+)""", re.MULTILINE)


@dataclass(frozen=True)
class OwnFile:
    """A file that `init` wrote."""

    path: Path
    role: str
    text: str
    edited: bool


def installed_role(root: Path, role: str) -> tuple[str, str] | None:
    """The host and the agent's name for this role, if `init` installed one that the caller's host will load."""
    in_claude_code = "CLAUDECODE" in os.environ and "CODEX_THREAD_ID" not in os.environ
    for host in ["claude"] if in_claude_code else list(ROLE_FOLDERS):
        for file in own_roles(root, host):
            name = _agent_name(host, file.text) if file.role == role else None
            if name and (host == "claude" or is_trusted(root)):
                return host, name
    return None


def own_roles(root: Path, host: str) -> list[OwnFile]:
    """The role files that `init` wrote for this host, unedited ones first."""
    with suppress(OSError):
        files = map(own_file, sorted((root / ROLE_FOLDERS[host]).glob(f"*{ROLE_SUFFIXES[host]}")))
        return sorted(filter(None, files), key=lambda file: file.edited)
    return []


def own_file(path: Path) -> OwnFile | None:
    with suppress(OSError, ValueError):
        text = path.read_text("utf-8-sig") if path.is_file() else ""
        if found := SEAL.search(text):
            return OwnFile(path, found["role"], text, found["checksum"] != _checksum(SEAL.sub("", text, 1)))
    return None


def seal(role: str, text: str) -> str:
    """Add the line that marks a file as ours: a comment in TOML, and in Markdown's front matter."""
    line = f"# Written by coding-agents init: {role} {_checksum(text)}\n"
    return text.replace("---\n", f"---\n{line}", 1) if text.startswith("---\n") else line + text


def is_trusted(root: Path) -> bool:
    """Whether Codex loads the project's .codex folder. A linked worktree takes after its main one."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        projects = tomllib.loads((codex_home() / "config.toml").read_text("utf-8-sig"))["projects"]
        for folder in map(str, (root.resolve(), root, _main_worktree(root))):
            if folder in projects and "trust_level" in projects[folder]:
                return bool(projects[folder]["trust_level"] == "trusted")
    return False


def _main_worktree(root: Path) -> Path:
    if not (root / ".git").is_file():
        return root
    git_folder = (root / os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir:").strip()).resolve()
    return git_folder.parent.parent.parent if git_folder.parent.name == "worktrees" else root


def _agent_name(host: str, text: str) -> str | None:
    if host == "claude":
        return found[1] if (found := CLAUDE_NAME.search(text)) else None
    with suppress(ValueError):
        role = tomllib.loads(text)
        if all(isinstance(role.get(key), str) for key in ("name", "description", "developer_instructions")):
            return str(role["name"]).strip()
    return None


def _checksum(text: str) -> str:
    return hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]
