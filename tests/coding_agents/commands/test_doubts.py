"""What `check` finds out beyond the exit status, who answers it, and who gets to see it."""

import threading
import time

import pytest

from support.prices import CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK, START, unit_test

UNTESTED = {"prices/display.py": DISPLAY["prices/display.py"]}
STUBS = {f"prices/stub{n}.py": f"def stub{n}():\n    raise NotImplementedError\n" for n in range(7)}


def kinds(reply):
    return [(doubt["id"], doubt["kind"], doubt["path"]) for doubt in reply["doubts"]]


def test_a_test_removes_the_doubt_and_the_receipt_says_what_is_proved(prices):
    prices.agents(SMALL_TASK).ok()
    prices.write(UNTESTED)
    checked = prices.agents("check").ok()
    assert kinds(checked) == [("Q1", "untested", "prices/display.py")] and "--accept 'Q1: why'" in checked["next"]
    prices.agents("finalize").refused("doubt-open")
    prices.write(DISPLAY)
    checked = prices.agents("check").ok()
    assert checked["doubts"] == [] and "1 test before, 2 now" in checked["text"]
    receipt = prices.finalize()
    assert "1 test red without the change" in receipt["summary"] and "test_decimals" in receipt["proof"]["red"][0]


def test_the_reviewer_answers_and_every_report_shows_it(opened):
    opened.write(UNTESTED)
    opened.agents("check").ok()
    assert "--accept 'Q1: why'" in opened.agents("take review", "reviewer").ok()["next"]
    opened.agents("review --pass all", "reviewer").refused("doubt-open")
    opened.agents("finalize --accept 'Q1: I wrote it'").refused("doubt-open")
    opened.agents("review --pass all --accept 'Q7: Fine'", "reviewer").refused("unknown-id")
    opened.agents("review --pass all --accept 'Q1: Tried <ten> prices'", "reviewer").ok()
    (doubt,) = opened.finalize()["doubts"]
    assert (doubt["answer"], doubt["by"], doubt["answered_as"]) == ("Tried <ten> prices", "reviewer", "reviewer")
    assert "Accepted by the reviewer: Tried" in opened.agents("report", as_json=False).ok().text
    page = opened.agents("report --format html", as_json=False).ok().text
    assert '<span class="doubt">Q1 untested' in page and "&lt;ten&gt;" in page


def test_a_rejection_needs_no_answer_and_only_the_first_concern_gives_one(prices):
    prices.agents("intake brief.md --concern bugs,races --no-proof").ok()
    prices.write({"prices/stub0.py": STUBS["prices/stub0.py"]})
    assert prices.agents("check").ok()["proof"]["state"] == "not-measured"
    prices.review(who="second", slot="review-races")
    prices.agents("take review-bugs", "first").ok()
    prices.agents("review --pass all", "first").refused("doubt-open")
    prices.agents("review --pass all --finding 'A stub'", "first").ok()


def test_many_doubts_are_grouped_and_an_answer_holds_while_its_code_does(prices):
    prices.agents(f"{SMALL_TASK} --no-proof").ok()
    prices.write(STUBS)
    (group,) = prices.agents("check").ok()["doubts"]
    assert group["more"] >= 6 and "stub6" in prices.read(".coding-agents/T1/doubts.txt")
    prices.agents("review --accept 'Q1: For the next task'").ok()
    prices.write({"prices/stub0.py": "# Moved down.\n" + STUBS["prices/stub0.py"]})
    assert prices.agents("check").ok()["doubts"] == []
    prices.write({"prices/stub0.py": STUBS["prices/stub0.py"].replace("Error", "Error('later')")})
    (doubt, *_) = prices.agents("check").ok()["doubts"]
    assert doubt["path"] == "prices/stub0.py"


def test_a_doubt_that_arises_after_the_review_is_asked_about_alone(prices):
    prices.agents("intake brief.md --no-proof --rounds 1").ok()
    prices.write(UNTESTED)
    prices.prove()
    prices.agents("amend --proof --why 'Ask after all'").ok()
    prices.agents("check").ok()
    assert prices.agents("finalize").refused().codes == {"doubt-open"}
    assert "AC1" not in prices.agents("take review", "second").ok()["text"]
    prices.agents("review --accept 'Q1: Only a format'", "second").ok()
    prices.finalize()


def test_a_check_that_was_cut_short_after_its_pass_is_no_way_round(prices):
    prices.agents(SMALL_TASK).ok()
    prices.write(UNTESTED)
    prices.agents("check").ok()
    journal = prices.root / ".coding-agents/T1/journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-1])
    assert prices.agents("finalize").refused().codes == {"check-stale"}
    assert prices.agents("check").ok()["doubts"]


