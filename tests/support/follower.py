"""Scripts for a model that knows how to code the prices project, and nothing of Coding Agents.

Every command and spawn call comes from the skill, a reply or a spawn message, so a wrong instruction fails the test.
"""

import json
import os
import re
import shlex
from pathlib import PurePath

from support.model import patch, say, shell, v1, v2
from support.plugins import commit_all
from support.prices import DISPLAY, ODD_FIX, ODD_TEST, SOLUTION, START

BY_NAME = "$coding-agents:coding-agents"
FINDING = "prices/shares.py: split(5, 2) gives [2, 2], and loses a cent"
# The first attempt at `split` passes the tests that exist, and is wrong.
FIRST_ATTEMPT = DISPLAY | {"prices/shares.py": "def split(cents, n):\n    return [cents // n for _ in range(n)]\n"}
PARTS = {
    "display": {"TEXT": "Show decimals", "PATH": list(DISPLAY), "IDS": "AC1"},
    "shares": {"TEXT": "Split fairly", "PATH": "prices/shares.py", "IDS": "AC2"},
}


def run(command):
    result = yield from shell(command)
    assert result.exit_code == 0, f"{command}\n{result.output}"
    return result.output


def write(files):
    yield from patch(*(f"*** Add File: {path}\n+" + text[:-1].replace("\n", "\n+") for path, text in files.items()))


def step_of(reply):
    """What a reply says to do."""
    return re.split(r"(?m)^(?:Next|  Fix): ", reply)[-1].strip()


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def fill(template, **values):
    """Puts values in a template's placeholders, and leaves out what is optional. A list repeats the flag."""
    command = re.sub(r" (\[.*?\]|\(or .*?\))", "", template)
    for name, value in values.items():
        flag = re.search(rf"(--\S+ )?\b{name}\b(\|all)?", command)
        given = value if isinstance(value, list) else [value]
        command = command.replace(flag[0], " ".join((flag[1] or "") + shlex.quote(each) for each in given))
    return command


def spawn_calls(step):
    return [json.loads(call) for call in re.findall(r"spawn_agent(\{.*?\})", step)]


class Lead:
    """The main thread. `replies` is all that it was told, and `waves` the names that it spawned at once."""

    def __init__(self, thread):
        self.thread, self.replies, self.children, self.waves, self.refusals = thread, [], [], [], []

    @property
    def step(self):
        return step_of(self.replies[-1])

    def run(self, command):
        self.replies.append((yield from run(command)))
        return self.replies[-1]

    def open_skill(self):
        """Reads the skill, which Codex gave or the pointer leads to, and runs its first command."""
        if given := re.search(r"(?s)<skill>.*?<path>(.*?)</path>(.*?)</skill>", self.thread.context):
            path, self.skill = given.groups()
        else:
            pointer = listed_skill(self.thread.context, "only-when-named")
            path = beside(pointer, quoted((yield from run(f"cat {pointer}")))[0])
            self.skill = yield from run(f"cat {path}")
        yield from self.run(beside(path, quoted(self.skill)[0]))
        self.program = re.search(r"[^\s`]*coding-agents(?= [a-z])", self.step)[0]

    def command(self, start, **values):
        """The command that the skill gives with this beginning."""
        return f"{self.program} {fill(next(each for each in quoted(self.skill) if each.startswith(start)), **values)}"

    def begin(self, flags=""):
        yield from self.open_skill()
        yield from self.run(f"{self.command('intake BRIEF', BRIEF='brief.md')} {flags}")

    def split(self, parts=PARTS):
        """Assigns each part, and makes the call that comes back."""
        template = re.search(r"split: (.*?);", self.step)[1]
        for name, values in parts.items():
            yield from self.run(fill(template, NAME=name, **values))
            assert "assign more" in self.step
            yield from self.spawn()

    def spawn(self):
        if closing := re.match(r"close_agent (.*?);", self.step):
            for child in closing[1].split(", "):
                yield from v1("close_agent", target=child)
        if calls := spawn_calls(self.step):
            self.waves.append([quoted(call["message"])[0].partition(" take ")[2] for call in calls])
        for call in calls:
            if not (yield from self._spawned(call)) and "retry without agent_type" in self.step:
                yield from self._spawned({key: value for key, value in call.items() if key != "agent_type"})

    def _spawned(self, call):
        answer = yield from (v1 if self.thread.is_v1 else v2)("spawn_agent", **call)
        if isinstance(answer, str) and not answer.startswith("{"):
            self.refusals.append(answer)
            return False
        self.children.append(answer["agent_id"] if self.thread.is_v1 else json.loads(answer)["task_name"])
        return True

    def wait(self):
        """Waits and closes as the step says, and then runs its command."""
        assert "wait" in self.step, self.step
        yield from self.thread.wait(*self.children)
        for child in self.children if ", close_agent, then" in self.step else []:
            yield from v1("close_agent", target=child)
        self.children = []
        command = re.search(r"then `(.*?)`", self.step)[1]
        if " finalize" in command:  # After a rejection it refuses, and gives the next step.
            self.replies.append((yield from shell(command)).output)
        else:
            yield from self.run(command)

    def finish(self):
        """Follows each step until the task is closed, and gives the closing reply."""
        while not self.step.startswith("tell the user"):
            assert len(self.replies) < 30, "\n".join(self.replies)
            if self.step.startswith(self.program):
                yield from self.run(self.step)
            else:
                yield from self.spawn()
                yield from self.wait()
        return self.replies[-1]


