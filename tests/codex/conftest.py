"""Fixtures for the real Codex. `nox -s codex` fetches the binaries and names their folder in CODEX_BINARIES."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support.codex import MIDDLE, OLDEST, Codex, binaries
from support.prices import Prices


@pytest.fixture
def make_codex():
    """Gives `make_codex(version)`, a new user's machine; the default version is the newest."""
    if "CODEX_BINARIES" not in os.environ:
        pytest.fail("These tests need the Codex binaries: run `nox -s codex`.", pytrace=False)
    # The sandbox may write to /tmp, so a home there would hide what a user's home refuses.
    with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="codex-") as scratch:

        def make(version="newest"):
            version = list(binaries())[-1] if version == "newest" else version
            return Codex(version, Path(tempfile.mkdtemp(dir=scratch)).resolve())

        yield make


@pytest.fixture
def codex(make_codex):
    return make_codex()


@pytest.fixture
def middle_codex(make_codex):
    return make_codex(MIDDLE)


@pytest.fixture
def oldest_codex(make_codex):
    return make_codex(OLDEST)


@pytest.fixture(params=["newest", MIDDLE, OLDEST])
def any_codex(request, make_codex):
    """Runs the test once on each version."""
    return make_codex(request.param)


@pytest.fixture(scope="session")
def _with_coding_agents():
    with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="codex-") as scratch:
        codex = Codex(list(binaries())[-1], Path(scratch).resolve())
        codex.install("coding-agents")
        codex.set_up("coding-agents")
        yield codex, (codex.codex_home / "config.toml").read_text()


@pytest.fixture
def user(make_codex, _with_coding_agents):
    """The newest Codex with Coding Agents set up, in a new project. Tests share the home, since `setup` is slow."""
    codex, config = _with_coding_agents
    (codex.codex_home / "config.toml").write_text(config)
    shutil.rmtree(codex.codex_home / "rules", ignore_errors=True)
    codex.project = Prices(tempfile.mkdtemp(dir=codex.folder)).root
    return codex
