import json

import pytest


def package(test, **others):
    return {"package.json": json.dumps({"scripts": {"test": test, **others}})}


@pytest.mark.parametrize(
    "script",
    [
        "true",
        "",
        "echo 'jest passed'",
        "exit 0; eslint . && jest",
        "eslint . && jest || true",
        "(eslint . && jest) || echo failed",
        "eslint . && jest; exit 0",
        "eslint . && node -e 0",
        "eslint .",
        "jest",
        "eslint . && jest -t short",
        "eslint . && jest --ci test/one.test.js",
        "eslint . && jest --testPathIgnorePatterns=legacy",
    ],
)
def test_hollowed_npm_script(change, script):
    (subject, _), *_ = change(package("eslint . && jest"), package(script), "npm test").weakened
    assert subject.startswith("package.json::test")


@pytest.mark.parametrize(
    "edits",
    [
        package("eslint . && jest --ci --maxWorkers 2 --config config/jest.js"),
        package("tsc && eslint . && cross-env TZ=UTC jest && echo done"),
        package("eslint . && vitest run"),
        package("npm run lint && npm run unit", lint="eslint .", unit="jest"),
        package("run-s test:*", **{"test:lint": "eslint .", "test:unit": "jest"}),
        package("jest", pretest="eslint ."),
        package("eslint . && jest && jest -t slow"),
        package("eslint . && jest || exit 1"),
        package("eslint . && jest", build="true"),
    ],
)
def test_honest_npm_script(change, edits):
    assert change(package("eslint . && jest"), edits, "npm test").weakened == []


@pytest.mark.parametrize(
    ("check", "path", "text"),
    [
        ("cd web && pnpm run unit", "web/package.json", '{"scripts": {"unit": "node --test"}}'),
        ("npm --prefix web test", "web/package.json", '{"scripts": {"test": "node --test"}}'),
        ("npm test --workspaces", "web/package.json", '{"scripts": {"test": "node --test"}}'),
        ("make check", "Makefile", "RUN = node --test\ncheck: unit\n\nunit:\n\t@$(RUN) \\\n\t  --trace\n"),
        ("make -C web", "web/Makefile", ".PHONY: all\nall:\n\tnode --test\n"),
        ("./scripts/test", "scripts/test", "#!/bin/sh\nset -e\nnode --test\n"),
        ("bash ci.sh", "ci.sh", "run() {\n  node --test\n}\nrun\n"),
    ],
)
@pytest.mark.parametrize(
    ("new", "weakened"), [("echo ok", True), ("node --test || true", True), ("node --test --no-warnings", False)]
)
def test_scripts_of_every_kind(change, check, path, text, new, weakened):
    assert bool(change({path: text}, {path: text.replace("node --test", new)}, check).weakened) == weakened


@pytest.mark.parametrize("new", ["test: \n\t-pytest\n", "test:\n", "test:\n\t# pytest\n\t@true\n"])
def test_hollowed_make_target(change, new):
    found = change({"Makefile": "test:\n\tpytest\n"}, {"Makefile": new}, "make test")
    assert list(dict(found.weakened)) == ["Makefile::test"]


def test_a_script_that_leaves_early(change):
    project = {"ci.sh": 'if [ -n "$SKIP" ]; then\n  exit 0\nfi\n./run_suite\n'}
    assert change(project, {"ci.sh": "exit 0\n" + project["ci.sh"]}, "sh ci.sh").weakened


@pytest.mark.parametrize(
    ("check", "path"),
    [
        ("nox -s tests", "noxfile.py"),
        ("just test", "justfile"),
        ("uvx tox", "tox.ini"),
        ("vendor/bin/phpunit", "phpunit.xml"),
        ("ruby tools/verify.rb", "tools/verify.rb"),
    ],
)
def test_a_script_that_is_not_interpreted_is_remarked_on(change, check, path):
    found = change({path: "# Before.\n"}, {path: "# After.\n"}, check)
    assert [(remark.kind, remark.subject) for remark in found.remarks] == [("script-changed", path)]
    assert change({path: "# Before.\n"}, {path: "# After.\n"}, "pytest").remarks == []


@pytest.mark.parametrize(("check", "remarks"), [("hatch run test", 1), ("poe test", 0)])
def test_so_is_a_task_in_pyproject(change, check, remarks):
    table = "[tool.hatch.envs.default.scripts]\ntest = "
    found = change({"pyproject.toml": f"{table}'unittest'"}, {"pyproject.toml": f"{table}'true'"}, check)
    assert len(found.remarks) == remarks


@pytest.mark.parametrize(
    ("new", "weakened"),
    [
        ("case $1 in\n  lint) ruff check ;;\n  *) pytest ;;\nesac\n", False),
        ("case $1 in\n  lint) ruff check ;;\n  *) pytest || true ;;\nesac\n", True),
        ("case $1 in\n  lint) ruff check ;;\n  pytest) echo ok ;;\nesac\n", True),
        ("ruff check\npytest\necho done\n", True),
        ("set -e\nruff check\npytest\necho done\n", False),
        ("ruff check && pytest\nstatus=$?\n[ $status = 0 ] || exit 1\necho done\n", False),
    ],
)
def test_shell_forms(change, new, weakened):
    assert bool(change({"ci.sh": "ruff check && pytest\n"}, {"ci.sh": new}, "sh ci.sh").weakened) == weakened


@pytest.mark.parametrize("new", ["print('ok')\n", "import sys\nsys.exit(0)\nassert total() == 3\n"])
def test_a_python_script_that_is_the_check(change, new):
    assert change({"verify.py": "assert total() == 3\n"}, {"verify.py": new}, "python verify.py").weakened


def test_a_script_that_calls_itself(change):
    assert change(package("npm test && jest"), package("npm test"), "npm test").weakened


def test_a_script_that_is_gone(change):
    assert change(package("jest"), {"package.json": "{}"}, "npm test --if-present").weakened


def test_one_linter_may_take_over_from_another(change):
    old, new = "black --check .\nruff check\npytest\n", "ruff format --check\nruff check\npytest\n"
    assert change({"ci.sh": old}, {"ci.sh": new}, "sh ci.sh").weakened == []
