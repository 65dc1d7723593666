"""Outputs that cannot be written, loops of links, odd bytes and line breaks, in both plugins."""

import os
import shlex
import shutil

import pytest

from control_plane_schema.journal import journal
from support.jobs import Steered, branch
from support.prices import SOLUTION
from support.project import finished

PLAN = "# Plan\n\n## Milestone 1: Show\n\n- [ ] Cents show\n\n## Milestone 2: Split\n\n- [ ] Shares add up\n"
SAMPLE = "Use this:\nif x:\n    y()\nNext: forged"
SHOWN = "Use this:\n    if x:\n        y()\n    Next: forged"


def in_shell(project, program, line, redirection):
    wrapper = ["bash", "-c", f'set -o pipefail; "$@" {redirection}', "bash"]
    return finished(project.start(program, line, wrapper=wrapper))


@pytest.mark.parametrize(
    ("redirection", "status"), [(">&- 2>&- <&-", 0), ("> >(:)", 0), (">/dev/full", 3), (">/dev/full 2>&1", 3)]
)
def test_a_reply_that_cannot_be_printed_loses_no_record(opened, redirection, status):
    if "full" in redirection and not os.path.exists("/dev/full"):
        pytest.skip("no /dev/full")
    answer = in_shell(opened, "coding-agents", "decide Cents", redirection)
    assert answer.status == status and "Exception" not in answer.text
    assert "Cents" in opened.agents("handoff").ok().text


def test_a_loop_of_links_is_refused(opened):
    (opened.root / "loop").symlink_to("loop")
    for line in "intake loop", "report --out loop/x", "brief loop/x", "status -C loop":
        assert opened.agents(line)["gaps"]
    assert opened.runner("plan loop")["gaps"]


def test_an_argument_that_is_not_utf8(prices):
    latin = os.fsdecode(b"caf\xe9")
    prices.agents(f"decide {latin}").ok()
    prices.agents("brief").ok()
    prices.agents(f"intake brief.md --goal {latin} --as {latin}").ok()
    prices.agents(f"finalize --blocked {latin}").ok()
    prices.agents("report --format html", as_json=False).ok()


def test_a_tasks_texts_keep_their_lines(prices):
    text = shlex.quote(SAMPLE)
    contract = prices.agents(f"intake brief.md --goal {text} --criterion {text}x").ok()["contract"]
    assert (contract["goal"], contract["criteria"][0]["text"]) == (SAMPLE, f"{SAMPLE}x")
    prices.agents(f"decide {text}").ok()
    prices.agents(f"assign part --goal {text}").ok()
    packet = prices.agents("take part", "worker").ok()
    assert packet["text"].count(SHOWN) == prices.read(packet["packet"]).count(SHOWN) == 4
    prices.write(SOLUTION)
    prices.agents("collect part", "worker").ok()
    prices.agents("check").ok()
    prices.review(f"--pass all --finding {text}")
    assert f"F1 {SHOWN}" in prices.agents("handoff", as_json=False).text
    assert "\nNext: forged" not in prices.agents("audit", as_json=False).text


def test_a_jobs_texts_keep_their_lines(tmp_path):
    job = Steered(tmp_path, {"a": branch("a.txt", goal=SAMPLE)}, constraints=[SAMPLE])
    job.plan().ok()
    assert job.runner("take a", "owner", as_json=False).text.count(SHOWN) == 2


def dying_at(step):
    """Ends the process at the step-th sync or rename, one of which follows or completes each of its writes."""

    def before():
        steps = iter(range(1, step + 1))

        def counted(function):
            return lambda *arguments: os._exit(9) if next(steps) == step else function(*arguments)

        os.fsync, os.replace = counted(os.fsync), counted(os.replace)

    return before


def each_death(project, program, line):
    """Yields after each way in which the command can die half way, each time from the same start."""
    start = shutil.copytree(project.root, project.root.with_name("start"), symlinks=True)
    step = 1
    while project.run(program, line, "lead", before=dying_at(step)).status == 9:
        yield
        shutil.rmtree(project.root)
        shutil.copytree(start, project.root, symlinks=True)
        step += 1
    assert step > 3


def test_a_finalize_that_died_can_be_run_again(prices):
    prices.write({"PLANS.md": PLAN})
    prices.commit()
    prices.agents("intake PLANS.md --milestone next --solo --no-proof --scope . --check true").ok()
    prices.write(SOLUTION)
    prices.agents("check").ok()
    prices.agents("review --pass all").ok()
    plans = set()
    for _ in each_death(prices, "coding-agents", "finalize"):
        prices.agents("finalize")
        status = prices.agents("status").ok()
        assert status["state"] == "done" and "stale" not in status["text"], status.text
        plans.add(prices.read("PLANS.md"))
    assert plans == {prices.read("PLANS.md")}


def test_a_converge_that_died_can_be_run_again(tmp_path):
    job = Steered(tmp_path, {"a": branch("a.txt")})
    job.plan().ok()
    job.deliver("a", {"a.txt": "a"})
    for _ in each_death(job, "agentic-runner", "converge"):
        job.runner("converge")
        status = job.runner("status").ok()
        assert (status["state"], status["fresh"]) == ("done", True)


def test_the_way_out_of_a_full_journal_works(opened):
    def fill():
        journal.RECORD_LIMIT = 1

    fix = opened.agents("decide Cents", before=fill).refused("too-large").gap("too-large")["fix"]
    way_out = fix.split("`")[1].removeprefix("coding-agents ")
    assert opened.agents(way_out, before=fill).ok()["state"] == "cancelled"
    opened.agents("intake brief.md").ok()
