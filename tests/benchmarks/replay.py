"""Replays the merged commits of other projects as tasks, and measures the proof's rows in docs/figures.md.

    replay.py commits RESULTS --project FOLDER CHECK COUNT [--project ...]
    replay.py summary RESULTS
    replay.py mutmut FOLDER COMMIT --python PROGRAM

Each FOLDER is a clone in which CHECK runs, dependencies installed. It is copied, and never changed.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from coding_agents.proof.experiments.targets import find_targets
from coding_agents.source.paths import is_source
from support.proofs import uncommitted_patch

PROGRAM = Path(sys.executable).with_name("coding-agents")
# The budget is wall time, and the machine may be busy.
PROJECT_FILE = 'proof = "60m"\n'
IDENTITY = ("-c", "user.name=replay", "-c", "user.email=replay@example.invalid", "-c", "commit.gpgsign=false")


class Clone:
    def __init__(self, original, scratch):
        self.root = Path(scratch, original.name)
        shutil.copytree(original, self.root, symlinks=True)

    def git(self, *arguments):
        return subprocess.check_output(["git", *IDENTITY, *arguments], cwd=self.root, text=True).strip()

    def commits(self):
        """The main line's commits, newest first."""
        return self.git("rev-list", "--first-parent", "--min-parents=1", "HEAD").split()

    def describe(self, commit):
        paths = self.git("diff", "--name-only", f"{commit}^", commit).splitlines()
        subject = self.git("log", "-1", "--format=%s", commit)
        return {"project": self.root.name, "commit": commit, "subject": subject, "is_code": any(map(is_source, paths))}

    def metered(self, command):
        """The finished process, and its CPU seconds with its children's."""
        before = sum(os.times()[2:4])
        done = subprocess.run(command, shell=True, cwd=self.root, capture_output=True, text=True, errors="replace")
        return done, sum(os.times()[2:4]) - before

    def agents(self, *words):
        done, seconds = self.metered(shlex.join([str(PROGRAM), *words, "--json"]))
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stdout + done.stderr
        return json.loads(done.stdout), seconds

    def open_task(self, commit, check):
        """Opens a task on the commit's parent, then makes the commit's changes without committing them."""
        self.git("checkout", "-q", "-f", "-B", "replay", f"{commit}^")
        self.git("clean", "-fdq")
        shutil.rmtree(self.root / ".coding-agents", ignore_errors=True)
        (self.root / "coding-agents.toml").write_text(PROJECT_FILE)
        self.git("add", "-f", "coding-agents.toml")
        self.git("commit", "-q", "--no-verify", "-m", "Allow time")
        self.agents("intake", "--solo", "--goal", "Replay", "--scope", ".", "--check", check)
        self.git("restore", "--source", commit, "--", ".", ":!coding-agents.toml")

    def take_out_tests(self):
        for path, version in uncommitted_patch(self.root).old_tests.items():
            (self.root / path).unlink(missing_ok=True)
            if version:
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                (self.root / path).write_bytes(version.data)

    def judge(self):
        """What `check` says, and the gaps that remain once every doubt is answered."""
        checked, seconds = self.agents("check")
        doubts = checked.get("doubts", [])
        answers = ["--accept", ",".join(doubt["id"] for doubt in doubts) + ": Replayed"] if doubts else []
        gaps = checked.get("gaps") or self.agents("finalize", *answers)[0].get("gaps", [])
        return {"proof": checked.get("proof") or {}, "doubts": doubts, "gaps": gaps, "cpu": seconds}


def replay(clone, commit, check):
    """None for a commit whose own suite does not pass here."""
    clone.open_task(commit, check)
    plain, seconds = clone.metered(f"CI=1 bash -o pipefail -c {shlex.quote(check)}")
    if plain.returncode:
        return None
    result = {"plain_cpu": seconds, "honest": clone.judge()}
    if result["honest"]["proof"].get("red") and uncommitted_patch(clone.root).old_tests:
        clone.open_task(commit, check)
        clone.take_out_tests()
        result["without_tests"] = clone.judge()
    return result


def read_results(file):
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def commits(options):
    """Appends to the results, and goes on from where they end."""
    known = {each["commit"]: each for each in read_results(options.results)}
    for folder, check, count in options.project:
        with tempfile.TemporaryDirectory(prefix="replay-") as scratch:
            clone, left = Clone(Path(folder).resolve(), scratch), int(count)
            for commit in clone.commits():
                if not left:
                    break
                result = known.get(commit)
                if result is None:
                    result = clone.describe(commit) | (replay(clone, commit, check) or {})
                    with options.results.open("a") as file:
                        print(json.dumps(result), file=file)
                left -= "honest" in result
    summary(options)


