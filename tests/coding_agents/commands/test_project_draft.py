"""`init --project` drafts the project file from what the project already has."""

import json
import tomllib

from support.project import Project

WORKFLOW = """\
on: [push]
jobs:
  test:
    steps:
      - uses: actions/checkout@v4
      - run: pip install -e .
      - run: 'uv run mypy .'  # Types
      - name: Tests
        run: |
          echo starting
          uv run python -m pytest \\
            -q
          pytest --py ${{ matrix.python }}
        env:
          A: b
      - run: >
          ruff format
          --check
      - run: golangci-lint run
      - run: ruff check web
        working-directory: web
"""
FILES = {
    ".github/workflows/ci.yml": WORKFLOW.replace("\n", "\r\n"),
    ".github/workflows/release.yml": "on: push\njobs:\n  a:\n    steps:\n      - run: ruff check dist\n",
    ".pre-commit-config.yaml": "repos:\n- repo: somewhere\n  hooks:\n  - id: ruff\n    args: [--fix]\n",
    "pyproject.toml": '[tool.mypy]\nstrict = true\nfiles = ["src"]\n',
    "uv.lock": "",
}


def test_the_draft_has_what_ci_and_hooks_run_as_it_is_installed(tmp_path):
    project = Project(tmp_path, FILES)
    assert not project.agents("init --project --dry-run").ok()["written"] and not project.git("status --short")
    assert project.agents("init --project").ok()["missing"] == ["golangci-lint run"]
    assert project.git("status --short --ignored") == "?? coding-agents.toml\n"
    assert tomllib.loads(project.read("coding-agents.toml")) == {
        "checks": ["mypy", "python -m pytest -q", "ruff format --check", "ruff check"],
        "format": ["ruff format --force-exclude {files}"],
        "generated": ["uv.lock"],
    }
    project.agents("intake --goal Work --scope src").ok()
    project.agents("init --project").refused("path-taken")
    project.agents("init --project --threads 2").refused("usage", status=2)


def test_a_script_is_proposed_only_if_its_programs_are_there(tmp_path):
    scripts = {"test": "node_modules/.bin/vitest run", "lint": "oxlint", "typecheck": "echo soon"}
    files = {"package.json": json.dumps({"scripts": scripts}), "Makefile": "test:\n\tpytest\n"}
    files["tox.ini"] = "\ufeff[testenv:lint]\r\ncommands = ruff check src {posargs}\r\n"
    project = Project(tmp_path, files | {"node_modules/.bin/prettier": "", ".prettierrc": "{}"})
    (project.root / "node_modules/.bin/prettier").chmod(0o755)
    drafted = project.agents("init --project").ok()
    assert (drafted["checks"], drafted["missing"]) == (["ruff check src", "make test"], ["npm test", "npm run lint"])
    assert "npx prettier --write {files}" in project.read("coding-agents.toml")