def test_a_fix_that_is_already_written_proves_itself(prices):
    prices.agents(f"{SMALL_TASK} --kind fix").ok()
    prices.write(ODD_TEST | ODD_FIX)
    prices.agents("check").ok()
    assert "test_odd" in prices.finalize("--cause Remainder")["proof"]["fix"]["tests"][0]


@pytest.mark.parametrize("flags", ["", "--no-proof"])
def test_a_slip_during_the_task_proves_no_fix(prices, flags):
    prices.agents(f"{SMALL_TASK} --kind fix {flags}").ok()
    prices.write({"prices/shares.py": START["prices/shares.py"].replace("* n", "* m")})
    assert "did not fail at the baseline" in prices.agents("check").refused("check-failed").text or flags
    prices.write(ODD_FIX)
    prices.agents("check").ok()
    prices.agents("finalize --cause Typo").refused("no-failing-run")


def test_a_linter_with_no_new_complaint_can_be_waived(prices):
    prices.write({"prices/old.py": "# TODO: old\n"})
    prices.commit()
    prices.agents(f"{SMALL_TASK} --check '! grep -rn TODO prices'").ok()
    prices.write(DISPLAY)
    checked = prices.agents("check").refused()
    assert "no new complaint" in checked.gap("check-failed")["message"] and "red without the change" in checked["text"]
    prices.agents("waive check-failed --why 'Red on main'").ok()
    assert prices.agents("audit").ok()["proof"]["red"]
    prices.write({"prices/notes.txt": "TODO: new\n"})
    assert "new since" in prices.agents("check").refused().gap("check-failed")["message"]
    prices.agents("waive check-failed --why Again").refused("not-waivable")


def test_an_audits_doubts_are_its_result(prices):
    prices.git("switch -qc feature")
    prices.write(UNTESTED)
    prices.commit()
    prices.agents(f"intake --kind audit --solo --base main --check '{CHECK}'").ok()
    assert kinds(prices.agents("check").ok()) == [("Q1", "untested", "prices/display.py")]
    assert "1 doubt open" in prices.finalize()["summary"]


def test_a_new_function_is_proved_though_its_tests_cannot_load_without_it(prices):
    prices.agents(SMALL_TASK).ok()
    test = unit_test("double", "double", "double.double(4), 8")
    prices.write({"prices/double.py": "def double(cents):\n    return cents * 2\n", "tests/test_double.py": test})
    checked = prices.agents("check").ok()
    assert checked["proof"]["noticed"] == ["double"] and "notice alterations in 1 changed function" in checked["text"]
    assert "noticed each alteration of: `double`" in prices.agents("report", as_json=False).text


def test_an_answer_does_not_cover_a_second_copy_of_the_code(prices):
    swallowing = "try:\n    RATE = int('{}')\nexcept Exception:\n    pass\n"
    prices.agents(f"{SMALL_TASK} --no-proof").ok()
    prices.write({"prices/rate.py": swallowing.format("a")})
    prices.agents("check").ok()
    prices.agents("review --accept 'Q1: Optional'").ok()
    prices.write({"prices/rate.py": swallowing.format("a") + swallowing.format("b")})
    assert [(doubt["id"], doubt["line"]) for doubt in prices.agents("check").ok()["doubts"]] == [("Q2", 7)]


def test_dropping_a_check_loses_no_doubt_with_the_proof_off(prices):
    prices.agents(f"{SMALL_TASK} --no-proof --check 'test -d prices'").ok()
    prices.write({"prices/stub0.py": STUBS["prices/stub0.py"]})
    assert prices.agents("check").ok()["doubts"]
    prices.agents("amend --check-drop C2 --why Needless").ok()
    assert prices.agents("finalize").refused().codes == {"check-stale"}


def test_a_proof_that_is_turned_on_must_be_made(prices):
    prices.agents(f"{SMALL_TASK} --no-proof").ok()
    prices.write(UNTESTED)
    prices.agents("check").ok()
    prices.agents("amend --proof --why 'Ask after all'").ok()
    assert prices.agents("finalize").refused().codes == {"check-stale"}


def test_a_waiver_is_no_way_round_the_proof(prices):
    prices.agents(f"{SMALL_TASK} --check 'test -d prices'").ok()
    prices.write(UNTESTED | ODD_TEST)
    prices.agents("check").refused("check-failed")
    assert prices.agents("waive check-failed --why Later").ok()["next"].endswith("check")
    assert "Not proved" in prices.agents("report").ok()["text"]
    assert prices.agents("check").ok()["doubts"]
    prices.agents("amend --check-drop C2 --why Needless").ok()
    assert prices.agents("finalize").refused().codes == {"check-stale"}


