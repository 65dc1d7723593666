import pytest
from hypothesis import HealthCheck, settings

from support.prices import SOLUTION, Prices

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture
def prices(tmp_path):
    return Prices(tmp_path)


@pytest.fixture
def opened(prices):
    prices.agents("intake brief.md").ok()
    return prices


@pytest.fixture
def solved(opened):
    """An open task whose work is right, but neither checked nor reviewed."""
    opened.write(SOLUTION)
    return opened
