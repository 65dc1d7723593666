"""Plays a page in a shell, and puts each real reply under its command.

An `sh` block is run, and must succeed. A `console` block holds one command after `$ `, and then what it prints.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

_BLOCK = re.compile(r"^```(sh|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_REPLY = re.compile(r"^(```console\n\$ [^\n]*\n)(.*?)^```$", re.MULTILINE | re.DOTALL)
_END_OF_REPLY = "--- end of reply ---"
_NEW_IN_EVERY_RUN = re.compile(r'(?<=_)[0-9a-f]{4}(?=")|(?<=/)[0-9a-f]{6}(?=\.diff)')
_ONLY_ON_A_BUSY_MACHINE = re.compile(r"^Still running.*\n", re.MULTILINE)


def played(page: str, checkout: Path) -> str:
    output = _ONLY_ON_A_BUSY_MACHINE.sub("", _run(_script(page), checkout))
    replies = _NEW_IN_EVERY_RUN.sub("…", output).split(f"{_END_OF_REPLY}\n")

    def with_next_reply(block: re.Match[str]) -> str:
        return f"{block[1]}{replies.pop(0)}```"

    return _REPLY.sub(with_next_reply, page)


def quoting(page: str, original: str) -> str:
    """The page, with each reply replaced by the first that the same command gives in the original."""
    replies: dict[str, str] = {}
    for block in _REPLY.finditer(original):
        replies.setdefault(block[1], block[0])
    return _REPLY.sub(lambda block: replies[block[1]], page)


def _script(page: str) -> str:
    lines = ["set -e"]
    for kind, text in _BLOCK.findall(page):
        if kind == "sh":
            lines.append(f"{{\n{text}}} >&2")
        else:
            command = text.splitlines()[0].removeprefix("$ ")
            lines.append(f"{command} 2>&1 || true; echo '{_END_OF_REPLY}'")
    return "\n".join(lines)


def _run(script: str, checkout: Path) -> str:
    with tempfile.TemporaryDirectory() as home:
        Path(home, ".gitconfig").write_text("[user]\nname = Reader\nemail = reader@example.invalid\n")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = {"HOME": home, "PATH": path, "PYTHONUTF8": "1"}
        done = subprocess.run(["bash", "-c", script], cwd=checkout, env=environment, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"An `sh` block of the page failed:\n{done.stderr.decode()}")
    return done.stdout.decode()
