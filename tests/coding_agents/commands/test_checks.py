import os
import signal

import psutil
import pytest

from support.machines import needs_setsid
from support.prices import CHECK, DISPLAY, ODD_TEST
from support.project import finished
from support.waiting import until


def open_with(project, *checks, flags=""):
    listed = " ".join(f"--check '{check}'" for check in checks)
    project.agents(f"intake --solo --goal Work --scope prices --scope tests {listed} {flags}").ok()
    project.write(DISPLAY)


def is_gone(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("check", ["echo PASS; exit 1", "false | cat", f"{CHECK} || true"])
def test_red_is_never_called_green(prices, check):
    open_with(prices, check)
    prices.write(ODD_TEST)
    prices.agents("check").refused("check-failed")
    prices.agents("finalize").refused("check-failed")


def test_a_runner_that_executed_nothing(prices):
    open_with(prices, f"{CHECK} -k nothing")
    prices.agents("check").refused("no-tests")
    prices.agents("waive no-tests --why 'None yet'").ok()
    prices.finalize()


def test_a_missing_program_is_named_as_that(prices):
    open_with(prices, "no-such-program")
    assert "not installed" in prices.agents("check").refused().gap("check-failed")["message"]


def test_a_check_runs_from_the_root_in_ci_mode_with_no_input(prices):
    open_with(prices, 'test -e brief.md -a "$CI" = 1 -a -z "$(cat)$PYDANTIC_DISABLE_PLUGINS"')
    assert "not counted" in prices.agents("check", cwd="tests").ok().text


def test_one_run_per_tree_and_the_latest_counts(prices, tmp_path):
    open_with(prices, f"echo >> {tmp_path}/runs; test ! -e {tmp_path}/flaky")
    prices.agents("check").ok()
    prices.agents("check").ok()
    assert (tmp_path / "runs").read_text() == "\n"
    (tmp_path / "flaky").touch()
    prices.agents("check --fresh").refused("check-failed")
    prices.agents("finalize").refused("check-failed")
    (tmp_path / "flaky").unlink()
    prices.agents("check").ok()
    assert "also had a failed run on the final tree" in prices.finalize()["notices"][0]


def test_two_agents_share_one_run_and_others_can_record_meanwhile(prices, tmp_path):
    open_with(prices, f"echo >> {tmp_path}/runs; until [ -e {tmp_path}/go ]; do sleep 0.05; done")
    askers = [prices.start("coding-agents", "check", who) for who in ("one", "two")]
    until((tmp_path / "runs").exists)
    prices.agents("decide 'Not held up'").ok()
    (tmp_path / "go").touch()
    assert [finished(asker).status for asker in askers] == [0, 0]
    assert (tmp_path / "runs").read_text() == "\n"


def test_a_check_may_declare_its_paths(prices, tmp_path):
    open_with(prices, f"printf 1 >> {tmp_path}/runs", f"printf 2 >> {tmp_path}/runs", flags="--depends C1=tests")
    for edit in {}, {"prices/new.py": ""}, {"tests/new.py": ""}:
        prices.write(edit)
        prices.agents("check").ok()
    assert sorted((tmp_path / "runs").read_text()) == list("11222")


def test_checks_may_run_side_by_side(prices, tmp_path):
    meet = "touch {0}/{1}; until [ -e {0}/{2} ]; do sleep 0.05; done"
    open_with(
        prices, meet.format(tmp_path, "a", "b"), meet.format(tmp_path, "b", "a"), flags="--parallel all --timeout 60"
    )
    prices.agents("check").ok()


def test_only_runs_what_the_contract_spells(prices):
    open_with(prices, "true", "false")
    prices.agents("check --only true").ok()
    prices.agents("check --only 'touch x'").refused("unknown-id")


def test_a_by_product_is_left_out_until_something_else_edits_it(prices):
    for task in range(2):  # The second task finds the first one's file lying there.
        open_with(prices, "date +%N > junit.xml")
        prices.write({"prices/task.py": f"# {task}"})
        prices.agents("check").ok()
        prices.agents("check --fresh").ok()
        written = prices.read("junit.xml")
        prices.write({"junit.xml": "edited"})
        prices.agents("finalize").refused("out-of-scope")
        prices.write({"junit.xml": written})
        assert prices.finalize()["by_products"] == ["junit.xml"]


def test_a_by_product_that_a_run_by_hand_overwrote_is_no_dead_end(prices):
    open_with(prices, "date +%N > junit.xml")
    prices.agents("check").ok()
    prices.write({"junit.xml": "by hand"})
    prices.agents("check").ok()
    prices.finalize()


def test_what_appears_in_a_running_workers_scope_is_no_by_product(prices):
    open_with(prices, "touch prices/made.txt")
    prices.agents("assign part --goal Part").ok()
    prices.agents("take part", "worker").ok()
    prices.agents("check").ok()
    assert "prices/made.txt" in prices.agents("collect part", "worker").ok()["files"]


@needs_setsid
def test_a_time_out_ends_the_whole_process_tree(prices, tmp_path):
    open_with(prices, f"setsid sleep 300 & echo $! > {tmp_path}/pid; sleep 300", flags="--timeout 2")
    assert "timed out" in prices.agents("check").refused("check-failed").text
    until(lambda: is_gone(tmp_path / "pid"))


def test_a_background_child_does_not_hold_the_check(prices, tmp_path):
    open_with(prices, f"sleep 300 & echo $! > {tmp_path}/pid", flags="--timeout 100")
    prices.agents("check").ok()
    until(lambda: is_gone(tmp_path / "pid"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_the_command_stops_the_check_and_records_nothing(prices, tmp_path, stop):
    open_with(prices, f"echo $$ > {tmp_path}/draft; mv {tmp_path}/draft {tmp_path}/pid; sleep 300")
    checking = prices.start("coding-agents", "check")
    until((tmp_path / "pid").exists)
    checking.send_signal(stop)
    assert finished(checking).status == (-9 if stop == signal.SIGKILL else 130)
    until(lambda: is_gone(tmp_path / "pid"))
    prices.agents("finalize").refused("check-missing")


def test_a_flood_keeps_its_end_and_a_short_reply(prices):
    open_with(prices, "seq 9000000; echo the-end; false")
    reply = prices.agents("check").refused("check-failed")
    assert "the-end" in reply["text"] and len(reply["text"]) < 1000
    assert (prices.root / reply["runs"]["C1"]["log"]).stat().st_size < 40 << 20


def test_secrets_and_escape_codes_reach_neither_log_nor_reply(prices):
    prices.env["API_KEY"] = "swordfish-42"
    open_with(prices, r'printf sword; sleep 0.1; printf "fish-42 \033]0;title\007 $API_KEY"; false')
    reply = prices.agents("check", as_json=False)
    log = next(prices.root.glob(".coding-agents/T1/logs/*")).read_text()
    assert "swordfish" not in log + reply.text and log.count("***") == 2 and "\033" not in reply.text


def test_a_file_that_every_run_rewrites_is_no_dead_end(prices):
    open_with(prices, "date +%N > junit.xml; echo the-failure; false")
    prices.agents("assign part --goal Part").ok()
    prices.agents("take part", "worker").ok()
    assert "the-failure" in prices.agents("check", "worker").refused("check-failed").text
    assert "out-of-scope" not in prices.agents("audit").codes


def test_a_by_product_in_scope_is_pointed_out(prices):
    open_with(prices, "touch prices/late.txt")
    prices.agents("check").ok()
    assert "prices/late.txt" in prices.agents("take review", "reviewer").ok().text
    assert "prices/late.txt" in prices.finalize()["notices"][0]


def test_two_tasks_share_a_pass_on_the_same_tree(prices, tmp_path):
    check = f"echo >> {tmp_path}/runs"
    open_with(prices, check)
    prices.agents(f"intake --solo --goal Docs --scope docs --check '{check}'", "other").ok()
    prices.write({"docs/a.md": "a"})
    for who in "lead", "other":
        prices.agents("check", who).ok()
    prices.agents("finalize", "other").ok()
    assert (tmp_path / "runs").read_text() == "\n"


def test_bytecode_from_before_a_quick_edit_is_not_run(prices):
    open_with(prices, 'PYTHONDONTWRITEBYTECODE= python -c "import prices.rate as r; assert r.RATE == 1"')
    source = prices.root / "prices/rate.py"
    source.write_text("RATE = 1\n")
    prices.agents("check").ok()
    written = source.stat().st_mtime_ns
    source.write_text("RATE = 2\n")
    os.utime(source, ns=(written, written))
    prices.agents("check").refused("check-failed")
