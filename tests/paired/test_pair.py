"""Agentic Runner and Coding Agents, joined only by an order and a receipt."""

import json

import pytest

from support.jobs import ARTICLE, CODE, Steered, branch
from support.prices import BRIEF, CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK, SOLUTION
from support.release_job import ReleaseJob, spawn_calls

COMMENTED = {"prices/display.py": DISPLAY["prices/display.py"] + "# Whole cents.\n"}


def coding(*scope, **keys):
    return {"owner": "coding-agents", "goal": "Mend it", "scope": list(scope), "checks": [CHECK]} | keys


@pytest.fixture
def job(tmp_path):
    job = Steered(tmp_path, {"code": dict(CODE)}, constraints=["Plain words"])
    job.plan().ok()
    return job


@pytest.fixture
def finalized(job):
    task = job.open_task("code")
    job.write(SOLUTION)
    job.close_task("code", task)
    return job


def task_evidence(job, task):
    return json.loads(job.read(f".coding-agents/{task}/receipt.json"))["predicate"]


def test_the_release_job_is_cheap_to_run_and_to_resume(tmp_path):
    release = ReleaseJob(tmp_path)
    cost = release.run()
    assert cost.total <= 15_000
    assert cost.to_resume <= 1_200
    evidence = json.loads(release.project.read(".agentic-runner/J1/receipt.json"))["predicate"]
    assert evidence["outcome"] == "done"
    assert {"prices/display.py", "docs/notes.md", "build/demo.gif"} <= set(evidence["files"])


def test_an_article_paused_for_a_code_hotfix(job):
    job.branches["article"] = branch("docs/article.md", needs=["code"])
    job.amend()
    job.deliver_code("code", SOLUTION)
    job.runner("take article", "article").ok()
    job.runner("pause article --why 'The example is wrong'").ok()
    job.branches["hotfix"] = coding("prices/display.py", needs=["code"])
    job.amend()
    job.deliver_code("hotfix", COMMENTED)
    assert list(task_evidence(job, "T2")["files"]) == ["prices/display.py"]
    assert job.runner("resume article").ok()["drift"] == ["prices/display.py"]
    assert job.standings() == {"code": "delivered", "article": "stale", "hotfix": "delivered"}
    job.deliver("article", ARTICLE)
    job.converge().ok()


def test_two_coding_branches_and_a_writer_share_one_tree(tmp_path):
    branches = {"show": coding(*DISPLAY), "split": coding(*ODD_FIX, *ODD_TEST), "article": branch("docs/article.md")}
    job = Steered(tmp_path, branches)
    job.plan().ok()
    show, split = job.open_task("show"), job.open_task("split")
    job.write(DISPLAY)
    job.agents(f"check {show}", "show").ok()
    job.agents(f"take review {show}", "reviewer").ok()
    job.write(ODD_FIX | ODD_TEST)
    job.deliver("article", ARTICLE)
    job.close_task("split", split)
    job.agents(f"review --pass all {show}", "reviewer").ok()
    job.agents(f"finalize {show}", "show").ok()
    for name in "show", "split":
        job.runner(f"deliver {name}", name).ok()
    assert job.runner("check").ok()["text"] == "1/1 checks passed, 1 already run"
    job.runner("converge").ok()


def test_an_ignored_output_does_not_make_a_coding_check_run_again(job):
    job.branches["demo"] = branch("build/demo.gif", needs=["code"])
    job.amend()
    job.deliver_code("code", SOLUTION)
    job.deliver("demo", {"build/demo.gif": "GIF"})
    job.runner("converge").ok()


def test_code_is_reopened_under_its_hotfix(job):
    job.deliver_code("code", SOLUTION)
    job.branches["hotfix"] = coding("prices/display.py", needs=["code"])
    job.amend()
    job.deliver_code("hotfix", COMMENTED)
    job.write({"prices/__init__.py": "# Prices.\n"})
    assert job.standings() == {"code": "stale", "hotfix": "stale"}
    job.deliver_code("code")
    assert list(task_evidence(job, "T3")["files"]) == ["prices/__init__.py"]
    job.deliver_code("hotfix")
    job.converge().ok()


