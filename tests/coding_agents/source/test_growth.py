"""Which edits add behaviour, and which only reshape a function."""

import pytest

from coding_agents.source.functions import changed_functions


@pytest.mark.parametrize(
    ("old", "new", "adds"),
    [
        ("return a - b", "return a - b if a else b", True),
        ("return a - b", "return abs(a - b)", True),
        ("return a < b", "return a <= b", True),
        ("return min(a, b)", "return max(a, b)", True),
        ("return a.start > b", "return a.next.time() > b", True),
        ("return a[1:2]", "return a[3:4]", True),
        ("c = a - b; return c", "return a - b", False),
        ("c = a - b; return c", "rest = a - b; return rest", False),
        ("return a.find(b) > -1", "return b in a", False),
        ("return '%s %s' % (a, b)", "return f'{a} {b}'", False),
        ("return a - b", "return b - a", True),
        ("return str(a)", "return f'{a // 100}.{a % 100}'", True),
        ("return a - 50", "return a - 5", True),
        ("return a - b", "c = a; return c - abs(b)", True),
        ("return a == 0", "return not a", False),
        ("return a - b", "rest = a - b; return rest", False),
    ],
)
def test_an_edit(old, new, adds):
    (function,) = changed_functions("a.py", f"def f(a, b):\n    {old}\n", f"def f(a, b):\n    {new}\n")
    assert function.adds_behaviour == adds
