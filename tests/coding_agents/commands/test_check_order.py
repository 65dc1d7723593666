"""Formatters first, then the quickest checks; and checks that say nothing."""

import pytest

from coding_agents.measure.running.check_order import quickest_first, remember_times
from coding_agents.source.scripts.independence import is_independent
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.journal.store import Store
from control_plane_schema.run.idle import cannot_fail
from support.project import Project

UPPER = 'for f in {files}; do tr a-z A-Z <"$f" >"$f.tmp"; mv "$f.tmp" "$f"; done'
PACKAGE = '{"scripts": {"lint": "eslint .", "test": "vitest run", "e2e": "playwright test", "pree2e": "tsc"}}'


def formatted(tmp_path, formatter=UPPER, flags="--solo"):
    bar = f"checks = 'test -d src'\nformat = '{formatter}'\nscope = 'src'\nproof = false\n"
    project = Project(tmp_path, {"coding-agents.toml": bar, "src/old.txt": "old", "src/gone.txt": "gone"})
    project.agents(f"intake --goal Work {flags}").ok()
    return project


def test_only_changed_files_are_formatted_whatever_their_names(tmp_path):
    project = formatted(tmp_path)
    odd = "src/it's $(touch hit) *.txt"
    project.write({odd: "new", "src/gone.txt": None})
    (project.root / "src/link").symlink_to("old.txt")
    assert "Formatted: src/it's" in project.agents("check").ok()["text"]
    assert (project.read(odd), project.read("src/old.txt"), project.read("src/link")) == ("NEW", "old", "old")
    project.agents("finalize").ok()


def test_a_worker_formats_its_own_files_and_the_parent_the_rest(tmp_path):
    project = formatted(tmp_path, flags="")
    for name in "ab":
        project.agents(f"assign {name} --goal Write --scope src/{name}.txt").ok()
        project.agents(f"take {name}", name).ok()
    project.write({"src/a.txt": "a", "src/b.txt": "b", "src/c.txt": "c"})
    project.agents("check", "a").ok()
    assert [project.read(f"src/{name}.txt") for name in "abc"] == ["A", "b", "c"]
    project.agents("check").ok()
    assert [project.read(f"src/{name}.txt") for name in "abc"] == ["A", "b", "C"]


def test_no_formatter_voids_a_review(tmp_path):
    project = formatted(tmp_path, "echo x | tee -a {files}", flags="")
    project.write({"src/a.txt": ""})
    project.agents("check").ok()
    project.agents("take review", "reviewer").ok()
    project.agents("check")
    project.agents("review --pass all", "reviewer").ok()
    project.agents("check --fresh").ok()
    project.agents("finalize").ok()
    assert project.read("src/a.txt") == "x\n"


@pytest.mark.parametrize("formatter", ["ruff format --no-cache {files}", 'ruff format --no-cache "{files:*.py}"'])
def test_a_formatter_gets_only_files_of_its_kind(tmp_path, formatter):
    project = formatted(tmp_path, formatter)
    project.write({"src/a b.py": "x=1\n", "src/data.txt": "x=1\n"})
    project.agents("check").ok()
    assert (project.read("src/a b.py"), project.read("src/data.txt")) == ("x = 1\n", "x=1\n")


def test_a_formatter_that_fails_is_told(tmp_path):
    project = formatted(tmp_path, "false {files}")
    project.write({"src/a.txt": "a"})
    assert "Formatter `false {files}`: failed, exit 1; log:" in project.agents("check").ok()["text"]


def test_the_quickest_go_first_but_never_past_a_build(tmp_path):
    seconds = {"mypy": 9, "ruff check": 1, "make build": 5, "pytest": 8, "eslint .": 2, "./smoke": 0}
    store = Store(tmp_path, "coding-agents", "0")
    rest = {"tree": "", "outcome": "passed", "exit": 0, "ended": 0, "log": ""}
    remember_times(store, [Run(command=command, seconds=time, **rest) for command, time in seconds.items()])
    ordered = quickest_first(store, [Check(id="C", command=command) for command in seconds])
    assert [check.command for check in ordered] == ["ruff check", "mypy", "make build", "eslint .", "pytest", "./smoke"]


@pytest.mark.parametrize("command", ["uv run pytest -q 2>&1", "npm run lint && npm test", "tsc --noEmit", "go vet"])
def test_independent_checks(command):
    assert is_independent(command, {"package.json": PACKAGE}.get)


@pytest.mark.parametrize(
    "command", ["npm run e2e", "tsc", "pytest > out", "ruff check --fix", "coverage run -m pytest", "cd a && pytest"]
)
def test_checks_that_keep_their_place(command):
    assert not is_independent(command, {"package.json": PACKAGE}.get)


@pytest.mark.parametrize("command", ["true", "exit 0", "echo ok && :", "lint || echo no", "sh -c true", "node -e 0"])
def test_commands_that_cannot_fail(command):
    assert cannot_fail(command)


@pytest.mark.parametrize("command", ["lint; true", "echo $(lint) && lint", "lint || true && test", "! true", "a || b"])
def test_commands_that_can_fail(command):
    assert not cannot_fail(command)


@pytest.mark.parametrize(
    ("flags", "headline"),
    [
        ("", "no check ran, solo, not reviewed"),
        ("--check true --check 'make idle'", "no check that can fail, solo, not reviewed"),
        ("--check true --check 'test -s a.md'", "1/1 checks passed, 1 more cannot fail"),
    ],
)
def test_the_headline_counts_only_checks_that_could_fail(tmp_path, flags, headline):
    project = Project(tmp_path, {"a.md": "", "Makefile": "idle:\n\t@echo soon\n"})
    project.agents("intake --solo --goal Work --scope a.md --scope docs").refused("no-checks")
    project.agents(f"intake --solo --goal Work --scope a.md --scope 'docs/**/*.rst' {flags}").ok()
    project.write({"a.md": "New\n"})
    project.agents("check").ok()
    assert headline in project.agents("finalize").ok().text
    assert ("⚠" in project.agents("report", as_json=False).ok().text) == ("no check that" in headline)
    project.agents("check --receipt .coding-agents/T1/receipt.json").ok()