def test_a_pull_under_an_open_task_is_adopted_by_both(job):
    job.git("checkout -q -b upstream")
    job.write({"prices/pulled.py": "", "README.md": "pulled\n"})
    job.git("add prices README.md")
    job.git("commit -q -m upstream")
    job.git("checkout -q main")
    job.git("reflog expire --expire=all --all")
    task = job.open_task("code")
    job.write(SOLUTION)
    job.git("merge -q upstream")
    job.agents(f"amend --rebase --why Pulled {task}", "code").ok()
    job.close_task("code", task)
    assert "--rebase" in job.runner("deliver code", "code").refused("receipt-mismatch")["next"]
    job.amend("--rebase")
    job.runner("deliver code", "code").ok()
    assert set(job.evidence()["files"]) == set(SOLUTION)


def test_a_check_from_the_brief_is_run_on_the_final_tree(job):
    job.branches = {"code": CODE | {"checks": []}, "shadow": branch("unittest.py")}
    job.amend()
    job.deliver_code("code", SOLUTION)
    job.deliver("shadow", {"unittest.py": "raise SystemExit(1)\n"})
    job.converge().refused("check-failed")


def test_a_stale_coding_branch_reviews_only_what_changed(finalized):
    job = finalized
    job.runner("deliver code", "code").ok()
    job.write(COMMENTED)
    job.converge().refused("branch-stale")
    job.runner("deliver code", "code").refused("receipt-mismatch")
    task = job.open_task("code")
    job.agents(f"check {task}", "code").ok()
    packet = job.agents(f"take review {task}", "reviewer of " + task, as_json=False).ok().text
    diff = job.read(next(word for word in packet.split() if word.endswith(".diff")))
    assert [line for line in diff.splitlines() if line[:1] in "+-" and line[:3] not in ("+++", "---")] == [
        "+# Whole cents."
    ]
    assert "changed after delivery" in packet
    job.close_task("code", task)
    job.runner("deliver code", "code").ok()
    job.converge().ok()


def test_code_whose_input_changed_may_stay_as_it_is(job):
    job.branches = {"spec": branch("docs/spec.md"), "code": CODE | {"needs": ["spec"]}}
    job.amend()
    job.deliver("spec", {"docs/spec.md": "one\n"})
    job.deliver_code("code", SOLUTION)
    job.deliver("spec", {"docs/spec.md": "two\n"})
    job.deliver_code("code")
    assert task_evidence(job, "T2")["files"] == {}
    job.converge().ok()


@pytest.mark.parametrize("edit", [COMMENTED, {"prices/new.py": ""}, {"tests/test_odd.py": None}])
def test_a_receipt_does_not_cover_a_later_edit(finalized, edit):
    finalized.write(edit)
    assert next(iter(edit)) in finalized.runner("deliver code", "code").refused("receipt-mismatch").text
    finalized.deliver_code("code", SOLUTION if None in edit.values() else None)
    finalized.converge().ok()


def test_editing_before_take_is_reviewed(job):
    job.write(DISPLAY)
    job.deliver_code("code", ODD_FIX | ODD_TEST)
    assert set(task_evidence(job, "T1")["files"]) == set(SOLUTION)


def test_editing_between_take_and_intake_is_reviewed(job):
    job.runner("take code", "code").ok()
    job.write(DISPLAY)
    job.deliver_code("code", COMMENTED)
    assert set(task_evidence(job, "T1")["files"]) == set(DISPLAY)


def test_cancelling_the_job_launders_nothing(job):
    job.runner("take code", "code").ok()
    job.write(DISPLAY)
    job.runner("cancel --reason user_stop").ok()
    job.plan().ok()
    job.deliver_code("code", ODD_FIX | ODD_TEST)
    assert set(task_evidence(job, "T1")["files"]) == set(SOLUTION)


