"""The scratch copy: it is what runs, it writes nothing back, and it goes away."""

import os
import signal
import subprocess
import sys
import time

import pytest

from coding_agents.proof.scratch import copy, guard, mirror
from coding_agents.proof.scratch.overlay import Version
from support.proofs import FIXED, SHOP, TOTAL, UNITTEST, cases

FINDER = """\
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, {!r})
sys.meta_path.append(Finder)
"""
guarded = pytest.mark.skipif(not guard.is_available(), reason="Landlock is not available")


def under_src(files):
    return {f"src/{path}" if path.startswith("shop") else path: text for path, text in files.items()}


def opened(project):
    return copy.open_copy(project.root, time.monotonic() + 600)


def output(scratch, command, files=None):
    return scratch.run(command, files or {}, 600, stops_at_failure=False)[1].strip()


@pytest.mark.parametrize("has_landlock", [True, False])
@pytest.mark.parametrize("install", ["path", "finder"])
def test_an_editable_install_runs_the_copy_and_stays_untouched(start, monkeypatch, install, has_landlock):
    if not has_landlock:
        monkeypatch.setattr(guard, "is_available", lambda: False)
    shop = start(under_src(SHOP) | {".gitignore": ".venv/\n"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", shop.root / ".venv"], check=True)
    (site,) = shop.root.glob(".venv/lib/*/site-packages")
    (site / "finder.py").write_text(FINDER.format(f"{shop.root}/src/shop/__init__.py"))
    (site / "shop.pth").write_text(f"{shop.root}/src\n" if install == "path" else "import finder\n")
    shop.write(under_src(FIXED))
    run = shop.check(f"{shop.root}/.venv/bin/{UNITTEST}".replace("python", "python -B"))
    before = shop.stamps()
    proof = shop.prove(run.model_copy(update={"command": run.command.replace(" -B", "")}))
    assert (proof.state, len(proof.red), proof.doubts) == ("measured", 1, [])
    assert shop.stamps() == before
    assert list(shop.temporary.iterdir()) == []


def test_tests_that_import_the_work_tree_measure_nothing(shop):
    (shop.folder / "where").write_text(str(shop.root))
    shop.write({"run.sh": f"(cd $(cat {shop.folder}/where) && env -u PYTHONPATH {UNITTEST})\n", "check": "sh run.sh"})
    shop.commit()
    shop.write(FIXED)
    proof = shop.prove("sh check")
    assert (proof.state, proof.doubts, proof.baselines) == ("not-measured", [], [])
    assert "broken" in proof.why


def test_tests_that_fail_in_the_copy_measure_nothing(shop):
    shop.write({"tests/test_here.py": cases(("here", f"os.getcwd() == {str(shop.root)!r}"), top="import os")})
    proof = shop.prove()
    assert proof.state == "not-measured"
    assert "test_here" in proof.why


def test_a_check_that_installs_is_not_run(shop):
    shop.write(FIXED)
    run = shop.check(UNITTEST).model_copy(update={"command": f"uv sync && {UNITTEST}"})
    assert "installs packages" in shop.prove(run).why


@guarded
def test_a_command_cannot_write_to_the_repository(shop):
    (shop.folder / "where").write_text(str(shop.root))
    before = shop.stamps()
    with opened(shop) as scratch:
        printed = output(
            scratch, f"cd $(cat {shop.folder}/where) && touch new .git/new || rm .gitignore || : > shop/cart.py"
        )
        assert printed.count("Permission denied") == 4
        assert not scratch.allow_denied_writes(f"Permission denied: '{shop.root}/new'")
    assert shop.stamps() == before
    (shop.root / "new").touch()


@guarded
def test_tests_may_write_beside_the_repository(shop):
    beside = f"open({str(shop.folder)!r} + '/' + str(os.getpid()), 'w')"
    shop.write({"tests/test_beside.py": cases(("beside", beside), top="import os")})
    assert shop.prove().state == "measured"


def test_it_has_ignored_files_its_neighbours_and_a_git_of_its_own(shop):
    shop.git("tag v1")
    shop.write({".gitignore": "data/\n", "data/rate": "5", "../shared/rate": "6"})
    (shop.root / "rate").symlink_to(shop.root / "data/rate")
    before = shop.stamps()
    with opened(shop) as scratch:
        assert output(scratch, "echo 7 >> rate; cat data/rate ../shared/rate") == "57\n6"
        assert output(scratch, "git describe --tags; git remote; git status --short") == "v1\n M .gitignore\n?? rate"
        assert shop.stamps() == before
        assert output(scratch, "git commit -qam scratch && git tag v2 && echo done") == "done"
    assert shop.stamps().keys() == before.keys()
    assert shop.git("describe --tags") == "v1\n"


def test_files_are_laid_over_it_and_lifted(shop):
    other = {"shop/cart.py": None, "shop/__init__.py": None, "shop": Version(b"#!/bin/sh\necho file\n", "100755")}
    show = "python -c 'from shop.cart import *; print(total([1, 2]))'"
    with opened(shop) as scratch:
        assert output(scratch, "./shop", other) == "file"
        assert output(scratch, show) == "3"
        for name in "min", "max":  # Of one size, and within a second.
            text = shop.read("shop/cart.py").replace("sum", name)
            assert output(scratch, show, {"shop/cart.py": Version(text.encode())}) == "12"[name == "max"]
        assert output(scratch, show) == "3"


def test_a_large_copy_is_kept_and_brought_up_to_date(shop, monkeypatch):
    monkeypatch.setattr(copy, "KEPT_FROM_FILES", 3)
    with opened(shop) as scratch:
        output(scratch, "echo > litter; echo spoilt > shop/__init__.py", {"tests/test_cart.py": None})
        untouched = (scratch.path / ".gitignore").stat().st_ino, (scratch.path / ".gitignore").stat().st_ctime_ns
    shop.write({"shop/cart.py": "NEW = 1\n", "tests/__init__.py": None})
    with opened(shop) as scratch:
        assert output(scratch, "ls . tests; cat shop/*.py") == ".:\nshop\ntests\n\ntests:\ntest_cart.py\nNEW = 1"
        status = (scratch.path / ".gitignore").stat()
        assert (status.st_ino, status.st_ctime_ns) == untouched
    (kept,) = shop.copies()
    os.utime(kept / "kept.json", (0, 0))
    monkeypatch.setattr(copy, "KEPT_FROM_FILES", 5000)
    with opened(shop):
        pass
    assert shop.copies() == []


def test_a_killed_proof_is_cleaned_up_and_a_live_one_is_not(shop):
    holder = "import pathlib, sys; from coding_agents.proof.scratch.copy import open_copy\n"
    holder += "with open_copy(pathlib.Path(), 1e12): print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holder], cwd=shop.root, **pipes) as other:
        other.stdout.readline()
        with opened(shop):
            assert len(shop.copies()) == 2
        other.send_signal(signal.SIGKILL)
    assert len(shop.copies()) == 1
    with opened(shop) as scratch:
        output(scratch, "mkdir -p locked/in && chmod -R a-w locked")
    assert shop.copies() == []


def test_a_work_tree_that_is_too_large(shop, monkeypatch):
    monkeypatch.setattr(mirror, "MOST_BYTES", 1000)
    shop.write({"tests/test_cart.py": cases(TOTAL, top="#" * 1000)})
    proof = shop.prove()
    assert (proof.state, shop.copies()) == ("not-measured", [])
    assert "too large to copy" in proof.why
