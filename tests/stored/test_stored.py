"""What users stored with a release opens, whole, in every later one."""

from pathlib import Path

import pytest

from control_plane_schema.journal.chain import VERSION
from stored.make import restore

FIXTURES = sorted(Path(__file__).parent.glob("format-*.json"))


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def project(request, tmp_path):
    return restore(request.param, tmp_path)


def test_every_format_has_a_fixture():
    assert {path.stem for path in FIXTURES} == {f"format-{number}" for number in range(1, VERSION + 1)}


def test_a_closed_task_and_its_receipt_open(project):
    assert [(task["id"], task["state"]) for task in project.agents("list").ok()["tasks"]] == [
        ("T2", "open"),
        ("T1", "done"),
    ]
    for source in "--task T1", "--receipt .coding-agents/T1/receipt.json":
        report = project.agents(f"report {source}", as_json=False).ok().text
        assert all(words in report for words in ("No thousands separator", "Negative prices", "2 passed", "display.py"))
    project.agents("check --receipt .coding-agents/T1/receipt.json").ok()


def test_an_open_task_and_its_job_can_be_finished(project):
    assert project.runner("status").ok()["branches"] == {"notes": "delivered", "code": "running"}
    assert project.agents("finalize", "coder").refused().codes == {"finding-open"}
    project.agents("take review", "builder").refused("not-independent")
    assert "Plain words" in project.agents("take repair", "repairer").ok().text
    project.write({"prices/shares.py": '"""Shares."""\n' + project.read("prices/shares.py")})
    project.agents("collect repair --summary Documented", "repairer").ok()
    project.agents("check", "coder").ok()
    assert "Since the last review, 1 file" in project.agents("take review", "second").ok().text
    project.agents("review --pass all --resolve F1", "second").ok()
    project.agents("finalize", "coder").ok()
    project.runner("deliver code", "coder").ok()
    project.runner("check").ok()
    receipt = project.read(project.runner("converge").ok()["receipt"])
    assert all(words in receipt for words in ("The odd test covers it", "A hard part", "maintainer"))