def test_work_delivered_without_a_receipt_is_reviewed_once_it_needs_one(job):
    job.branches["code"]["owner"] = "intern"
    job.amend()
    job.deliver("code", SOLUTION)
    job.branches["code"]["owner"] = "coding-agents"
    job.amend()
    assert set(job.order("code")["changed"]) == set(SOLUTION)


def test_only_a_done_receipt_for_this_order_delivers(job):
    task = job.open_task("code")
    job.write(SOLUTION)
    job.runner("deliver code --unchanged x", "code").refused("receipt-missing")
    job.agents(f"finalize --blocked Stuck {task}", "code").ok()
    job.runner("deliver code", "code").refused("receipt-mismatch")
    blocked = job.read(".coding-agents/T1/receipt.json")
    beside = job.runner("take code", "code").ok()["order"].replace(".json", ".receipt.json")
    for text in blocked.replace('"blocked"', '"done"'), "{":
        job.write({beside: text})
        job.runner("deliver code", "code").refused("receipt-mismatch")
    job.deliver_code("code")


def test_a_waiver_shows_in_the_jobs_receipt(job):
    task = job.open_task("code")
    job.write(DISPLAY | ODD_TEST)
    job.agents(f"check {task}", "code").refused("check-failed")
    job.agents(f"waive check-failed --why 'Splitting comes later' {task}", "code").ok()
    job.close_task("code", task)
    job.runner("deliver code", "code").ok()
    evidence = job.evidence()
    assert evidence["summary"].startswith("done, 1 test failing")
    assert any("Splitting comes later" in notice for notice in evidence["notices"])


def test_a_waived_failure_has_a_way_out_once_the_tree_moves(job):
    job.branches["article"] = branch("docs/article.md")
    job.amend()
    task = job.open_task("code")
    job.write(DISPLAY | ODD_TEST)
    job.agents(f"check {task}", "code").refused("check-failed")
    job.agents(f"waive check-failed --why Later {task}", "code").ok()
    job.close_task("code", task)
    job.runner("deliver code", "code").ok()
    job.deliver("article", ARTICLE)
    assert "waive check-failed" in job.converge().refused("check-failed").gap("check-failed")["fix"]
    job.runner("waive check-failed --why 'The same test'", "code").refused("not-yours")
    job.runner("waive check-failed --why 'The same test'").ok()
    evidence = job.evidence()
    assert evidence["summary"].startswith("done, 1 check failing")
    assert any("The same test" in notice for notice in evidence["notices"])


def test_taking_again_keeps_the_order_of_an_open_task(job):
    task = job.open_task("code")
    order = job.runner("take code", "code").ok()["order"]
    job.write(SOLUTION | {"brief.md": BRIEF.replace("[ ]", "[x]"), "docs/brief.md": "An article.\n"})
    job.branches["article"] = branch("docs/article.md", brief="docs/brief.md", checks=["touch junit.xml"])
    job.amend()
    job.deliver("article", ARTICLE)
    job.runner("report --out report.md").ok()
    assert job.runner("take code --over", "another").ok()["order"] == order
    assert job.agents(f"intake --order {order}", "another").ok()["task"] == "T1"
    job.close_task("another", task)
    job.runner("deliver code", "another").ok()
    job.converge().ok()


def test_an_open_task_moves_to_an_amended_order(job):
    task = job.open_task("code")
    job.write(SOLUTION)
    job.keys["constraints"] = ["Plain words", "No floats"]
    job.amend()
    step = job.runner("take code", "code").ok()["next"]
    step = job.agents(step.removeprefix("coding-agents "), "code").refused("superseded")["next"]
    job.agents(step.removeprefix("coding-agents "), "code").ok()
    job.close_task("code", task)
    job.runner("deliver code", "code").ok()
    assert "No floats" in task_evidence(job, "T1")["contract"]["constraints"]


