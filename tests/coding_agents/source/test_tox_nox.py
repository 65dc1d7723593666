"""The commands that `init --project` finds in the settings of tox and nox."""

import pytest

from coding_agents.source.scripts import tox_nox

TOX_INI = """\
[tox]
envlist = py3{11,12}, lint
[testenv]
commands =
    # The suite
    {envpython} -m pytest \\
        -q {posargs:tests}
    lint: ruff check {posargs}
    - coverage report
    pylint {toxinidir}/src
"""
TOX_TOML = """\
[env_run_base]
commands = [["pytest", "-m", "not slow", {replace = "posargs", default = ["tests"], extend = true}]]
[env.types]
commands = [["mypy", "{posargs}"], ["pyright", {replace = "ref", of = ["x"]}]]
"""
NOXFILE = """\
@nox.session
def tests(session):
    session.install("pytest")
    session.run("pytest", "-m", "not slow", *session.posargs, env={"A": "b"})
    session.run("mypy", *PATHS)
    subprocess.run("ls")
"""


def test_commands_are_read_as_they_run_with_no_arguments():
    assert list(tox_nox.in_tox_ini(TOX_INI)) == ["python -m pytest -q tests", "ruff check"]
    assert list(tox_nox.in_tox_toml(TOX_TOML)) == ["pytest -m 'not slow' tests", "mypy"]
    assert list(tox_nox.in_noxfile(NOXFILE)) == ["pytest -m 'not slow'"]


def test_pyproject_holds_either_form():
    legacy = '[tool.tox]\nlegacy_tox_ini = """\n[testenv]\ncommands = pytest\n"""\n'
    assert list(tox_nox.in_pyproject(legacy)) == ["pytest"]
    assert list(tox_nox.in_pyproject(TOX_TOML.replace("[env", "[tool.tox.env")))[1] == "mypy"


@pytest.mark.parametrize("text", ["", "[a", "\0", "tool = 1\nenv = 2\nenv_run_base = {commands = [1, 'x', []]}"])
def test_a_broken_file_has_no_command(text):
    for read in tox_nox.in_tox_ini, tox_nox.in_tox_toml, tox_nox.in_pyproject, tox_nox.in_noxfile:
        assert list(read(text)) == []
