"""Why a check failed, where the code is not to blame, and what to show of a failure."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from coding_agents.measure.output.counts import read_counts
from coding_agents.measure.output.tally import plain
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.run.process import log_end

_END = 200_000  # Characters; a cause stands near the end.

_MISSING_PROGRAM = re.compile(
    r"^\S*(?:python|pypy)[\w.]*: (?:No module named|can't open file|Error while finding module specification)"
    r"|^npm (?:ERR!|error) (?:Missing script|missing script|could not determine executable|enoent Could not read)"
    r"|^ ?ERR_PNPM_(?:NO_SCRIPT|RECURSIVE_EXEC_FIRST_FAIL)"
    r"|^error (?:Command \".*\" not found)|^Usage Error: Couldn't find a script|^error: Script not found"
    r"|^error: (?:no such (?:sub)?command|Failed to spawn|Justfile does not contain recipe)"
    r"|^g?make(?:\[\d+\])?: \*\*\* (?:No rule to make target [^,\n]*$|No targets specified|.*Error 127$)"
    r"|^Command not found: |^nox > Program \S+ not found"
    r"|^Could not find '[^\n]*'$|^ +requireStack: \[\]$",  # node, given a file that is not there.
    re.MULTILINE,
)
_SANDBOX_CAUSES = {
    "a read-only folder": re.compile(r"(?i)read-only file system|(?<!\.)\bEROFS\b|No usable temporary directory"),
    "no network": re.compile(
        r"(?i)temporary failure in name resolution|could(?: not|n't) resolve (?:host|proxy)|network is unreachable"
        r"|\bEAI_AGAIN\b|\bENETUNREACH\b|\bENOTFOUND\b|dns error|failed to lookup address"
        r"|nodename nor servname provided|UnknownHostException|\blookup \S+.{0,80}: no such host"
        r"|\b(?:listen|connect|connection|bind|socket|dial)\b.{0,120}(?:\bEPERM\b|operation not permitted)"
        r"|failed to connect to \S+ port \d+ after 0 ms|tcp open error"
        # Python names the refused call only in the frames above the error.
        r"|socket.{0,200}+\n(?:.{0,200}+\n){0,3}?(?:\S+ +)?PermissionError: \[Errno 1\]"
    ),
}
# Seatbelt denies a write in the words that elsewhere mean a lack of rights.
_DENIED_BY_SEATBELT = re.compile(r"(?i)operation not permitted|(?<!\.)\bEPERM\b|You don.t have permission to")
_RULER = re.compile(r"^[-=_!*~#^⎯─━ ]{3,}+|(?<=\S) [-=_!*~#⎯─━]{3,}$|.*⎯$")
# Lines that say nothing of a failure: passes, counts and times, and frames of the runner itself.
_NOISE = re.compile(
    r"(?:ok \d|ok  \t|[✓✔﹣↓▶] |(?:--- )?(?:PASS|SKIP)\b|=== (?:RUN|PAUSE|CONT)|\?   \t|test .* \.\.\. (?:ok|ignored)$)"
    r"|[#\u2139] (?:Subtest:|\w+ +[\d.]+$)|1\.\.\d+$|\.\.\.$|TAP version"
    r"|(?:duration_ms|type|failureType|code|stack|Snapshots|Time):|Start at |Duration  |Ran all test suites"
    r"|.*(?:node:internal|node:async_hooks|node_modules/|/rustc/)"
    r"|\d+: +(?:<|core::|std::|__rustc)|note: .*RUST_BACKTRACE|\| +\^$|.*short test summary info"
    r"|npm (?:ERR!|error|notice)(?:$| A complete log)|.*\[ *\d+%\]$"
)
_LINE_LIMIT = 240


def is_missing_program(exit_status: int, output: str) -> bool:
    """Whether the check could not start its program, as opposed to running it and failing."""
    if exit_status in (126, 127):
        return True
    end = "\n".join(_last_lines(output)[-15:])
    return exit_status != 0 and bool(_MISSING_PROGRAM.search(end)) and read_counts(end) is None


def in_sandbox(env: Mapping[str, str]) -> bool:
    """Whether this process runs in a sandbox that Codex marks: any on macOS, on Linux one with no network."""
    if not env.get("CODEX_SANDBOX_NETWORK_DISABLED"):
        return bool(env.get("CODEX_SANDBOX"))
    # An approved command keeps that variable, but can write to Codex's folder. In a temporary folder, any command can.
    home = codex_home()
    is_temporary = any(home.is_relative_to(folder) for folder in ("/tmp", env.get("TMPDIR") or "/tmp"))
    return is_temporary or not os.access(home, os.W_OK)


def sandbox_cause(output: str, is_seatbelt: bool = False) -> str | None:
    """What the sandbox denied, in a few words."""
    end = plain(output[-_END:])
    for cause, pattern in _SANDBOX_CAUSES.items():
        if pattern.search(end):
            return cause
    return "a denied operation" if is_seatbelt and _DENIED_BY_SEATBELT.search(end) else None


def failure_in_log(log: Path) -> str:
    return failure_tail(log_end(log, _END))


def failure_tail(output: str, limit: int = 600) -> str:
    """The last lines that tell of a failure, in at most `limit` bytes."""
    lines = [line.strip() for line in _last_lines(output)]
    telling = [line for line in lines if not _NOISE.match(line)] or lines
    kept: list[str] = []
    room = limit + 1
    for line in filter(None, (_RULER.sub("", line).strip() for line in reversed(telling))):
        encoded = line.encode(errors="replace")[: min(_LINE_LIMIT, limit)]
        room -= len(encoded) + 1
        if room < 0:
            break
        kept.append(encoded.decode(errors="ignore"))
    return "\n".join(reversed(kept))


def _last_lines(output: str) -> list[str]:
    return [line[:1000] for line in plain(output[-_END:]).splitlines() if line.strip()]
