"""A small project with a brief, and the edits that carry it out."""

import json

from coding_agents.receipt.read import read_receipt
from support.project import Project

CHECK = "python -B -S -m unittest"

BRIEF = f"""\
# Prices

## Goal

Show and split prices.

## Non-goals

- Currencies other than euros

## Accepted decisions

- Whole cents, never floats

## In scope

- `prices/`
- `tests/`

## Out of scope

- `prices/tax.py`

## Acceptance criteria

- [ ] AC1: show(cents) has two decimals.
- [ ] AC2: split(cents, n) loses no cent.

## Validation

- `{CHECK}`
"""


def unit_test(name, module, assertion):
    header = f"import unittest\n\nfrom prices import {module}\n\n\nclass Test(unittest.TestCase):\n"
    return f"{header}    def test_{name}(self):\n        self.assertEqual({assertion})\n"


START = {
    "README.md": "# prices\n",
    "brief.md": BRIEF,
    "prices/__init__.py": "",
    "prices/display.py": "def show(cents):\n    return str(cents)\n",
    "prices/shares.py": "def split(cents, n):\n    return [cents // n] * n\n",
    "prices/tax.py": "RATE = 19\n",
    "tests/__init__.py": "",
    "tests/test_even.py": unit_test("even", "shares", "shares.split(4, 2), [2, 2]"),
}
DISPLAY = {
    "prices/display.py": 'def show(cents):\n    return f"{cents // 100}.{cents % 100:02}"\n',
    "tests/test_display.py": unit_test("decimals", "display", 'display.show(105), "1.05"'),
}
ODD_TEST = {"tests/test_odd.py": unit_test("odd", "shares", "sum(shares.split(5, 2)), 5")}
ODD_FIX = {"prices/shares.py": "def split(cents, n):\n    return [cents // n + (i < cents % n) for i in range(n)]\n"}
SOLUTION = DISPLAY | ODD_TEST | ODD_FIX
SMALL_TASK = f"intake --solo --goal 'Show prices' --scope prices --scope tests --check '{CHECK}'"
PLAN = f"""\
goal = "Release prices"

[branch.code]
owner = "coding-agents"
goal = "Show prices"
scope = ["prices", "tests"]
checks = [{{ command = "{CHECK}" }}]
"""


class Prices(Project):
    def __init__(self, folder, files=START, name="repo"):
        super().__init__(folder, files, name)

    def review(self, verdict="--pass all", who="reviewer", slot="review"):
        self.agents(f"take {slot}", who).ok()
        return self.agents(f"review {verdict}", who).ok()

    def prove(self, reviewer="reviewer"):
        self.agents("check").ok()
        self.review(who=reviewer)

    def finish(self, flags="", reviewer="reviewer"):
        """Checks, reviews and finalizes; returns the receipt's evidence."""
        self.prove(reviewer)
        return self.finalize(flags)

    def finalize(self, flags=""):
        receipt = self.agents(f"finalize {flags}").ok()["receipt"]
        read_receipt(self.root / receipt)  # No honest receipt may be taken to contradict itself.
        return json.loads(self.read(receipt))["predicate"]
