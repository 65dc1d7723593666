"""The user goes on working meanwhile. None of that is a dead end, or costs them their work."""

import pytest

from support.prices import BRIEF, CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK, SOLUTION, Prices, unit_test


def pull(project, files):
    upstream = Prices(project.root.parent, {}, "upstream")
    upstream.git(f"pull -q {project.root} main")
    upstream.write(files)
    upstream.commit()
    project.git(f"pull -q --ff-only {upstream.root} main")


def test_earlier_edits_are_not_blamed(prices):
    mine = {"README.md": "draft", "notes.txt": "mine", "prices/__init__.py": "# mine\n"}
    prices.write(mine)
    prices.agents("intake brief.md --theirs prices/__init__.py").ok()
    prices.write(SOLUTION)
    assert sorted(prices.finish()["files"]) == sorted(SOLUTION)
    assert {name: prices.read(name) for name in mine} == mine


def test_tests_that_already_fail_are_waived_by_name(prices):
    prices.write(ODD_TEST)
    prices.commit()
    prices.agents(SMALL_TASK).ok()
    prices.agents("check").refused("check-failed")
    prices.write(DISPLAY)
    assert "waive check-failed" in prices.agents("check").refused().gap("check-failed")["fix"]
    prices.agents("waive check-failed --why 'Red on main'").ok()
    prices.write({"tests/test_new.py": unit_test("new", "tax", "tax.RATE, 0")})
    prices.agents("check").refused("check-failed")
    prices.write({"tests/test_new.py": None})
    receipt = prices.finalize()
    assert receipt["summary"].startswith("done, 1 test failing")
    assert receipt["notices"][0] == "The failing tests failed at the baseline too"


@pytest.mark.parametrize("check", ["false", f"{CHECK} && false"])
def test_a_failure_that_tests_do_not_explain_cannot_be_waived(prices, check):
    prices.agents(f"intake --solo --goal X --scope . --check '{check}'").ok()
    prices.write(ODD_TEST)
    prices.agents("check").refused("check-failed")
    prices.agents("waive check-failed --why Please").refused("not-waivable")
    prices.agents("waive out-of-scope --why Please").refused("not-waivable")


def test_the_user_saves_a_file_and_then_pulls(solved):
    solved.prove()
    solved.write({"README.md": "mine"})
    assert "--theirs README.md" in solved.agents("finalize").refused("out-of-scope").gap("out-of-scope")["fix"]
    solved.agents("amend --theirs README.md --why 'The user is writing'").ok()
    solved.write({"README.md": "mine, again"})
    pull(solved, {"docs/news.md": "news", "prices/tax.py": "RATE = 20\n", "prices/upstream.py": ""})
    solved.agents("finalize").refused("committed")
    solved.agents("amend --rebase --why Pulled").ok()
    assert solved.agents("finalize").refused().codes == {"check-stale"}
    solved.agents("check").ok()
    assert sorted(solved.finalize()["files"]) == sorted(SOLUTION)
    assert solved.read("README.md") == "mine, again"


def test_a_save_during_the_review_does_not_cost_the_review(solved):
    solved.agents("check").ok()
    solved.agents("take review", "reviewer").ok()
    solved.write({"README.md": "mine"})
    solved.agents("review --pass all", "reviewer").refused("review-stale")
    solved.agents("amend --theirs README.md --why Theirs").ok()
    solved.agents("review --pass all", "reviewer").ok()


def test_a_rebase_keeps_the_failing_run(prices):
    prices.agents(f"{SMALL_TASK} --kind fix").ok()
    prices.write(ODD_TEST)
    prices.agents("check").refused("check-failed")
    prices.write(ODD_FIX)
    pull(prices, {"docs/news.md": "news"})
    prices.agents("amend --rebase --why Pulled").ok()
    prices.agents("check").ok()
    assert prices.finalize("--cause Remainder")["proof"]["fix"]["tests"]


def test_a_rebase_does_not_launder_the_tasks_own_commit(solved):
    solved.write({"tests/test_even.py": None})
    solved.commit()
    assert "against the policy" in solved.agents("amend --rebase --why Pulled").ok().text
    solved.agents("finalize").refused("tests-weakened")


def test_theirs_does_not_free_a_forbidden_file_for_good(solved):
    solved.write({"prices/tax.py": "RATE = 20\n"})
    solved.agents("amend --theirs prices/tax.py --why Theirs").ok()
    assert "out-of-scope" not in solved.agents("audit").codes
    solved.write({"prices/tax.py": "RATE = 0\n"})
    solved.agents("audit").refused("out-of-scope")


def test_the_lockfile_joins_the_scope_while_workers_run(opened):
    opened.agents("assign display --goal Show --scope prices/display.py --scope tests").ok()
    opened.agents("take display", "worker").ok()
    opened.write(DISPLAY | {"uv.lock": "locked"})
    opened.agents("check").ok()
    opened.agents("amend --scope-add uv.lock --why 'A new dependency'").ok()
    opened.agents("collect display", "worker").ok()
    opened.review()
    receipt = opened.finalize()
    assert "uv.lock" in receipt["files"] and "widened the scope by uv.lock" in receipt["notices"][0]


@pytest.mark.parametrize("ending", ["cancel --reason user_stop", "finalize --blocked Stuck"])
def test_stopping_launders_nothing(solved, ending):
    solved.write({"tests/test_even.py": None, "stray.txt": ""})
    solved.agents(ending).ok()
    solved.agents("intake --solo --goal Readme --scope README.md --check true").ok()
    solved.write({"README.md": "new"})
    solved.agents("check").ok()
    assert "stray.txt" in solved.finalize()["notices"][0]
    solved.agents("intake brief.md").ok()
    solved.prove()
    assert solved.agents("finalize").refused().codes == {"tests-weakened"}
    solved.git("checkout tests/test_even.py")
    assert sorted(solved.finish()["files"]) == sorted(SOLUTION)


