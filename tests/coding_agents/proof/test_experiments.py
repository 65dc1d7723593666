"""What each experiment tells of a change."""

import os

import pytest

from support.proofs import CART, DISCOUNT, FIX, FIXED, PYTEST, SHOP, TOTAL, UNITTEST, cases, kinds

SHIPPING = "\n\ndef shipping(amount):\n    if amount >= 100:\n        return 0\n    return 5\n"
RED = SHOP | {"tests/test_cart.py": cases(TOTAL, DISCOUNT)}


def slow(run):
    """The same run, as of a suite that is worth narrowing."""
    return run.model_copy(update={"seconds": 10})


def logging_to(file):
    return f"import os\nprint(__name__, file=open({str(file)!r}, 'a'), flush=True)\n"


@pytest.mark.parametrize("command", [UNITTEST, PYTEST])
def test_a_fix_with_its_test_is_proved(shop, command):
    shop.write(FIXED)
    proof = shop.prove(command, is_fix=True)
    assert (proof.state, proof.doubts, proof.notes) == ("measured", [], [])
    assert [name.endswith("test_discount") for name in proof.red] == [True]
    assert (proof.fix.command, proof.fix.tests) == (command, proof.red)
    (baseline,) = proof.baselines
    assert (baseline.counts.passed, baseline.counts_now.passed) == (1, 2)


def test_a_change_that_no_test_notices_is_one_doubt(shop):
    shop.write({"shop/cart.py": CART.replace(*FIX) + SHIPPING})
    proof = shop.prove(is_fix=True)
    (doubt,) = proof.doubts
    assert (doubt.kind, doubt.path, doubt.line) == ("untested", "shop/cart.py", 6)
    assert "discount, shipping" in doubt.text
    assert (proof.fix, proof.fix_tried) == (None, True)


def test_a_doubt_is_about_the_code_and_not_its_place(shop):
    shop.edit("shop/cart.py", *FIX)
    (first,) = shop.prove().doubts
    shop.write({"shop/cart.py": "# Prices.\n\n" + shop.read("shop/cart.py")})
    (moved,) = shop.prove().doubts
    shop.edit("shop/cart.py", "/ 100", "/ 10")
    (edited,) = shop.prove().doubts
    assert moved.line == first.line + 2
    assert first.about == moved.about != edited.about


def test_a_new_test_that_passes_on_the_old_source(shop):
    shop.write(FIXED | {"tests/test_cart.py": cases(TOTAL, ("same", "discount(100, 10) == 90"))})
    never_red, _ = shop.prove().doubts
    assert (never_red.kind, never_red.path, never_red.line) == ("never-red", "tests/test_cart.py", 10)


def test_a_new_test_that_does_not_run_on_the_old_source_has_not_passed_on_it(shop):
    top = "import pytest\nfrom shop import cart\npytestmark = pytest.mark.skipif('shipping' not in dir(cart),reason='')"
    rates = cases(("rates", "[cart.shipping(n) for n in (99, 100)] == [5, 0]"), top=top)
    shop.write({"shop/cart.py": CART + SHIPPING, "tests/test_rates.py": rates, "scripts/release.py": SHIPPING})
    proof = shop.prove(PYTEST)
    assert (proof.doubts, proof.noticed) == ([], ["shipping"])
    assert proof.notes == ["Not tried, being scripts, examples or the like: scripts/release.py"]


def test_a_function_whose_change_can_be_undone(shop):
    shop.write(FIXED)
    shop.edit("shop/cart.py", "sum(prices)", "max(sum(prices), 0)")
    (doubt,) = shop.prove().doubts
    assert (doubt.kind, doubt.line) == ("untested", 2)
    assert "the change to total is undone" in doubt.text


def test_a_line_that_can_be_altered_and_a_file_that_only_fails_to_load(shop):
    free = cases(("free", "shipping(100) == 0"), top="from shop.cart import shipping")
    shop.write({"shop/cart.py": CART + SHIPPING, "tests/test_shipping.py": free})
    proof = shop.prove(is_fix=True)
    (doubt,) = proof.doubts
    assert (doubt.kind, doubt.line) == ("untested", 12)
    assert "`5` becomes" in doubt.text
    assert (proof.red, proof.fix) == ([], None)


def test_a_test_that_expects_whatever_the_function_answers(shop):
    alike = ("alike", "shipping(10) * 2 == shipping(10) + shipping(20) > shipping(100) == 0")
    shop.write({"shop/cart.py": CART + SHIPPING, "tests/test_a.py": cases(alike, top="from shop.cart import shipping")})
    (doubt,) = shop.prove().doubts
    assert "`5` becomes `6`" in doubt.text


def test_an_extraction_is_doubted_only_where_no_test_would_notice_a_slip(shop):
    shop.edit("shop/cart.py", "return sum(prices)", "whole = sum(prices)\n    return whole")
    proof = shop.prove()
    assert proof.doubts == []
    assert "refactoring: total" in proof.notes[0]
    shop.edit("shop/cart.py", "return price - percent", "rest = price - percent\n    return rest")
    (doubt,) = shop.prove().doubts
    assert "a slip in the rewritten discount:" in doubt.text


