"""The text of role files, from the same rules as the packets."""

import json
import re
from pathlib import Path

import tomlkit

from coding_agents.codex.installed_roles import seal
from coding_agents.codex.pins import Pin
from coding_agents.codex.runtime import EFFORT
from coding_agents.task.roles import COMMON_RULES, EVIDENCE_RULES, ROLES

READING_TOOLS = "Read, Grep, Glob, Bash"  # The shell is how a worker takes its assignment.

PLUGIN_PATH = re.compile(r"`(?:\.\./)+bin/([^`]+)`(?: \([^)]*\))?")  # The copy has no plugin around it.

TAKE = "Run the `coding-agents take` command in your message, and follow what it prints."
PROCEDURES = {
    "spec-freezer": "Start from `coding-agents brief`; test it with `coding-agents intake BRIEF --dry-run`.",
    "implementer": f"{TAKE} Asked only for evidence? Run `coding-agents take evidence`. {EVIDENCE_RULES}",
}

CLAUDE_IDENTITY = """\
Claude Code does not tell `coding-agents` who is calling. Add the same `--as NAME` to each of your commands: \
the name in your message, or else `{name}-` and your assignment's name."""

CLAUDE_WORKFLOW = """\

## In Claude Code

- The command is `coding-agents`, on PATH. Add `--as lead` to each of your own calls.
- Start a worker with the Agent tool: the role that the reply names is its `subagent_type`, and the reply's one line \
is its whole prompt. Never review in a subagent that wrote.
"""


def codex_role(role: str, name: str, pin: Pin) -> str:
    fields = {"name": name, "description": ROLES[role].description, "model": pin.model, EFFORT: pin.effort}
    instructions = tomlkit.string(f"{_instructions(role)}\n", multiline=True)
    set_fields = {key: value for key, value in fields.items() if value}
    return seal(role, tomlkit.dumps({**set_fields, "developer_instructions": instructions}))


def claude_role(role: str, name: str) -> str:
    head = [f"name: {name}", f"description: {json.dumps(ROLES[role].description)}"]
    if not ROLES[role].writes:
        head.append(f"tools: {READING_TOOLS}")
    body = [_instructions(role), "", CLAUDE_IDENTITY.format(name=name)]
    return seal(role, "\n".join(["---", *head, "---", "", *body, ""]))


def claude_skill() -> str:
    package = Path(__file__).parents[2]
    in_wheel = package / "SKILL.md"
    source = in_wheel if in_wheel.exists() else package.parents[1] / "skills/coding-agents/SKILL.md"
    return seal("skill", PLUGIN_PATH.sub(r"`\1`", source.read_text("utf-8")) + CLAUDE_WORKFLOW)


def _instructions(role: str) -> str:
    return "\n\n".join([ROLES[role].rules, PROCEDURES.get(role, TAKE), COMMON_RULES])
