import os
import tempfile
from unittest import mock

import pytest

from support.proofs import SHOP, Proving


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Makes a repository with these files, and gives this process its environment."""

    def make(files):
        project = Proving(tmp_path, files)
        os.environ.clear()
        os.environ.update(project.env)
        monkeypatch.setattr(tempfile, "tempdir", str(project.temporary))
        return project

    with mock.patch.dict(os.environ):
        yield make


@pytest.fixture
def shop(start):
    return start(SHOP)