def test_a_proof_does_not_outlive_the_test_that_it_rests_on(prices):
    prices.agents(f"{SMALL_TASK} --depends C1=prices").ok()
    prices.write(DISPLAY)
    assert prices.agents("check").ok()["proof"]["red"]
    prices.write(dict.fromkeys(DISPLAY.keys() - UNTESTED.keys()))
    assert prices.agents("finalize").refused().codes == {"check-stale"}


def test_a_doubt_about_the_users_file_goes_with_that_file(prices):
    prices.agents(f"{SMALL_TASK} --no-proof").ok()
    prices.write(DISPLAY | {"mine.py": STUBS["prices/stub0.py"]})
    assert prices.agents("check").ok()["doubts"]
    prices.agents("amend --theirs mine.py --why Mine").ok()
    assert prices.agents("check").ok()["doubts"] == []


def test_a_second_proof_that_cannot_be_made_takes_no_doubt_back(prices, tmp_path):
    flaky = f"{CHECK} && (test -d .coding-agents || test ! -e {tmp_path}/broken)"
    prices.agents(SMALL_TASK.replace(CHECK, flaky)).ok()
    prices.write(UNTESTED)
    assert kinds(prices.agents("check").ok()) == [("Q1", "untested", "prices/display.py")]
    (tmp_path / "broken").touch()
    prices.write({"prices/README.md": "Prices.\n"})
    checked = prices.agents("check").ok()
    assert checked["proof"]["state"] != "measured" and kinds(checked) == [("Q1", "untested", "prices/display.py")]


def test_a_test_that_the_audited_branch_lost_is_a_result_and_no_gap(prices):
    prices.write({"tests/test_tax.py": unit_test("tax", "tax", "1, 1")})
    prices.commit()
    prices.git("switch -qc feature")
    prices.git("mv tests/test_tax.py tests/tax_cases.py")
    prices.commit()
    prices.agents(f"intake --kind audit --solo --base main --check '{CHECK}'").ok()
    assert "No longer run" in prices.agents("check").ok()["text"]
    assert prices.finalize()["proof"]["no_longer_run"]


@pytest.mark.parametrize("author", ["lead", None])
def test_an_authors_answer_ends_with_solo(prices, author):
    prices.agents(f"{SMALL_TASK} --no-proof", author).ok()
    prices.write({"prices/stub0.py": STUBS["prices/stub0.py"]})
    prices.agents("check", author).ok()
    prices.agents("review --accept 'Q1: For later'", author).ok()
    prices.agents("amend --no-solo --why 'Have it reviewed'", author).ok()
    assert "Q1" in [doubt["id"] for doubt in prices.agents("audit", author)["doubts"]]


def pausing_for(edit, folder):
    """A check whose first run in the copy waits until `edit` has been called. Each such run adds a line to `runs`."""
    folder.mkdir()

    def edit_when_asked():
        while not (folder / "runs").exists():
            time.sleep(0.05)
        edit()
        (folder / "edited").touch()

    threading.Thread(target=edit_when_asked, daemon=True).start()
    pause = f"echo $PWD >> {folder}/runs; until test -e {folder}/edited; do sleep 0.05; done"
    return f"{CHECK} && (test -z $CODING_AGENTS_COPY || ({pause}))"


def test_an_edit_that_is_undone_during_the_proof_has_it_made_again(prices, tmp_path):
    def edit_and_undo():
        prices.write({"prices/display.py": "broken("})
        prices.write(UNTESTED)

    check = pausing_for(edit_and_undo, tmp_path / "pause")
    prices.write(UNTESTED)
    verified = prices.agents(f"verify --check '{check}'").ok()
    assert (verified["proof"]["state"], len(verified["doubts"])) == ("measured", 1)
    runs_of_one_proof = 2  # The control and the baseline. With broken source, the check ends before it is counted.
    assert len((tmp_path / "pause/runs").read_text().splitlines()) == 2 * runs_of_one_proof


def test_an_edit_that_stays_leaves_no_proof(prices, tmp_path):
    check = pausing_for(lambda: prices.write(STUBS | START), tmp_path / "pause")
    prices.write(UNTESTED | {"prices/shares.py": START["prices/shares.py"] + "# Shares.\n"})
    assert prices.agents(f"verify --check '{check}'").refused().codes == {"check-stale"}


def test_a_proof_that_ran_out_of_time_goes_on_at_the_next_check(prices):
    prices.write({"coding-agents.toml": 'proof = "1s"\n'})
    prices.commit()
    prices.agents(SMALL_TASK.replace(CHECK, f"{CHECK} && (test -z $CODING_AGENTS_COPY || sleep 9)")).ok()
    prices.write(UNTESTED)
    assert prices.agents("check").ok()["proof"]["can_go_on"]
    assert not prices.agents("check").ok()["proof"]["can_go_on"]  # It got no further.