def test_a_tasks_by_products_and_spelling_carry_over(job):
    job.branches["code"]["checks"] = [f"cd {job.root} && date +%N > junit.xml"]
    job.amend()
    job.deliver_code("code", SOLUTION)
    assert job.runner("check").ok()["text"] == "2/2 checks passed, 2 already run"
    assert str(job.root) not in job.read(job.runner("converge").ok()["receipt"])


def test_a_delegated_branch_spawns_one_layer_and_no_more(job):
    for thread, parent, depth in ("code", "lead", 1), ("worker", "code", 2), ("deeper", "worker", 3):
        job.thread(thread, parent, depth)
    task = job.open_task("code")
    assert spawn_calls(job.agents(f"assign part --goal Show --scope prices {task}", "code").ok()["next"])
    job.agents(f"take part {task}", "deeper").refused("too-deep")
    job.agents(f"take part {task}", "worker").ok()


def test_a_branch_that_cannot_spawn_returns_for_its_reviewer(job):
    job.thread("code", "lead", runtime="v1")
    task = job.open_task("code")
    job.write(SOLUTION)
    assert job.agents(f"check {task}", "code").ok()["next"].startswith("end your turn, asking your parent")
    assert "if an owner asks for a spawn" in job.runner("status")["next"]


def test_a_reopened_branch_finds_its_open_task_and_no_other(job):
    job.branches["tool"] = coding("tool")
    job.amend()
    task, other = job.open_task("code"), job.open_task("tool")
    job.write(SOLUTION)
    job.runner("cancel code --reason stale_timeout").ok()
    job.amend()
    order = job.runner("take code", "fresh").ok()["order"]
    job.agents(f"amend --order {order} --why Again {other}", "fresh").refused("order-invalid")
    step = job.agents(f"intake --order {order}", "fresh").refused("superseded")["next"]
    job.agents(step.removeprefix("coding-agents "), "fresh").ok()
    job.close_task("fresh", task)
    job.runner("deliver code", "fresh").ok()


def test_taking_delivered_code_again_needs_a_task_only_for_a_change(job):
    job.deliver_code("code", SOLUTION)
    job.runner("take code", "code").ok()
    job.write(COMMENTED)
    job.runner("deliver code", "code").refused("receipt-missing")
    job.write(SOLUTION)
    job.runner("deliver code", "code").ok()
    job.keys["constraints"] = ["No floats"]
    job.amend()
    job.runner("take code", "code").ok()
    job.runner("deliver code", "code").refused("receipt-missing")


@pytest.mark.parametrize("line", ["check", "check code"])
def test_a_receipts_check_is_not_run_again_before_delivery(finalized, line):
    assert finalized.runner(line, "code").ok()["text"] == "1/1 checks passed, 1 already run"


def test_a_receipt_does_not_erase_a_later_failure(job, tmp_path):
    job.branches["code"]["checks"] = [f"test ! -e {tmp_path}/broken"]
    job.amend()
    task = job.open_task("code")
    job.write(SOLUTION)
    job.close_task("code", task)
    (tmp_path / "broken").touch()
    job.runner("check --fresh").refused("check-failed")
    job.runner("deliver code", "code").ok()
    job.runner("converge").refused("check-failed")


def test_a_by_product_that_all_checks_write_spoils_no_review(tmp_path):
    checks = ["date +%N > junit.xml"]
    show, split = coding(*DISPLAY, checks=checks), coding(*ODD_FIX, checks=checks)
    job = Steered(tmp_path, {"show": show, "split": split, "article": branch("docs/article.md", checks=checks)})
    job.plan().ok()
    show, split = job.open_task("show"), job.open_task("split")
    job.write(DISPLAY | ODD_FIX)
    job.agents(f"check {show}", "show").ok()
    job.agents(f"take review {show}", "reviewer").ok()
    job.close_task("split", split)
    job.deliver("article", ARTICLE)
    job.agents(f"review --pass all {show}", "reviewer").ok()
    job.agents(f"finalize {show}", "show").ok()
    for name in "show", "split":
        job.runner(f"deliver {name}", name).ok()
    assert job.evidence()["by_products"] == ["junit.xml"]
    assert "written by a check or a report: `junit.xml`" in job.runner("report", as_json=False).text