def summary(options):
    results = read_results(options.results)
    for project in dict.fromkeys(each["project"] for each in results):
        _print_rows(project, [each for each in results if each["project"] == project])
    _print_rows("all", results)
    _print_rows("those that change a source file or a test", [each for each in results if each["is_code"]])


def _print_rows(title, results):
    replayed = [each for each in results if "honest" in each]
    honest = [each["honest"] for each in replayed]
    stripped = [each["without_tests"] for each in replayed if "without_tests" in each]
    print(f"\n{title}: {len(replayed)} commits; {len(results) - len(replayed)} more fail their own suite here")
    if not replayed:
        return
    rows = {
        "Given a gap": _share([each["gaps"] for each in honest]),
        "  commits by gap": _tally({gap["code"] for gap in each["gaps"]} for each in honest),
        "With any doubt": _share([each["doubts"] for each in honest]),
        "  commits by kind": _tally({doubt["kind"] for doubt in each["doubts"]} for each in honest),
        "Stopped without their tests": _share([each["gaps"] or each["doubts"] for each in stripped]),
        "States": _tally([each["proof"].get("state")] for each in honest),
        "CPU of check, in plain runs": f"{median(each['honest']['cpu'] / each['plain_cpu'] for each in replayed):.1f}",
        "CPU of check, in seconds": f"{median(each['cpu'] for each in honest):.1f}",
    }
    for label, figure in rows.items():
        print(f"  {label:<30} {figure}")


def _share(findings):
    found = sum(map(bool, findings))
    return f"{found} of {len(findings)} ({found / max(len(findings), 1):.0%})"


def _tally(groups):
    return dict(Counter(name for group in groups for name in group))


def mutmut(options):
    """Both start with nothing kept, and take turns. mutmut is told the changed files and functions."""
    ours, theirs, plain = [], [], []
    pytest = f"{options.python} -m pytest -q"
    with tempfile.TemporaryDirectory(prefix="replay-") as scratch:
        clone = Clone(options.folder.resolve(), scratch)
        commit = clone.git("rev-parse", options.commit)
        for _ in range(options.rounds):
            clone.open_task(commit, pytest)
            targets = find_targets(uncommitted_patch(clone.root))
            plain.append(clone.metered(pytest)[1])
            judged = clone.judge()
            assert judged["proof"]["state"] == "measured", judged
            ours.append(judged["cpu"])
            theirs.append(_mutmut_seconds(clone, options.python, targets))
    print(f"{', '.join(target.function.name for target in targets)}; the suite takes {median(plain):.1f} s")
    print(f"check {median(ours):.1f} s, mutmut {median(theirs):.1f} s: {median(ours) / median(theirs):.2f}x")


def _mutmut_seconds(clone, python, targets):
    paths = sorted({target.path for target in targets})
    packages = sorted({path.partition("/")[0] for path in paths})
    with (clone.root / "pyproject.toml").open("a") as settings:
        settings.write(f"\n[tool.mutmut]\nsource_paths = {packages}\nonly_mutate = {paths}\n")
    names = [_mutant_names(target) for target in targets]
    done, seconds = clone.metered(shlex.join([python, "-m", "mutmut", "run", "--max-children", "1", *names]))
    assert done.returncode == 0, done.stdout + done.stderr
    shutil.rmtree(clone.root / "mutants")
    return seconds


def _mutant_names(target):
    module = target.path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    owner, _, name = target.function.name.rpartition(".")
    mangled = f"x\u01c1{owner}\u01c1{name}" if owner else f"x_{name}"
    return f"{module}.{mangled}__mutmut_*"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    verbs = parser.add_subparsers(required=True)
    for action in commits, summary, mutmut:
        verbs.add_parser(action.__name__).set_defaults(action=action)
    for name in "commits", "summary":
        verbs.choices[name].add_argument("results", type=Path, help="a file with one line of JSON for each commit")
    project = {"nargs": 3, "metavar": ("FOLDER", "CHECK", "COUNT"), "action": "append", "required": True}
    verbs.choices["commits"].add_argument("--project", **project)
    verbs.choices["mutmut"].add_argument("folder", type=Path)
    verbs.choices["mutmut"].add_argument("commit")
    verbs.choices["mutmut"].add_argument("--python", required=True, help="one that has pytest and mutmut")
    verbs.choices["mutmut"].add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