def test_two_tasks_with_disjoint_scopes_share_a_tree(solved):
    solved.agents("intake --goal Docs --scope tests/data --check true", "other").refused("scope-overlap")
    solved.agents("intake --solo --goal Docs --scope docs --check true", "other").ok()
    assert "--task T1" in solved.agents("check").ok()["next"]
    solved.agents("take review", "reviewer").refused("which-task")
    solved.agents("take review --task T1", "reviewer").ok()
    solved.write({"docs/a.md": "a"})
    solved.agents("review --pass all", "reviewer").ok()
    solved.agents("check", "other").ok()
    assert solved.agents("finalize", "other").ok()["task"] == "T2"
    solved.agents("check").ok()
    assert sorted(solved.finalize()["files"]) == sorted(SOLUTION)


def test_flags_stay_and_ids_are_never_renumbered(prices):
    prices.write({"brief.md": BRIEF.replace("AC1: ", "").replace("AC2: ", "")})
    prices.agents("intake brief.md --check true --forbid ''").ok()
    prices.write({"brief.md": prices.read("brief.md").replace("- [ ] show(cents) has two decimals.\n", "")})
    prices.agents("amend --why Dropped").ok()
    prices.write({"brief.md": prices.read("brief.md").replace("loses no cent.", "is fair.\n- [ ] Another.")})
    prices.agents("amend --why Replaced").ok()
    prices.write({"brief.md": prices.read("brief.md").replace("is fair", "is even")})
    contract = prices.agents("amend --why Changed").ok()["contract"]
    assert [item["id"] for item in contract["criteria"]] == ["AC3", "AC4"]
    assert ([check["command"] for check in contract["checks"]], contract["forbid"]) == (["true"], [])
    overridden, amended, *_ = prices.finalize("--blocked Enough")["notices"]
    assert CHECK in overridden and "prices/tax.py" in overridden and "dropped AC1" in amended


def test_a_linked_worktree_from_a_subfolder_with_git_untouched(prices):
    prices.git("worktree add -q ../linked")
    git_files = {path: path.stat().st_mtime_ns for path in (prices.root / ".git").rglob("*")}
    main, prices.root = prices.root, prices.root.parent / "linked"
    prices.agents("intake ../brief.md --solo", cwd="prices").ok()
    prices.write(SOLUTION)
    prices.agents(f"-C {prices.root}/tests check", cwd="..").ok()
    prices.agents("review --pass all", cwd="prices").ok()
    prices.finalize()
    assert {path: path.stat().st_mtime_ns for path in (main / ".git").rglob("*")} == git_files


def test_secrets_are_neither_copied_nor_shown(prices):
    prices.write({"prices/.env": "KEY=before-42", "notes.txt": "private-42", "prices/draft.py": "# draft"})
    prices.agents("intake brief.md").ok()
    prices.write(SOLUTION | {"prices/.env": "KEY=after-42"})
    prices.finish()
    kept = [path for path in (prices.root / ".coding-agents").rglob("*") if path.is_file()]
    assert [path for path in kept if b"-42\n" in path.read_bytes() or path.read_bytes().endswith(b"-42")] == []
    assert {path.stat().st_mode & 0o77 for path in kept if b"# draft" in path.read_bytes()} == {0}


def test_a_second_task_answers_for_what_the_first_did_in_its_scope(prices):
    prices.agents("intake --solo --goal Code --scope prices --check true").ok()
    prices.write({"tests/test_even.py": None} | ODD_FIX)
    prices.agents("intake --solo --goal Tests --scope tests --check true", "other").ok()
    prices.agents("finalize", "other").refused("tests-weakened")
    prices.agents("check").ok()
    assert "left to other tasks: tests/test_even.py" in prices.finalize()["notices"][0]
    prices.agents("cancel --reason user_stop").refused("which-task")


def test_a_rebase_does_not_launder_a_stray_committed_with_the_work(solved):
    solved.write({"README.md": "stray"})
    solved.commit()
    solved.agents("amend --rebase --why Pulled").ok()
    solved.agents("finalize").refused("out-of-scope")


def test_what_was_pulled_is_not_a_workers_result(opened):
    opened.agents("assign part --goal Part").ok()
    opened.agents("take part", "worker").ok()
    pull(opened, ODD_FIX)
    opened.agents("amend --rebase --why Pulled").ok()
    opened.agents("collect part", "worker").refused("no-change")
    opened.agents("waive no-change --why 'Upstream did it'").ok()
    opened.agents("collect part", "worker").ok()
    opened.agents("finalize").refused("no-change")


def test_decisions_outlive_an_unfinished_task_on_the_same_files(prices):
    prices.agents("decide 'Round down'").ok()
    for scope, expected in ("prices", ["Round down"]), ("docs", []), ("prices/shares.py", ["Round down"]):
        contract = prices.agents(f"intake --goal Work --scope {scope} --check true").ok()["contract"]
        assert [item["text"] for item in contract["decisions"]] == expected
        prices.agents("cancel --reason stale_premise").ok()


def test_a_new_ignore_rule_deletes_nothing(prices):
    prices.write({"out/a.log": "old"})
    prices.agents("intake --solo --goal Ignore --scope .gitignore --check true").ok()
    prices.write({".gitignore": "out/\n"})
    prices.agents("check").ok()
    assert list(prices.finalize()["files"]) == [".gitignore"]


def test_the_brief_may_move(solved):
    solved.git("mv brief.md spec.md")
    assert "--brief" in solved.agents("status")["next"]
    solved.agents("amend --brief spec.md --why Moved").ok()
    assert sorted(solved.finish()["files"]) == sorted(SOLUTION)