def test_a_by_product_that_is_edited_after_the_receipt_needs_a_review(job):
    job.branches["code"]["checks"] = ["touch prices/table.py"]
    job.amend()
    task = job.open_task("code")
    job.write(SOLUTION)
    job.close_task("code", task)
    job.write({"prices/table.py": "RATES = {}\n"})
    assert "prices/table.py" in job.runner("deliver code", "code").refused("receipt-mismatch").text


def test_a_root_with_no_subagents_is_not_sent_to_a_parent(job):
    job.thread("code", runtime="disabled")
    task = job.open_task("code")
    job.write(SOLUTION)
    assert "amend --solo" in job.agents(f"check {task}", "code").ok()["next"]


def test_what_a_cancelled_task_left_out_is_named_by_the_job(job):
    job.branches["code"]["checks"] = ["test -e prices/table.csv || touch prices/table.csv"]
    job.amend()
    task = job.open_task("code")
    job.agents(f"check {task}", "code").ok()
    job.agents(f"cancel --reason user_stop {task}", "code").ok()
    job.deliver_code("code", SOLUTION)
    assert job.evidence()["by_products"] == ["prices/table.csv"]


@pytest.mark.parametrize("closing", ["finalize", "finalize --blocked Stuck"])
def test_only_a_finished_task_beside_a_job_is_no_stray_change(tmp_path, closing):
    job = Steered(tmp_path, {"article": branch("docs/article.md")})
    job.plan().ok()
    job.deliver("article", ARTICLE)
    job.agents(SMALL_TASK, "coder").ok()
    job.write(DISPLAY)
    job.converge().refused("out-of-scope")
    job.agents("check", "coder").ok()
    job.agents("review --pass all", "coder").ok()
    job.agents(closing, "coder").ok()
    if closing == "finalize":
        assert job.left_out("neighbour") == set(DISPLAY)
    else:
        job.converge().refused("out-of-scope")


def test_rejected_code_needs_a_new_task_and_takes_no_touch_up(job):
    job.branches["code"] |= {"approver": "maintainer"}
    job.amend()
    job.deliver_code("code", SOLUTION)
    job.write(COMMENTED)
    job.runner("approve code --as maintainer").refused("branch-stale")
    job.write(SOLUTION)
    job.runner("reject code --as maintainer --why 'Say whole cents'").ok()
    task = job.open_task("code")
    job.runner("deliver code", "code").refused("no-change")
    job.write(COMMENTED)
    job.agents(f"check {task}", "code").ok()
    assert "Say whole cents" in job.agents(f"take review {task}", f"reviewer of {task}").ok().text
    job.close_task("code", task)
    job.runner("deliver code", "code").ok()
    job.runner("approve code --as maintainer").ok()
    job.converge().ok()


def test_a_tasks_doubt_and_its_answer_reach_the_jobs_report(job):
    job.agents(f"intake --order {job.runner('take code', 'code').ok()['order']}", "code").ok()
    job.write(SOLUTION | {"prices/levy.py": "def tax(cents):\n    raise NotImplementedError\n"})
    ids = ",".join(doubt["id"] for doubt in job.agents("check", "code").ok()["doubts"])
    job.agents("take review", "reviewer").ok()
    job.agents(f"review --pass all --accept '{ids}: Tax comes next week'", "reviewer").ok()
    job.agents("finalize", "code").ok()
    job.runner("deliver code", "code").ok()
    report = job.runner("report", as_json=False).ok().text
    assert "Doubt at prices/levy.py" in report and "Its reviewer answered: Tax comes next week" in report
