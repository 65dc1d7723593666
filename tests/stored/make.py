"""Has a release play the scenes, and keeps what it stored as fixtures that every later release must open.

From the tests folder, `python -m stored.make COMMIT [SCENE...]` runs that commit's own source and writes
`COMMIT/SCENE.json`. Do it for each release that stores something new, and never replace a released fixture.
`format-N.json` is the scene `short_job`, as played by the first release that had that journal format.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from stored.scenes import SCENES
from support.prices import START
from support.project import Answer, Project

HERE = Path(__file__).parent


def repository(folder, files, kind=Project):
    """With a fixed date, so that the commits which the journals name are the same everywhere."""
    project = kind(folder)
    project.env |= dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2027-01-01T00:00:00Z")
    project.write(files)
    project.commit()
    return project


def restore(fixture, folder):
    """The repository as the release left it."""
    stored = json.loads(fixture.read_text())
    project = repository(folder, stored["committed"])
    for files in stored.get("later_commits", []):
        project.write(files)
        project.commit()
    project.write(stored["on_disk"])
    return project


class ReleasedProject(Project):
    """Runs the source of a release in place of the checkout's, and remembers its commits."""

    def __init__(self, folder):
        super().__init__(folder)
        self.sources = []
        self.later_commits = []

    def commit_only(self, *names):
        self.git(f"add {' '.join(names)}")
        self.git("commit -q -m change")
        self.later_commits.append({name: self.read(name) for name in names})

    def run(self, program, line, who, as_json=True):
        package = program.replace("-", "_")
        script = f"import sys; sys.path[:0] = {self.sources!r}; from {package}.cli import main; main()"
        command = [sys.executable, "-c", script, *self._argv(program, line, as_json)[1:]]
        done = subprocess.run(command, cwd=self.root, env=self._env(who), capture_output=True, text=True)
        return Answer(done.returncode, done.stdout, done.stderr)


def check_out(commit, folder):
    """The folders from which that commit's packages are imported."""
    archive = subprocess.run(["git", "archive", commit, "packages"], cwd=HERE.parents[1], stdout=subprocess.PIPE)
    archive.check_returncode()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return [str(path) for path in Path(folder).glob("packages/*/src")]


def files_on_disk(project):
    """Each file's text, and None for a committed file that is gone."""
    files = dict.fromkeys(START)
    for path in sorted(project.root.rglob("*")):
        name = path.relative_to(project.root)
        if path.is_file() and name.parts[0] != ".git":
            # Only logs name the folder, in tracebacks.
            text = path.read_text()
            files[str(name)] = text.replace(str(project.root), "/repo") if path.suffix == ".log" else text
    return files


def play(scene, sources):
    with tempfile.TemporaryDirectory() as folder:
        project = repository(folder, START, ReleasedProject)
        project.sources = sources
        scene(project)
        stored = {"committed": START, "later_commits": project.later_commits, "on_disk": files_on_disk(project)}
        text = json.dumps(stored, indent=1) + "\n"
        assert folder not in text and sys.prefix not in text, "a fixture must not name this machine's paths"
        return text


def main(commit, *names):
    (HERE / commit).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        sources = check_out(commit, folder)
        for name in names or SCENES:
            (HERE / commit / f"{name}.json").write_text(play(SCENES[name], sources))


if __name__ == "__main__":
    main(*sys.argv[1:])
