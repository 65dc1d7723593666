from functools import cache

import pytest

from support.hostile import hostile_task


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """A task in the given state. It is shared, so a test writes only outside it."""
    return cache(lambda state: hostile_task(tmp_path_factory.mktemp(state), state))


@pytest.fixture
def done(solved):
    solved.finish()
    return solved
