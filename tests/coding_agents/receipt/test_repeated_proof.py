"""`check --receipt --proof`, in a clone that has no state."""

import pytest

from support.prices import DISPLAY, SMALL_TASK
from support.project import Project

UNTESTED = {"prices/display.py": DISPLAY["prices/display.py"]}


@pytest.mark.parametrize(
    ("files", "intake", "finalize", "codes"),
    [
        (DISPLAY, "", "", set()),
        (UNTESTED, "", "--accept 'Q1: Trivial'", set()),
        (UNTESTED, "--no-proof", "", {"doubt-open"}),
    ],
)
def test_a_doubt_needs_an_answer_in_the_receipt(prices, tmp_path, files, intake, finalize, codes):
    prices.agents(f"{SMALL_TASK} {intake}").ok()
    prices.write(files)
    prices.agents("check").ok()
    prices.finalize(finalize)
    prices.commit()
    prices.git("clone -q . ../clone")
    clone = Project(tmp_path, name="clone")
    answer = clone.agents(f"check --proof --receipt {prices.root}/.coding-agents/T1/receipt.json")
    assert (answer.codes, answer["proof"]["state"]) == (codes, "measured")
    assert bool(answer["proof"]["red"]) == (files is DISPLAY)
    assert clone.git("status --porcelain --ignored") == ""