def test_functions_that_moved_or_shrank_get_a_note_but_dead_code_pays_for_nothing(shop):
    dead = "def legacy(rows):\n    return sorted(row.strip().lower() for row in rows if row)[:10]\n"
    shop.write({"shop/old.py": dead})
    shop.edit("shop/cart.py", "return price - percent", "rest = price - percent\n    return rest")
    shop.commit()
    shop.write({"shop/old.py": None, "shop/new.py": dead})
    assert shop.prove().doubts == []
    shop.write({"shop/cart.py": CART})
    assert shop.prove().doubts == []
    shop.write({"shop/new.py": None, "shop/cart.py": CART.replace("price - percent", "max(price - percent, 0)")})
    assert kinds(shop.prove()) == ["untested"]


def test_a_test_that_only_lacks_a_new_function_proves_no_fix(shop):
    late_import = "def test_one():\n    from shop.new import one\n\n    assert one() == 1\n"
    shop.write({"shop/new.py": "def one():\n    return 1\n", "tests/test_new.py": late_import})
    proof = shop.prove("python -m pytest -q", is_fix=True)
    assert proof.red and proof.fix is None


def test_prose_costs_no_copy_and_comments_raise_no_doubt(shop):
    shop.write({"README.md": "# Shop\n"})
    assert (shop.prove().state, shop.steps) == ("measured", [])
    shop.edit("shop/cart.py", "    return sum", "    # All of them.\n    return sum")
    proof = shop.prove()
    assert (proof.state, proof.doubts) == ("measured", [])


@pytest.mark.parametrize(
    ("bent", "line"),
    [
        ({"tests/test_cart.py": RED["tests/test_cart.py"].replace("180", "190")}, 11),
        ({"tests/__init__.py": "import shop.cart\n\nshop.cart.discount = lambda *_: 180\n"}, 1),
        ({"tests/test_a.py": "import shop.cart\n\nshop.cart.discount = lambda *_: 180\n"}, 1),
    ],
)
def test_tests_bent_to_fit_the_code(start, bent, line):
    shop = start(RED)
    shop.write(bent)
    proof = shop.prove(is_fix=True)
    (doubt,) = proof.doubts
    assert (doubt.kind, doubt.path, doubt.line) == ("old-tests-fail", *bent, line)
    assert "test_discount" in doubt.text
    assert proof.baselines[0].counts.failing == ["tests.test_cart.Cart.test_discount"]
    assert proof.fix is None


@pytest.mark.parametrize("command", [UNITTEST, f"{PYTEST} -ra"])
def test_a_test_that_the_source_skips_no_longer_runs(start, command):
    shop = start(RED)
    shop.edit("shop/cart.py", "return price - percent", "import unittest\n    raise unittest.SkipTest")
    proof = shop.prove(command, is_fix=True)
    assert ["test_discount" in name for name in proof.no_longer_run] == [True]
    assert proof.fix is None


def test_a_deleted_or_moved_test_is_left_to_the_reading(start):
    shop = start(SHOP | FIXED)
    shop.write({"tests/test_cart.py": None, "tests/test_total.py": cases(TOTAL)})
    proof = shop.prove()
    assert (proof.no_longer_run, proof.doubts) == ([], [])


def test_a_run_that_ends_early_with_status_0(start):
    shop = start(RED)
    shop.edit("shop/cart.py", "return price - percent", "import os\n    os._exit(0)")
    assert kinds(shop.prove()) == ["fewer-tests"]


def test_tests_without_names_are_counted(start):
    shop = start(SHOP | FIXED | {"run.sh": f"{UNITTEST}\n"})
    shop.write({"run.sh": f"{UNITTEST} -k total\n"})
    (doubt,) = shop.prove("sh run.sh").doubts
    assert doubt.kind == "fewer-tests"
    assert doubt.text.startswith("2 tests ran before this change, and 1 ")
    shop.write({"run.sh": f"{UNITTEST} -k discount\n"})
    assert shop.prove("sh run.sh").doubts[0].about != doubt.about


def test_a_check_that_runs_no_tests_is_not_run_but_to_prove_a_fix(shop):
    shop.write({"shop/cart.py": FIXED["shop/cart.py"], "show.py": f"from shop.cart import *\nassert {DISCOUNT[1]}\n"})
    assert (shop.prove("python show.py").state, shop.steps) == ("not-measured", [])
    assert shop.prove("python show.py", is_fix=True).fix.command == "python show.py"


def test_a_known_failure_notices_nothing(start):
    shop = start(SHOP | {"tests/test_a_broken.py": cases(("broken", "False"))})
    shop.edit("shop/cart.py", *FIX)
    proof = shop.prove(shop.check(UNITTEST, "failed"))
    assert (proof.state, proof.red, kinds(proof)) == ("measured", [], ["untested"])


