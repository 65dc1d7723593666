"""Takes the project beside this file from its brief to a receipt, in a temporary copy.

The commands and their replies are real. This script plays the parts of the models: it makes the edits, the mistakes
and the verdicts. Given a path, it also saves the HTML report there.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FIRST_TRY = """\
def show(seconds: int) -> str:
    parts = (seconds // 3600, "h"), (seconds // 60 % 60, "m"), (seconds % 60, "s")
    return " ".join(f"{number}{unit}" for number, unit in parts if number)
"""
REPAIRED = FIRST_TRY.replace("if number)", 'if number) or "0s"')
TEST = """\
import unittest

from durations import show


class Show(unittest.TestCase):
    def test_{name}(self):
        self.{assertion}
"""


def say(text: str) -> None:
    print(f"\n# {text}", flush=True)


def run(thread: str, line: str, expect: int = 0) -> None:
    print(f"\n{thread}$ coding-agents {line}", flush=True)
    status = subprocess.call(["coding-agents", *shlex.split(line)], env=os.environ | {"CODEX_THREAD_ID": thread})
    if status != expect:
        sys.exit(f"Expected exit status {expect}, got {status}")


def write_test(name: str, assertion: str) -> None:
    Path(f"tests/test_{name}.py").write_text(TEST.format(name=name, assertion=assertion))


def commit_project() -> None:
    author = ["-c", "user.name=Demo", "-c", "user.email=demo@example.invalid"]
    for arguments in ["init", "-q"], ["add", "."], [*author, "commit", "-q", "-m", "Start"]:
        subprocess.run(["git", *arguments], env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}, check=True)


def walk_through() -> None:
    say("The parent freezes the brief and hands out the work.")
    run("parent", "intake brief.md")
    run("parent", "assign show --goal 'Write show()'")
    run("builder", "take show")
    Path("durations/__init__.py").write_text(FIRST_TRY)
    write_test("hours", "assertTrue(show(3725))")
    Path("debug.py").write_text("print('left behind')\n")
    run("builder", "collect show --summary 'Done, and all tests pass'")

    say("The builder says that it is done. Nothing has run, nobody has looked, and it left a file behind.")
    run("parent", "finalize", expect=1)
    Path("debug.py").unlink()

    say("The tests do pass. But the new one passes on the old code too, and that raises doubts.")
    run("parent", "check")

    say("A test that says what it expects removes them.")
    write_test("hours", 'assertEqual(show(3725), "1h 2m 5s")')
    run("parent", "check")

    say("The builder may not judge its own work. A fresh reviewer finds what the tests missed.")
    run("builder", "take review", expect=1)
    run("reviewer", "take review")
    run("reviewer", "review --pass all --fail 'AC3: show(0) gives an empty string'")

    say("A repair changes the files, so the earlier pass and verdict no longer count.")
    run("repairer", "take repair")
    write_test("zero", 'assertEqual(show(0), "0s")')
    Path("durations/__init__.py").write_text(REPAIRED)
    run("repairer", "collect repair --summary 'Every unit was left out'")
    run("parent", "finalize", expect=1)
    run("parent", "check")
    run("second-reviewer", "take review")
    run("second-reviewer", "review --pass all")

    say("Now it is done. Outside Codex there is no record of a thread's history, and the receipt says so.")
    run("parent", "finalize")
    run("parent", "report")


if __name__ == "__main__":
    report_paths = [os.path.abspath(path) for path in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(shutil.copytree(Path(__file__).resolve().parent / "project", Path(folder, "durations")))
        commit_project()
        walk_through()
        for path in report_paths:
            run("parent", f"report --format html --out {shlex.quote(path)}")
