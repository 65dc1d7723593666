"""One honest receipt, edited in one place at a time. `Prices.finalize` sees to it that honest ones are valid."""

import copy
import json

import pytest

from coding_agents.receipt.read import read_receipt
from control_plane_schema.documents.reply import Refusal
from support.prices import SOLUTION, Prices

FINDING = {"id": "F1", "text": "Unsafe", "concern": "", "minor": False, "by": "reviewer", "resolved_by": ""}
ASSIGNMENT = {"name": "part", "role": "implementer", "goal": "", "state": "running", "by": "", "summary": ""}
EDITS = [
    ("summary", "blocked: stuck", "summary says otherwise"),
    ("outcome", "blocked", "summary says otherwise"),
    ("summary", "done: 9 files changed", "9 files changed"),
    ("summary", "done: 2/2 checks passed", "2/2"),
    ("summary", "done: 1/1 checks passed (300 tests)", "300 tests"),
    ("summary", "done: self-reviewed", "its summary says"),
    ("reason", "stuck", "reason for stopping"),
    ("gaps", [{"code": "finding-open", "message": "", "fix": ""}], "lists finding-open"),
    ("verdicts", [], "one for each"),
    ("verdicts.0.result", "fail", "is fail"),
    ("verdicts.0.result", "unknown", "is unknown"),
    ("verdicts.0.result", "unjudged", "never judged"),
    ("verdicts.0.independence", None, "nobody's"),
    ("verdicts.0.independence", "self-reviewed", "its author"),
    ("independence", "checks-alone", "two ways"),
    ("findings", [FINDING], "F1 is open"),
    ("doubts", [{"id": "Q1", "kind": "untested", "path": "a", "line": 1, "text": ""}], "Q1 has no answer"),
    ("summary", "done: 1 doubt accepted", "1 doubt"),
    ("proof.red", [], "red without"),
    ("assignments", [ASSIGNMENT | {"files": [], "attachments": []}], "part is running"),
    ("runs", [], "not those of its checks"),
    ("runs.0.outcome", "failed", "C1 did not pass"),
    ("runs.0.outcome", "no-tests", "C1 did not pass"),
    ("runs.0.exit", 1, "disagree"),
    ("runs.0.counts.failed", 1, "disagree"),
    ("runs.0.counts.passed", 0, "disagree"),
    ("waived_tests", ["test_any"], "no such waiver"),
    ("waivers", [{"code": "out-of-scope", "subjects": [], "why": ""}], "cannot be waived"),
    ("waivers", [{"code": "tests-weakened", "subjects": [], "why": ""}], "notices leave out"),
    ("contract.scope", ["tests"], "outside its scope"),
    ("contract.forbid", ["prices/shares.py"], "outside its scope"),
    ("contract.kind", "fix", "no cause"),
    ("reviewed", {"README.md": ["", "100644 0"]}, "is no audit"),
]


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    project = Prices(tmp_path_factory.mktemp("honest"))
    project.agents("intake brief.md").ok()
    project.write(SOLUTION)
    project.finish()
    return json.loads(project.read(".coding-agents/T1/receipt.json"))


@pytest.mark.parametrize(("place", "value", "cause"), EDITS)
def test_an_edit_that_the_rest_belies(honest, tmp_path, place, value, cause):
    receipt = copy.deepcopy(honest)
    *parents, last = place.split(".")
    holder = receipt["predicate"]
    for key in parents:
        holder = holder[int(key) if key.isdigit() else key]
    holder[last] = value
    (tmp_path / "receipt.json").write_text(json.dumps(receipt))
    with pytest.raises(Refusal) as refused:
        read_receipt(tmp_path / "receipt.json")
    gap = refused.value.gaps[0]
    assert gap.code == "receipt-invalid" and cause in gap.message
