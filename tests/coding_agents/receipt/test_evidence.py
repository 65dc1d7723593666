"""Done needs checks that passed, and a review that passed, on these very files."""

import os

import pytest

from support.prices import BRIEF, CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK, SOLUTION, START


def test_a_small_change_takes_three_commands(prices):
    prices.agents(SMALL_TASK).ok()
    prices.write(DISPLAY)
    prices.agents("check").ok()
    receipt = prices.finalize()
    assert sorted(receipt["files"]) == sorted(DISPLAY)
    assert receipt["runs"][0]["counts"]["passed"] == 2
    assert "self-reviewed" in receipt["summary"]


def test_a_refusal_lists_every_gap_at_once(solved):
    solved.write({"stray.txt": "x", "tests/test_even.py": None, "brief.md": BRIEF + "\nMore.\n"})
    solved.commit()
    expected = {"brief-changed", "committed", "out-of-scope", "tests-weakened", "check-missing", "review-missing"}
    assert solved.agents("finalize").refused().codes == expected
    assert solved.agents("audit").refused().codes == expected


def test_nothing_changed(opened):
    opened.prove()
    assert opened.agents("finalize").refused().codes == {"no-change"}
    opened.agents("waive no-change --why 'It already worked'").ok()
    assert "It already worked" in opened.finalize()["notices"][0]


@pytest.mark.parametrize(
    "edit",
    [
        lambda p: p.write({"prices/__init__.py": " "}),
        lambda p: p.write({"prices/new.py": ""}),
        lambda p: (p.root / "prices/display.py").chmod(0o755),
        lambda p: p.git("mv prices/__init__.py prices/other.py"),
    ],
    ids=["byte", "new file", "mode", "name"],
)
def test_any_change_outdates_the_pass_and_the_verdict(solved, edit):
    solved.prove()
    edit(solved)
    solved.agents("finalize").refused("check-stale", "review-stale")


def test_touching_staging_and_going_back_outdate_nothing(solved):
    solved.prove()
    solved.write({"prices/display.py": "broken"})
    solved.agents("check").refused("check-failed")
    solved.write(DISPLAY)
    os.utime(solved.root / "README.md", (1, 1))
    solved.git("add -A")
    solved.finalize()


@pytest.mark.parametrize("path", ["README.md", "prices/tax.py", "prices2/x.py", "lib/prices/x.py"])
def test_an_edit_outside_the_scope_is_refused_even_once_committed(solved, path):
    solved.agents("amend --commits --why allowed").ok()
    solved.write({path: "RATE = 7\n"})
    solved.commit()
    solved.prove()
    gaps = solved.agents("finalize").refused()["gaps"]
    assert [(gap["code"], gap["subject"]) for gap in gaps] == [("out-of-scope", path)]


def test_a_deleted_test_is_waived_by_name_only(solved):
    solved.write({"tests/test_even.py": None})
    solved.prove()
    assert "test_even" in solved.agents("finalize").refused("tests-weakened").gap("tests-weakened")["subject"]
    solved.agents("waive tests-weakened --why retired").ok()
    assert "retired" in solved.finalize()["notices"][0]


def test_a_test_that_was_uncommitted_at_intake_is_guarded_too(prices):
    prices.write(DISPLAY)
    prices.agents("intake brief.md").ok()
    prices.write({"tests/test_display.py": None} | ODD_FIX)
    prices.agents("finalize").refused("tests-weakened")


def test_a_hollowed_out_script_is_weakening(prices):
    prices.write({"test.sh": f"{CHECK}\n"})
    prices.commit()
    prices.agents("intake --solo --goal Prices --scope . --check 'sh test.sh'").ok()
    prices.write({"test.sh": "true\n"})
    prices.agents("check").refused("no-tests")
    prices.agents("finalize").refused("tests-weakened")


def test_ticks_are_no_change_of_the_brief_but_words_are(solved):
    solved.write({"brief.md": BRIEF.replace("[ ]", "[x]").replace("\n", "\r\n")})
    assert "brief-changed" not in solved.agents("audit").codes
    solved.write({"brief.md": None})
    solved.agents("finalize").refused("brief-changed")


def test_a_fix_with_no_proof_needs_a_failing_run_and_a_cause(prices):
    prices.agents(f"{SMALL_TASK} --kind fix --no-proof").ok()
    prices.write(ODD_TEST | ODD_FIX)
    prices.agents("check").ok()
    assert prices.agents("finalize").refused().codes == {"no-failing-run", "no-cause"}
    prices.write({"prices/shares.py": START["prices/shares.py"]})
    prices.agents("check").refused("check-failed")
    prices.write(ODD_FIX)
    receipt = prices.finalize("--cause 'The remainder was dropped'")
    assert (receipt["cause"], receipt["failing_run"]["counts"]["failed"]) == ("The remainder was dropped", 1)


@pytest.mark.parametrize(
    "before_the_fix", ["no-such-program", "sleep 30", f"{CHECK} -k nothing", f"{CHECK} -k nothing; exit 4"]
)
def test_a_run_that_tested_nothing_is_no_proof_of_a_fix(prices, before_the_fix):
    check = f"if [ -e tests/test_odd.py ]; then {CHECK}; else {before_the_fix}; fi"
    prices.agents(f"intake --solo --kind fix --no-proof --goal Fix --scope . --timeout 2 --check '{check}'").ok()
    prices.agents("check").refused()
    prices.write(ODD_TEST | ODD_FIX)
    prices.agents("check").ok()
    prices.agents("finalize --cause Remainder").refused("no-failing-run")


