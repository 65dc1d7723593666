import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coding_agents.source.scripts.after_tests import steps_after_tests


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pytest && ruff check", True),
        ("pytest; mypy", True),
        ("pytest a | tee log && pytest b", True),
        ("bash -c 'npm test && npm run lint'", True),
        ("./suite && ./lint", True),
        ("pytest && test -f report.xml", True),
        ("pytest", False),
        ("cd x && pytest", False),
        ("pytest 2>&1 | tee log", False),
        ("ruff check && python -m pytest -k 'a; b'", False),
        ("npm run build && npm test && echo done", False),
        ("pytest $(git ls-files tests) || exit 1", False),
    ],
)
def test_steps_after_tests(command, expected):
    assert steps_after_tests(command, {}.get) == expected


@pytest.mark.parametrize(("script", "expected"), [("jest && eslint .", True), ("eslint . && jest", False)])
def test_steps_inside_a_script(script, expected):
    assert steps_after_tests("npm test", {"package.json": f'{{"scripts": {{"test": "{script}"}}}}'}.get) == expected


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"'\"`\\$(){}<>|&;#\n ", "env ", "timeout ", "bash -c ", "eval ", "python -m ", "a"])))
def test_any_line_can_be_read(pieces):
    line = "".join(pieces)
    assert steps_after_tests(f"pytest; mypy; {line}", {}.get)
