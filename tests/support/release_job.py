"""A release of code, notes and a git-ignored demo, with a pause and a resume, counted in bytes typed and read.

Counted: both skills, the plan, every command, its reply, and each spawn call, typed once and read by the child.
Not counted: the brief, the code and the outputs themselves. Replies are plain text, as a model gets them.
"""

import json
import re
from dataclasses import dataclass

from support.prices import CHECK, SOLUTION, START, Prices
from support.wheels import CHECKOUT

PLAN = f"""\
goal = "Release 1.2"
constraints = ["Standard library only"]
checks = ["grep -q 1.2 docs/notes.md"]

[branch.code]
owner = "coding-agents"
brief = "brief.md"
scope = ["prices", "tests"]
checks = ["{CHECK}"]

[branch.notes]
owner = "docs-writer"
why = "Owns the house style"
goal = "Release notes for users"
needs = ["code"]
outputs = ["docs/notes.md"]
approver = "maintainer"

[branch.demo]
owner = "screen-recorder"
goal = "A short recording of prices being split"
needs = ["code"]
outputs = ["build/demo.gif"]
"""
FILES = START | {".gitignore": "build/\n"}
WORK = {"code": SOLUTION, "notes": {"docs/notes.md": "# 1.2\n"}, "demo": {"build/demo.gif": "GIF89a\n"}}


@dataclass
class Cost:
    typed: int = 0
    read: int = 0
    commands: int = 0
    to_resume: int = 0

    @property
    def total(self):
        return self.typed + self.read


def spawn_calls(reply):
    """Each printed call's arguments, with the command that its message names."""
    calls = map(json.loads, re.findall(r"spawn_agent(\{.*?\})", reply))
    return [(call, call["message"].split("`")[1]) for call in calls]


class ReleaseJob:
    def __init__(self, folder):
        self.project, self.cost, self.transcript = Prices(folder, FILES), Cost(), []

    def run(self):
        project, cost = self.project, self.cost
        for plugin in "agentic-runner", "coding-agents":
            cost.read += (CHECKOUT / "packages" / plugin / "skills" / plugin / "SKILL.md").stat().st_size
        project.thread("lead")
        self.call("agentic-runner status")
        project.write({"release.toml": PLAN})
        cost.typed += len(PLAN)
        self.spawn(self.call("agentic-runner plan release.toml"), "lead", self.own_code)
        self.call("agentic-runner pause --why 'End of day'")

        project.thread("next-day")
        before = cost.total
        resumed = self.call("agentic-runner resume", "next-day")
        cost.to_resume = cost.total - before
        self.spawn(resumed, "next-day", self.own_output)
        for line in "status", "check", "approve notes --as maintainer", "converge":
            self.call(f"agentic-runner {line}", "next-day")
        return cost

    def own_code(self, take, who):
        intake = self.call(take, who).rpartition("Next: ")[2].strip()
        self.call(intake, who)
        self.project.write(WORK["code"])
        self.spawn(self.call("coding-agents check --task T1", who), who, self.review, depth=2)
        self.call("coding-agents status --task T1", who)
        self.call(self.call("coding-agents finalize --task T1", who).rpartition("Next: ")[2].strip(), who)

    def review(self, take, who):
        self.call(take, who)
        self.call("coding-agents review --pass all --task T1", who)

    def own_output(self, take, who):
        name = take.split()[-1]
        self.call(take, who)
        self.project.write(WORK[name])
        self.call(f"agentic-runner deliver {name}", who)

    def spawn(self, reply, parent, play, depth=1):
        calls = spawn_calls(reply)
        assert calls, reply
        for call, command in calls:
            self.cost.typed += len("spawn_agent" + json.dumps(call))
            self.cost.read += len(call["message"])
            self.project.thread(call["task_name"], parent, depth)
            play(command, call["task_name"])

    def call(self, line, who="lead"):
        program, _, words = line.partition(" ")
        reply = self.project.run(program, words, who, as_json=False).ok().text
        self.cost.typed += len(line.encode())
        self.cost.read += len(reply.encode())
        self.cost.commands += 1
        self.transcript.append(f"{who}$ {line}\n{reply}")
        return reply
