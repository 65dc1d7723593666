"""Why a check failed, where the code is not to blame, and what to show of a failure."""

import re
from collections.abc import Mapping

from coding_agents.output.tally import plain

_END = 200_000  # Characters; a cause stands near the end.

_MISSING_PROGRAM = re.compile(
    r"^\S*(?:python|pypy)[\w.]*: (?:No module named|can't open file|Error while finding module specification)"
    r"|^npm (?:ERR!|error) (?:Missing script|missing script|could not determine executable|enoent Could not read)"
    r"|^ ?ERR_PNPM_(?:NO_SCRIPT|RECURSIVE_EXEC_FIRST_FAIL)"
    r"|^error (?:Command \".*\" not found)|^Usage Error: Couldn't find a script|^error: Script not found"
    r"|^error: (?:no such (?:sub)?command|Failed to spawn|Justfile does not contain recipe)"
    r"|^g?make(?:\[\d+\])?: \*\*\* (?:No rule to make target [^,\n]*$|No targets specified|.*Error 127$)"
    r"|^Command not found: |^nox > Program \S+ not found",
    re.MULTILINE,
)
_SANDBOX_CAUSES = {
    "a read-only folder": re.compile(r"(?i)read-only file system|\bEROFS\b|No usable temporary directory"),
    "no network": re.compile(
        r"(?i)temporary failure in name resolution|could(?: not|n't) resolve (?:host|proxy)|network is unreachable"
        r"|\bEAI_AGAIN\b|\bENETUNREACH\b|\bENOTFOUND\b|dns error|failed to lookup address"
        r"|(?:listen|connect|bind|socket)\b.{0,80}(?:\bEPERM\b|operation not permitted)"
    ),
}
_RULER = re.compile(r"^[-=_!*~#⎯─━ ]{3,}|(?<![-=_!*~#⎯─━ ])[-=_!*~#⎯─━ ]{4,}$")


def is_missing_program(exit_status: int, output: str) -> bool:
    """Whether the check could not start its program, as opposed to running it and failing."""
    if exit_status in (126, 127):
        return True
    return exit_status != 0 and bool(_MISSING_PROGRAM.search("\n".join(_last_lines(output)[-15:])))


def in_sandbox(env: Mapping[str, str]) -> bool:
    return bool(env.get("CODEX_SANDBOX") or env.get("CODEX_SANDBOX_NETWORK_DISABLED"))


def sandbox_cause(output: str) -> str | None:
    """What the sandbox denied, in a few words."""
    end = plain(output[-_END:])
    return next((cause for cause, pattern in _SANDBOX_CAUSES.items() if pattern.search(end)), None)


def failure_tail(output: str, limit: int = 600) -> str:
    """The end of a failure in at most `limit` bytes."""
    lines = [text for line in _last_lines(output) if (text := _RULER.sub("", line).strip())]
    return "\n".join(lines).encode(errors="replace")[-limit:].decode(errors="ignore")


def _last_lines(output: str) -> list[str]:
    return [line[:1000] for line in plain(output[-_END:]).splitlines() if line.strip()]
