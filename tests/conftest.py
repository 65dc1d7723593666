import signal

import pytest
from hypothesis import HealthCheck, settings

from support.prices import SOLUTION, Prices

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _signals_reach_children():
    """`nohup` and a shell's `&` ignore signals, and children inherit that. A handler is not inherited."""
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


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
