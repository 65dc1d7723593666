"""`setup` in a copy that runs without the launcher."""

import pytest

from support.plugins import PLUGINS


@pytest.mark.parametrize("program", PLUGINS)
def test_help_lists_setup_and_a_python_package_needs_none(prices, program):
    assert "\n  setup " in prices.run(program, "--help", None, as_json=False).ok().stdout
    reply = prices.run(program, "setup", None, cwd="..").ok()
    assert "No set-up is needed" in reply["text"]
    assert reply["next"] == f"{program} status"
    assert "Uninstall it" in prices.run(program, "setup --remove", None).ok()["text"]
