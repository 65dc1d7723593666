"""Whether a check that fails now failed before."""

from support.proofs import DISCOUNT, SHOP, TOTAL, UNITTEST, cases

LINTER = "! grep -n XXX shop/*.py"


def test_old_and_new_failures_are_told_apart(start):
    shop = start(SHOP | {"tests/test_cart.py": cases(TOTAL, DISCOUNT)})
    for edit in "sum(prices) + 0", "sum(prices) + 10":  # Of two sizes, or Python may reuse its bytecode.
        shop.write({"shop/cart.py": SHOP["shop/cart.py"].replace("sum(prices)", edit)})
        before = shop.at_baseline(UNITTEST)
        assert (before.outcome, before.counts.failing) == ("failed", ["tests.test_cart.Cart.test_discount"])


def test_a_failure_that_the_change_caused(shop):
    shop.edit("shop/cart.py", "sum", "max")
    assert shop.at_baseline(UNITTEST).outcome == "passed"


def test_tests_that_run_the_work_tree_say_nothing_of_the_baseline(shop):
    (shop.folder / "where").write_text(str(shop.root))
    shop.edit("shop/cart.py", "sum", "max")
    assert shop.at_baseline(f"cd $(cat {shop.folder}/where) && env -u PYTHONPATH {UNITTEST}") is None


def test_a_linter_has_no_new_complaint_though_lines_move(start):
    shop = start(SHOP | {"shop/old.py": "A = 1  # XXX\n"})
    shop.write({"shop/old.py": "import os\n\nA = 1  # XXX\n"})
    assert shop.at_baseline(LINTER).new_complaints == []
    shop.write({"shop/old.py": "A = 1  # XXX\nA = 1  # XXX\n"})
    assert shop.at_baseline(LINTER).new_complaints == ["shop/old.py:2:A = 1 # XXX"]
