"""A repository whose uncommitted changes are proved by the engine itself, with no task."""

import os
from pathlib import Path

from coding_agents.measure.output.outcome import judged
from coding_agents.measure.output.tally import read_log
from coding_agents.proof.engine import prove, run_at_baseline
from coding_agents.proof.patch import Patch
from control_plane_schema.documents.tree import Change
from control_plane_schema.run.process import execute
from control_plane_schema.tree.git import Git
from support.project import Project

UNITTEST = "python -m unittest discover -s tests -t ."
PYTEST = "python -m pytest -q"
PLENTY = 600  # Seconds; a loaded machine must not turn a proof partial.

CART = """\
def total(prices):
    return sum(prices)


def discount(price, percent):
    return price - percent
"""
FIX = ("price - percent", "price * (100 - percent) / 100")


def cases(*tests, top=""):
    """A file that both pytest and unittest run, from pairs of a title and an expression that must hold."""
    methods = "".join(f"\n    def test_{title}(self):\n        assert {holds}\n" for title, holds in tests)
    return f"import unittest\n\nfrom shop.cart import *\n{top}\n\nclass Cart(unittest.TestCase):{methods}"


TOTAL = ("total", "total([1, 2]) == 3")
DISCOUNT = ("discount", "discount(200, 10) == 180")
SHOP = {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "tests/__init__.py": "",
    "tests/test_cart.py": cases(TOTAL),
}
FIXED = {"shop/cart.py": CART.replace(*FIX), "tests/test_cart.py": cases(TOTAL, DISCOUNT)}


def uncommitted_patch(root):
    def git(*arguments):
        return Git(root, *arguments)

    old, new, entries = {}, {}, git("diff", "--raw", "-z", "--no-renames", "--no-abbrev", "HEAD").changes()
    for path in git("ls-files", "-z", "--others", "--exclude-standard").paths():
        entries[path] = Change("", "120000 new" if (root / path).is_symlink() else "100644 new")
    for path, (was, now) in entries.items():
        if was:
            old[path] = git("cat-file", "blob", was[7:]).output()
        if now:
            new[path] = os.fsencode(os.readlink(root / path)) if now.startswith("12") else (root / path).read_bytes()
    return Patch(root, entries, old, new)


def real_run(root, command, log):
    return judged(execute(command, root, log, PLENTY), read_log(log))


class Proving(Project):
    def __init__(self, folder, files):
        super().__init__(folder, files)
        self.folder, self.temporary = Path(folder), Path(folder, "tmp")
        self.temporary.mkdir()
        self.env["TMPDIR"] = str(self.temporary)
        self.steps = []

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new)})

    def check(self, command, outcome="passed"):
        run = real_run(self.root, command, self.folder / "log")
        assert run.outcome == outcome, (self.folder / "log").read_text()
        return run

    def prove(self, *checks, **options):
        """Each check is a command, or a run of one."""
        runs = [self.check(each) if isinstance(each, str) else each for each in checks or [UNITTEST]]
        self.steps = []
        options = {"budget": PLENTY, "progress": self.steps.append} | options
        return prove(uncommitted_patch(self.root), runs, **options)

    def at_baseline(self, command):
        return run_at_baseline(uncommitted_patch(self.root), self.check(command, "failed"))

    def stamps(self):
        """Every file's identity and last change, those of git and of the dependencies included."""
        return {path: (path.lstat().st_ino, path.lstat().st_ctime_ns) for path in self.root.rglob("*")}

    def copies(self):
        return list(self.temporary.glob("coding-agents-proof-*"))


def kinds(proof):
    return [doubt.kind for doubt in proof.doubts]
