"""`check --receipt --proof`, in a clone that has no state."""

from types import SimpleNamespace

import pytest

from coding_agents.receipt.repeated_proof import proof_gaps
from coding_agents.task.proof import Doubt, Proof
from control_plane_schema.documents.receipt import StatedDoubt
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


def test_an_answer_covers_only_its_own_code():
    def receipt(about):
        answered = StatedDoubt(id="Q1", kind="untested", path="a.py", line=1, text="", about=about, answer="Fine")
        return SimpleNamespace(doubts=[answered], waivers=[], contract=SimpleNamespace(kind="change"))

    proof = Proof(state="measured", doubts=[Doubt(kind="untested", path="a.py", text="", about="first second")])
    assert [gap.code for gap in proof_gaps(proof, [receipt("first")], "")] == ["doubt-open"]
    assert list(proof_gaps(proof, [receipt("first"), receipt("second")], "")) == []