def test_a_later_time_out_does_not_erase_a_failure(prices, tmp_path):
    check = f"[ ! -e {tmp_path}/hang ] || sleep 30; [ -e tests/test_odd.py ]"
    prices.agents(f"intake --solo --kind fix --no-proof --goal Fix --scope . --timeout 2 --check '{check}'").ok()
    prices.agents("check").refused("check-failed")
    (tmp_path / "hang").touch()
    assert "timed out" in prices.agents("check").text
    (tmp_path / "hang").unlink()
    prices.write(ODD_TEST)
    prices.agents("check").ok()
    prices.finalize("--cause Remainder")


def test_an_audit_reports_failures_and_changes_nothing(prices):
    prices.write(ODD_TEST)
    prices.agents(f"intake --kind audit --goal 'Is it right?' --check '{CHECK}'").ok()
    prices.agents("finalize").refused("check-missing", "review-missing")
    prices.agents("check").ok()
    prices.review("--fail 'AC1: it is not' --finding 'prices/shares.py:2 drops a cent'")
    prices.agents("take repair", "repairer").refused("not-ready")
    prices.write(ODD_FIX)
    prices.agents("finalize").refused("out-of-scope")
    prices.git("checkout prices")
    receipt = prices.finalize()
    assert (receipt["outcome"], receipt["runs"][0]["outcome"], len(receipt["findings"])) == ("done", "failed", 1)


def test_an_audit_of_a_branch_reviews_its_diff(prices):
    prices.git("checkout -q -b feature")
    prices.write(DISPLAY)
    prices.commit()
    prices.agents("intake --kind audit --base main").ok()
    diff = prices.agents("take review", "reviewer").ok()["text"].split("Diff, 2 files: ")[1].split()[0]
    assert "+    return f" in prices.read(diff)
    prices.agents("review --pass all", "reviewer").ok()
    assert prices.finalize()["files"] == {}


def test_the_receipt_stays_fresh_through_a_commit_and_no_further(solved):
    solved.finish()
    solved.write({"brief.md": BRIEF.replace("[ ]", "[x]")})
    solved.commit()
    assert solved.agents("status").ok()["fresh"] is True
    solved.agents("audit").ok()
    assert solved.git("status --porcelain --ignored") == "!! .coding-agents/\n"
    solved.write({"README.md": "later"})
    assert solved.agents("status").ok()["fresh"] is False


def test_a_receipt_holds_no_secret_or_home_path(prices):
    prices.env |= {"DEPLOY_TOKEN": "swordfish-42", "HOME": str(prices.root.parent)}
    prices.agents(f"intake --solo --goal 'Use swordfish-42' --scope . --check 'ls {prices.root}/prices'").ok()
    prices.write(SOLUTION)
    prices.agents("check").ok()
    text = prices.read(prices.agents("finalize").ok()["receipt"])
    assert "swordfish" not in text and str(prices.root.parent) not in text and "ls ./prices" in text


def test_a_password_that_is_also_a_files_name_breaks_no_check(prices):
    prices.env["DB_PASSWORD"] = "display"
    prices.agents("intake --solo --goal Show --scope . --check 'test -f prices/display.py'").ok()
    prices.write(ODD_FIX)
    prices.agents("check").ok()
    assert prices.finalize()["contract"]["checks"][0]["command"] == "test -f prices/display.py"


def test_an_audit_needs_its_checks_to_have_run(prices):
    prices.agents("intake --kind audit --solo --goal Audit --check no-such-program").ok()
    prices.agents("check").refused("check-failed")
    prices.agents("finalize").refused("check-failed")


def test_deleting_the_regression_test_is_no_fix(prices):
    prices.agents(f"{SMALL_TASK} --kind fix").ok()
    prices.write(ODD_TEST)
    prices.agents("check").refused("check-failed")
    prices.write(dict.fromkeys(ODD_TEST) | {"prices/__init__.py": "# fixed\n"})
    prices.agents("check").ok()
    prices.agents("finalize --cause Remainder").refused("no-failing-run")


def test_a_test_file_that_did_not_load_is_no_proof(prices):
    prices.agents("intake --solo --kind fix --no-proof --goal Fix --scope . --check 'python -B -m pytest -q'").ok()
    prices.write({"tests/test_odd.py": "def (:\n"})
    prices.agents("check").refused("check-failed")
    prices.write(ODD_TEST | ODD_FIX)
    prices.agents("check").ok()
    prices.agents("finalize --cause Remainder").refused("no-failing-run")


def test_the_receipt_says_when_fewer_tests_ran_than_at_the_baseline(prices):
    prices.write(DISPLAY)
    prices.commit()
    prices.agents(f"{SMALL_TASK} --no-proof").ok()
    prices.agents("check").ok()
    prices.write({"tests/test_display.py": None})
    prices.agents("waive tests-weakened --why Retired").ok()
    prices.agents("check").ok()
    assert "C1 executed 1 test, against 2 at the baseline" in prices.finalize()["notices"]
