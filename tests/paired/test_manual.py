"""The layouts that docs/jobs.md shows, with its own commands and plans."""

import json
import re
import subprocess

from support.jobs import Steered
from support.prices import DISPLAY, ODD_FIX, ODD_TEST
from support.project import Project
from support.wheels import CHECKOUT

MANUAL = (CHECKOUT / "docs/jobs.md").read_text()


def follow(project, heading, plan=None):
    """Writes the plan that follows the heading, and runs the commands that do."""
    text = MANUAL.partition(f"**{heading}")[2]
    project.write({"plan.toml": plan or re.search(r"(?s)```toml\n(.*?)```", text)[1]})
    commands = re.search(r"(?s)```sh\n(.*?)```", text)[1]
    subprocess.run(
        ["bash", "-ec", commands], cwd=project.root, env=project.env | {"CODEX_THREAD_ID": "lead"}, check=True
    )


def without_git(folder):
    project = Project(folder)
    (project.root / ".git").rename(folder / "unused")
    return project


def deliver(project, name, files):
    project.runner(f"take {name}", name).ok()
    project.write(files)
    project.runner(f"check {name}", name).ok()
    project.runner(f"deliver {name}", name).ok()


def converged_files(project):
    project.runner("check").ok()
    return set(json.loads(project.read(project.runner("converge").ok()["receipt"]))["predicate"]["files"])


def test_a_folder_that_is_no_repository(tmp_path):
    project = without_git(tmp_path)
    project.write({"old.md": "Before\n"})
    follow(project, "A folder", 'goal = "Write"\n[branch.post]\nowner = "writer"\noutputs = "post.md"\n')
    deliver(project, "post", {"post.md": "Text\n"})
    assert converged_files(project) == {"post.md"}


def test_two_repositories(tmp_path):
    project = without_git(tmp_path)
    Project(project.root, {"src/main.py": ""}, "app")
    Project(project.root, {"index.md": "Home\n"}, "site")
    follow(project, "Two repositories")
    deliver(project, "app", {"app/src/main.py": "verbose = True\n"})
    deliver(project, "site", {"site/flags.md": "--verbose\n"})
    project.write({"app/src/main.py": "verbose = False\n"})
    assert project.runner("status")["branches"] == {"app": "stale", "site": "stale"}
    project.write({"app/src/main.py": "verbose = True\n"})
    assert converged_files(project) == {"app/src/main.py", "site/flags.md"}


def test_two_coding_branches_that_share_a_file(tmp_path):
    job, shared = Steered(tmp_path), "prices/__init__.py"
    job.write({shared: "# One\n\n\n\n# Two\n", ".gitignore": "__pycache__\n"})
    job.commit()
    follow(job, "Two coding branches")
    work = {
        "show": DISPLAY | {shared: "# Shown\n\n\n\n# Two\n"},
        "split": ODD_FIX | ODD_TEST | {shared: "# One\n\n\n\n# Split\n"},
    }
    for name, files in work.items():
        job.runner(f"take {name}", name).ok()
        there = f"-C ../{name}"
        job.agents(f"{there} intake --goal Mend --scope prices --scope tests --check 'python -m unittest'", name).ok()
        job.write({f"../{name}/{path}": text for path, text in files.items()})
        job.close_task(name, there)
        job.git(f"{there} add -A")
        job.git(f"{there} commit -q -m {name}")
        job.runner(f"check {name}", name).ok()
        job.runner(f"deliver {name}", name).ok()
    task = job.open_task("merge")
    job.git(re.search(r"`git (cherry-pick .*?)`", MANUAL)[1])
    job.close_task("merge", task)
    job.runner("deliver merge", "merge").ok()
    assert converged_files(job) == {*work["show"], *work["split"]}