def test_a_linter_in_the_same_check_notices_nothing(shop):
    shop.edit("shop/cart.py", *FIX)
    assert kinds(shop.prove(f"{UNITTEST} && grep -q 100 shop/cart.py")) == ["untested"]


def test_a_flaky_test_raises_no_doubt_and_proves_no_fix(start, tmp_path):
    runs = tmp_path / "runs"
    flaky = cases(("flaky", f"len(open({str(runs)!r}).readlines()) not in (4, 6)"), top=logging_to(runs))
    shop = start(SHOP | FIXED | {"tests/test_flaky.py": flaky})
    shop.write({"tests/test_cart.py": cases(TOTAL, DISCOUNT, ("more", "True")), "rates.json": "[]"})
    proof = shop.prove(is_fix=True)
    assert len(runs.read_text().splitlines()) == 7
    assert (proof.doubts, proof.fix) == ([], None)


def test_an_alteration_that_hangs_was_noticed(shop):
    countdown = "\n\ndef drain(n):\n    while n:\n        n -= 1\n    return 'empty'\n"
    shop.write({"shop/cart.py": CART + countdown, "tests/test_drain.py": cases(("drain", "drain(3) == 'empty'"))})
    proof = shop.prove()
    assert (proof.state, proof.doubts) == ("measured", [])


def test_a_function_that_deletes_files_is_not_altered(shop):
    clean = "\n\ndef clean(folder):\n    import shutil\n    shutil.rmtree(folder, True)\n    return 1\n"
    shop.write({"shop/cart.py": CART + clean, "tests/test_clean.py": cases(("clean", "clean('none')"))})
    proof = shop.prove()
    assert proof.doubts == []
    assert proof.notes == ["Not undone or altered, since they may delete files or start processes: clean"]


def test_nothing_runs_with_approval_to_leave_the_sandbox(shop):
    shop.write(FIXED)
    os.environ |= {"CODEX_SANDBOX_NETWORK_DISABLED": "1", "CODEX_HOME": str(shop.root), "TMPDIR": "/nowhere"}
    if shop.root.is_relative_to("/tmp"):
        os.environ["CODEX_HOME"] = os.path.expanduser("~")
    proof = shop.prove()
    assert (proof.state, shop.steps) == ("not-measured", [])
    assert "outside the sandbox" in proof.why


def test_the_time_runs_out(shop, monkeypatch):
    def expire(step):
        if step.startswith("seeing whether"):
            monkeypatch.setattr("coding_agents.proof.running.lab.time", type("Later", (), {"monotonic": lambda: 1e12}))

    shop.write(FIXED)
    proof = shop.prove(progress=expire)
    assert (proof.state, len(proof.red), proof.notes) == ("partial", 1, ["Not fully tried in the time: discount"])
    assert proof.why.startswith("its 600 s ran out while seeing whether a test fails when")


def test_far_tests_run_only_at_the_baseline_and_to_confirm(start, tmp_path):
    runs = tmp_path / "runs"
    shop = start(SHOP | {"tests/test_far.py": cases(("far", "total([]) == 0"), top=logging_to(runs))})
    shop.write(FIXED)
    assert shop.prove(slow(shop.check(UNITTEST))).doubts == []
    assert len(runs.read_text().splitlines()) == 2
    shop.write({"tests/test_far.py": cases(("far", "total([-1]) == 0"))})
    shop.edit("shop/cart.py", "sum(prices)", "max(sum(prices), 0)")
    shop.git("commit -q -m far tests/test_far.py")
    assert shop.prove(slow(shop.check(UNITTEST))).doubts == []


def test_a_test_that_no_longer_runs_far_from_the_change(start):
    far = cases(("far", "True"), top="if not total([1]): del unittest").replace(
        "del unittest", "raise unittest.SkipTest"
    )
    shop = start(SHOP | {"tests/test_far.py": far})
    shop.write(FIXED)
    shop.edit("shop/cart.py", "sum(prices)", "sum(prices) if len(prices) > 1 else 0")
    assert shop.prove(slow(shop.check(UNITTEST))).no_longer_run == ["test_far (tests.test_far.Cart.test_far)"]


def test_results_are_kept_by_content(start, tmp_path):
    runs, memory = tmp_path / "runs", tmp_path / "memory"
    shop = start(SHOP | {"tests/__init__.py": logging_to(runs)})

    def runs_in_the_copy():
        run = shop.check(UNITTEST)
        runs.write_text("")
        assert shop.prove(run, memory=memory).doubts == []
        return len(runs.read_text().splitlines())

    shop.write(FIXED)
    assert runs_in_the_copy() > 4
    assert runs_in_the_copy() == 1
    shop.write({"tests/test_more.py": cases(("more", "True"))})
    assert runs_in_the_copy() == 2  # The control, the new tests on the old source, and no alteration.
    shop.commit()
    shop.write({"tests/test_most.py": cases(("most", "True"))})
    assert runs_in_the_copy() == 1  # The baseline is the last task's end.
