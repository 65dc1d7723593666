"""No sequence of commands and edits finalizes unproven work, and every state has a way out that works."""

import itertools
import random
import re

import pytest

from support.prices import BRIEF, START, Prices

CHECK = "grep -q right prices/display.py"
EDITS = [
    {"prices/display.py": "right = 1\n"},
    {"prices/display.py": "right = 2\n"},
    {"prices/display.py": "wrong = 1\n"},
    {"prices/shares.py": "# more\n"},
    {"prices/tax.py": "RATE = 0\n"},
    {"README.md": "stray\n"},
    {"tests/test_even.py": ""},
    {"brief.md": BRIEF.replace("loses no cent", "is fair")},
    *({name: START[name]} for name in ("prices/tax.py", "README.md", "tests/test_even.py", "brief.md")),
]
COMMANDS = [
    *["check", "take review", "review --pass all --resolve all", "finalize"] * 4,
    "review --pass AC1",
    "review --pass all --fail 'AC2: no'",
    "review --pass all --finding Wrong",
    "assign part --goal Part --scope prices/shares.py",
    "assign later --goal Later --scope prices --after part",
    "take part",
    "take part --over",
    "take later",
    "take repair",
    "collect part",
    "collect part --blocked Stuck",
    "collect repair",
    "cancel part --reason stale_premise",
    "decide More",
]
THREADS = ["lead", "lead", "first", "second", "third"]


class Observer:
    """Keeps its own account of what was proven, from exit statuses and the files alone."""

    def __init__(self, project):
        self.project, self.authors, self.checked, self.looking, self.passed = project, {"lead"}, [], {}, []
        self.committed = self.done = False

    def files(self):
        return {name: self.project.read(name) for name in START}

    def run(self, line, who):
        if self.project.agents(line, who).status:
            return
        if line == "check":
            self.checked.append(self.files())
        elif line == "take review":
            assert who not in self.authors
            self.looking[who] = self.files()
        elif line.startswith("review --pass all"):
            self.passed.append(self.looking.pop(who))
        elif line.startswith(("take", "assign")):
            self.authors.add(who)
        elif line == "finalize":
            files = self.files()
            assert files in self.checked and "right" in files["prices/display.py"]
            assert any(seen | {"brief.md": BRIEF} == files for seen in self.passed)
            assert all(files[name] == START[name] for name in ("prices/tax.py", "README.md", "tests/test_even.py"))
            assert not self.committed
            self.done = True


def follow(project, fresh_threads):
    """Does what `status` says, with a user who agrees and workers who do their part."""
    step = project.agents("status").ok()["next"]
    commands = [line.replace("TEXT", "agreed") for line in re.findall(r"coding-agents ([^`]+)", step)]
    who = next(fresh_threads)
    if take := next((line for line in commands if line.startswith("take")), None):
        project.agents(take, who).ok()
        if "review" in take:
            project.agents("review --pass all --resolve all", who).ok()
        else:
            project.write({"prices/shares.py": f"# by {who}\n"})
            project.agents(f"collect {take.split()[1]}", who).ok()
    elif step.startswith("finish it yourself"):
        project.agents(f"take {commands[0].split()[1]}").ok()
        project.write({"prices/shares.py": f"# by the lead, {who}\n"})
        project.agents(f"collect {commands[0].split()[1]}").ok()
    elif re.search(r"^edit|(^|\. )(Mend|Restore) ", step):
        project.write(EDITS[0] | {"tests/test_even.py": START["tests/test_even.py"]})
    else:
        line = next(line for line in commands if "--blocked" not in line)
        assert project.agents(line).status == 0 or line == "check"


@pytest.mark.parametrize("seed", range(6))
def test_any_sequence(tmp_path, seed):
    chance, project = random.Random(seed), Prices(tmp_path)
    project.agents(f"intake brief.md --no-proof --check '{CHECK}'").ok()
    observer = Observer(project)
    project.write(EDITS[0])
    for _ in range(40):
        roll = chance.random()
        if roll < 0.02:
            project.git("commit -qa --allow-empty -m early")
            observer.committed = True
        elif roll < 0.2:
            project.write(chance.choice(EDITS))
        elif roll < 0.35:  # The whole happy path, so that a fair share of sequences gets near the end.
            reviewer = chance.choice(THREADS)
            for line, who in ("check", "lead"), ("take review", reviewer), ("review --pass all", reviewer):
                observer.run(line, who)
        else:
            observer.run(chance.choice(COMMANDS), chance.choice(THREADS))
        if observer.done:
            return
    fresh_threads = (f"fresh-{number}" for number in itertools.count())
    for _ in range(20):
        follow(project, fresh_threads)
        if project.agents("status")["state"] == "done":
            return
    pytest.fail(project.agents("audit").text)
