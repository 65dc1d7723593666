"""Writing a report stales nothing, hides nothing and replaces nobody's file."""

import json

import pytest

from support.prices import CHECK, DISPLAY, ODD_FIX, PLAN, SMALL_TASK
from support.project import finished

EVERY_FORMAT = ("report --out pr.md", "report --out prices/report.html", "report --format proof-loop")


def write_all(task):
    for line in EVERY_FORMAT:
        task.agents(line).ok()


def redirect(task, name, verb="report"):
    shell = ("sh", "-c", f'"$@" > {name}', "sh")
    finished(task.start("coding-agents", verb, as_json=False, wrapper=shell)).ok()


def test_reports_stale_nothing_before_or_after_closing_or_a_commit(solved):
    solved.prove()
    write_all(solved)
    assert (solved.root / ".agent/tasks/T1/problems.md").exists()
    assert "prices/report.html" not in solved.finalize()["files"]
    write_all(solved)
    assert not (solved.root / ".agent/tasks/T1/problems.md").exists()
    assert solved.read("prices/report.html").startswith("<!doctype html>")
    solved.commit()
    write_all(solved)
    assert solved.agents("status")["fresh"] is True


def test_a_report_on_one_task_stales_no_other(prices):
    for name in "display", "shares", "tax":
        terms = f"--solo --no-proof --goal G --scope prices/{name}.py --check '{CHECK}'"
        prices.agents(f"intake --id {name} {terms}", name).ok()
    prices.write({"prices/display.py": DISPLAY["prices/display.py"], "prices/tax.py": "RATE = 7\n"} | ODD_FIX)
    for name in "display", "shares", "tax":
        prices.agents("check", name).ok()
    prices.agents("finalize", "tax").ok()
    prices.agents("report --task display --out pr.md", "onlooker").ok()
    assert "onlooker" not in json.loads(prices.read(".coding-agents/_open/shares"))["sessions"]
    prices.agents("finalize", "shares").ok()
    assert prices.agents("status --task tax")["fresh"] is True


def test_redirecting_a_report_into_the_tree_stales_nothing(solved):
    solved.prove()
    redirect(solved, "pr.md")
    redirect(solved, "handoff.txt", "handoff")
    assert "Gaps: none" in solved.read("handoff.txt")
    assert "ready to finalize" in solved.read("pr.md")
    solved.finalize()
    redirect(solved, "pr.md")
    assert solved.read("pr.md").startswith("## ✅ Done\n")
    assert solved.agents("status")["fresh"] is True
    solved.agents("report --out pr.md").ok()


@pytest.mark.parametrize("name", ["prices/tax.py", "tests/test_odd.py"])
def test_a_report_does_not_cover_up_a_lost_file(done, name):
    done.write({name: None})
    done.agents(f"report --out {name}").refused("path-taken")
    redirect(done, name)
    assert done.agents("status")["fresh"] is False


@pytest.mark.parametrize("later", ["extra", "extra/code.py"])
def test_work_put_where_a_report_was_counts_again(solved, later):
    solved.prove()
    solved.agents("report --out extra").ok()
    solved.write({"extra": None})
    solved.write({later: "import os\n"})
    solved.agents("finalize").refused("out-of-scope", "check-stale")


@pytest.mark.parametrize(
    "out", ["README.md", "prices/__init__.py", "prices", "README.md/x", "'*'", ".git/hooks/pre-commit", "../mine"]
)
def test_a_place_that_is_not_free_is_refused(done, out):
    done.write({"../mine": "My notes\n"})
    before = done.git("status --porcelain")
    done.agents(f"report --out {out}").refused("path-taken")
    assert done.git("status --porcelain") == before and done.read("../mine") == "My notes\n"


def test_an_earlier_report_is_replaced_unless_it_was_edited(done):
    done.agents("report --out pr.md").ok()
    done.commit()
    done.agents(SMALL_TASK).ok()
    done.write({"pr.md": done.read("pr.md").replace("\n", "\r\n")})
    done.agents("report --out pr.md").ok()
    assert "out-of-scope" not in done.agents("audit").codes
    done.write({"pr.md": "Dear maintainers,\n" + done.read("pr.md")})
    done.agents("report --out pr.md").refused("path-taken")


def test_a_proof_loop_folder_of_the_users_is_left_alone(done):
    done.write({".agent/tasks/T1/spec.md": "My spec\n"})
    done.agents("report --format proof-loop").refused("path-taken")
    assert [path.name for path in (done.root / ".agent/tasks/T1").iterdir()] == ["spec.md"]


def test_a_link_cannot_steer_the_proof_loop_folder(done, tmp_path):
    (done.root / ".agent").symlink_to(tmp_path)
    done.agents("report --format proof-loop").refused("path-taken")
    assert not (tmp_path / "tasks").exists()


def test_out_is_relative_to_where_the_caller_stands(done):
    assert done.agents("report --out out/pr.md", cwd="tests").ok()["report"] == "tests/out/pr.md"
    assert done.agents("status")["fresh"] is True


def test_a_report_is_no_change_of_a_job_in_the_same_tree(prices):
    prices.write({"../plan.toml": PLAN})
    prices.runner("plan ../plan.toml").ok()
    prices.agents(f"intake --order {prices.runner('take code').ok()['order']} --solo").ok()
    prices.write(DISPLAY)
    prices.agents("check").ok()
    prices.finalize()
    for line in "deliver code", "check":
        prices.runner(line).ok()
    write_all(prices)
    prices.runner("converge").ok()


def test_a_proof_loop_spec_that_is_the_brief_stays_and_gets_its_evidence(prices):
    spec = "# Task Spec: show\n\n## Acceptance criteria\n\n- AC1: Prices have two decimals.\n"
    prices.write({".agent/tasks/show/spec.md": spec})
    prices.agents(f"intake .agent/tasks/show/spec.md --id show --scope . --check '{CHECK}'").ok()
    prices.write(DISPLAY)
    prices.agents("report --format proof-loop").ok()
    prices.finish()
    prices.agents("report --format proof-loop").ok()
    assert prices.read(".agent/tasks/show/spec.md") == spec
    assert json.loads(prices.read(".agent/tasks/show/verdict.json"))["overall_verdict"] == "PASS"