def solved(lead, flags=""):
    """Goes as far as the call for a reviewer."""
    yield from lead.begin(flags)
    yield from write(SOLUTION)
    yield from lead.run(lead.step.rpartition("then ")[2])


def start_prices(codex):
    for path, text in START.items():
        (codex.project / path).parent.mkdir(exist_ok=True)
        (codex.project / path).write_text(text)
    commit_all(codex.project)


def listed_skill(context, name):
    path = re.findall(rf"{name}.*\(file: (.*?)\)", context)[-1]
    roots = dict(re.findall(r"- `(r\d+)` = `(.*?)`", context))
    first, _, rest = path.partition("/")
    return f"{roots.get(first, first)}/{rest}"


def beside(file, relative):
    return os.path.normpath(PurePath(file).parent / relative)


def take(thread):
    """Runs the command in the spawn message."""
    return (yield from shell(re.findall(r"Run `(.*?)` and follow it", thread.context)[-1]))


def carry_out(packet):
    """Does what a packet asks and hands it in. Gives the reply."""
    closing = step_of(packet)
    if diff := re.search(r"(?m)^(?:Diff|Passed before).*: (\S+)$", packet):
        return (yield from run(verdict(packet, (yield from run(f"cat {diff[1]}")))))
    if "Mend" in packet:
        assert FINDING in packet
        yield from write(ODD_TEST | ODD_FIX)
    else:
        scope = re.search(r"Edit only: ([^;\n]*)", packet)[1].split(", ")
        yield from write({path: text for path, text in FIRST_ATTEMPT.items() if path in scope})
    return (yield from run(fill(closing, TEXT="Written")))


def verdict(packet, diff):
    """Only a general reviewer, or the one for bugs, sees the lost cent."""
    template = step_of(packet)
    command = fill(template, IDS="all")
    for mended in re.findall(r"(?m)^Earlier (F\d+)", packet):
        assert mended in template
        command += f" --resolve {mended}"
    concern = re.search(r"Your concern: (\S+)", packet)
    if "+    return [cents // n for _" in diff and (not concern or concern[1] == "bugs"):
        assert "--finding" in template
        return f"{command} --finding {shlex.quote(FINDING)}"
    return command


def worker(thread, together=None):
    """Any subagent. `together` is called between taking the work and doing it."""
    taken = yield from take(thread)
    assert taken.exit_code == 0, taken.output
    if together:
        together(taken.output)
    reply = yield from carry_out(taken.output)
    assert step_of(reply) == "end your turn", reply
    yield say("Handed in.")


def play(codex, script, child=worker, prompt=f"{BY_NAME} Build brief.md", **options):
    """Runs a turn in which `script` is given the `Lead`, and gives that."""
    leads = []

    def main_thread(thread):
        leads.append(Lead(thread))
        yield from script(leads[0])
        leads.append("reached its end")

    session = codex.exec(prompt, main_thread, child, **options)
    lead, _ = leads
    lead.threads = session.threads
    return lead


def receipt(codex, reply):
    return json.loads((codex.project / re.search(r"Receipt.*: (\S+)", reply)[1]).read_text())["predicate"]
