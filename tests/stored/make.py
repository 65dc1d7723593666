"""Writes what this release stores, as a fixture that every later release must open.

Run it once for each new format version, from the tests folder: `python -m stored.make`. Never replace a released one.
"""

import json
import tempfile
from pathlib import Path

from control_plane_schema.journal.chain import VERSION
from support.prices import CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK, START
from support.project import Project

PLAN = f"""\
goal = "Release 1.2"
constraints = ["Plain words"]

[branch.notes]
owner = "docs-writer"
outputs = ["docs/notes.md"]
approver = "maintainer"

[branch.code]
owner = "coding-agents"
brief = "brief.md"
scope = ["prices", "tests"]
checks = ["{CHECK}"]
"""


def repository(folder, files):
    """With a fixed date, so that the commit which the journals name is the same everywhere."""
    project = Project(folder)
    project.env |= dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2027-01-01T00:00:00Z")
    project.write(files)
    project.commit()
    return project


def play(project):
    project.agents("decide 'No thousands separator'").ok()
    project.agents(SMALL_TASK).ok()
    project.write(DISPLAY)
    project.agents("check").ok()
    project.agents("review --pass all --minor 'Negative prices are untested'").ok()
    project.agents("finalize").ok()

    project.write({"plan.toml": PLAN})
    project.runner("plan plan.toml").ok()
    project.runner("take notes", "writer").ok()
    project.write({"docs/notes.md": "# 1.2\n"})
    project.runner("deliver notes", "writer").ok()
    project.runner("approve notes --as maintainer", None).ok()
    project.runner("pause --why 'End of day'").ok()
    project.runner("resume").ok()

    project.agents(f"intake --order {project.runner('take code', 'coder').ok()['order']}", "coder").ok()
    for line, who in [
        ("assign spare --goal Spare --role explorer", "coder"),
        ("cancel spare --reason stale_premise", "coder"),
        ("assign split --goal 'Lose no cent'", "coder"),
        ("take split", "builder"),
        (ODD_TEST | ODD_FIX | {"tests/test_even.py": None}, None),
        ("collect split --summary Written", "builder"),
        ("waive tests-weakened --why 'The odd test covers it'", "coder"),
        ("amend --rounds 4 --why 'A hard part'", "coder"),
        ("check", "coder"),
        ("take review", "reviewer"),
        ("review --pass all --finding 'split has no docstring'", "reviewer"),
    ]:
        project.write(line) if who is None else project.agents(line, who).ok()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        project = repository(folder, START)
        play(project)
        names = [path.relative_to(project.root) for path in sorted(project.root.rglob("*")) if path.is_file()]
        files = {str(name): project.read(name) for name in names if name.parts[0] != ".git"}
    stored = {"committed": START, "on_disk": dict.fromkeys(START) | files}
    Path(__file__).with_name(f"format-{VERSION}.json").write_text(json.dumps(stored, indent=1) + "\n")
