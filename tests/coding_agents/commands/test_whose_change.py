"""Nothing hides a change, and a pass belongs only to the files that it ran on."""

import shlex

import pytest

from support.prices import CHECK, DISPLAY, ODD_TEST, SMALL_TASK, START, Prices
from support.project import finished
from support.waiting import until

BROKEN = {"prices/shares.py": "def split(cents, n):\n    return []\n"}
NOTE = {"prices/__init__.py": "# A note.\n"}
TASK = f"{SMALL_TASK} --no-proof"


def open_with(project, check, flags=""):
    project.agents(f"intake --solo --no-proof --goal Work --scope prices --scope tests --check '{check}' {flags}").ok()


def ignoring(project, rules):
    project.write({".gitignore": rules})
    project.commit()


@pytest.mark.parametrize("afterwards", ["git stash pop -q", "true"])
def test_a_pass_made_on_stashed_files_is_not_the_changes(prices, tmp_path, afterwards):
    once = f"test -e {tmp_path}/stashed || touch {tmp_path}/stashed {tmp_path}/now"
    open_with(prices, f"{once}; if rm {tmp_path}/now; then git stash -q; {CHECK}; {afterwards}; else {CHECK}; fi")
    prices.write(BROKEN)
    prices.agents("check")
    if prices.git("stash list"):
        prices.git("stash pop -q")
    assert prices.agents("finalize").refused().codes & {"check-stale", "check-failed"}
    prices.agents("check").refused("check-failed")


@pytest.mark.parametrize(
    ("edit", "check", "meanwhile", "afterwards"),
    [
        ({"prices/tax.py": None}, "test -e prices/tax.py", "git stash -q", "git stash pop -q"),
        (NOTE, "test ! -e tests", "mv tests ..", "mv ../tests ."),
        (NOTE, "test -e tests/conftest.py", "touch tests/conftest.py", "sleep .1; rm tests/conftest.py"),
        (NOTE, "test ! -e prices/rates.json", "true", "touch prices/rates.json"),
    ],
)
def test_a_pass_that_saw_other_files_is_run_again(prices, edit, check, meanwhile, afterwards):
    open_with(prices, f"if mkdir ../once; then {meanwhile}; {check}; {afterwards}; else {check}; fi")
    prices.write(edit)
    prices.agents("check").refused("check-failed")


@pytest.mark.parametrize("name", ["a{1,2}.txt", "back\\slash", " both ends ", "~", "C:"])
def test_the_way_out_works_for_an_odd_name_that_is_there_or_deleted(prices, name):
    prices.write({f"{name}/old": ""})
    prices.commit()
    open_with(prices, "true")
    prices.write(NOTE | {f"{name}/old": None, f"new/{name}": ""})
    flags = shlex.join(["--theirs", f"{name}/old", "--theirs", f"new/{name}"])
    prices.agents(f"amend {flags} --why Mine").ok()
    assert "out-of-scope" not in prices.agents("audit").codes


@pytest.mark.parametrize("flag", ["--theirs '*'", "--scope-add ':(literal)*'"])
def test_a_file_named_like_a_glob_excuses_no_other(prices, flag):
    open_with(prices, "true")
    prices.write(NOTE | {"*": "", "README.md": "stray"})
    assert "':(literal)*'" in prices.agents("audit").gap("out-of-scope")["fix"]
    prices.agents(f"amend {flag} --why Meant").ok()
    assert [gap["subject"] for gap in prices.agents("audit")["gaps"]] == ["README.md", "C1"]


def test_a_check_that_generates_a_file_runs_twice_and_undoing_it_revives_nothing(prices, tmp_path):
    open_with(prices, f"echo >> {tmp_path}/runs; echo RATE = 7 > prices/tax.py")
    prices.write(NOTE)
    prices.agents("check").ok()
    assert (tmp_path / "runs").read_text() == "\n\n"
    prices.git("checkout prices/tax.py")
    prices.agents("finalize").refused("check-stale")


def test_a_check_that_never_lets_the_tree_settle_names_the_files(prices):
    open_with(prices, "echo X = 1 >> prices/tax.py")
    assert "prices/tax.py" in prices.agents("check").refused().gap("check-stale")["message"]


@pytest.mark.parametrize("saved", ["tests/test_new.py", "prices/new.py", "tests/cases.json", "locked/note.txt"])
def test_source_tests_and_forbidden_files_are_never_by_products(prices, saved):
    open_with(prices, f"mkdir -p locked; test -e {saved} || touch {saved}", "--forbid locked")
    prices.write(NOTE)
    prices.agents("check").ok()
    assert saved in prices.finalize("--blocked Enough")["files"]


def test_a_by_product_named_like_a_glob_hides_no_other_file(prices):
    open_with(prices, 'touch "*"')
    prices.write(NOTE)
    prices.agents("check").ok()
    prices.write({"README.md": "stray"})
    prices.agents("finalize").refused("out-of-scope")


def test_finalize_waits_for_a_running_check(prices, tmp_path):
    flake = tmp_path / "flake"
    open_with(prices, f"test ! -e {flake} || {{ touch {tmp_path}/started; sleep 2; false; }}")
    prices.write(NOTE)
    prices.agents("check").ok()
    flake.touch()
    checking = prices.start("coding-agents", "check --fresh")
    until((tmp_path / "started").exists)
    prices.agents("finalize").refused("check-failed")
    finished(checking).refused("check-failed")


def test_a_narrowed_checkout_is_a_gap_and_its_pass_ends_with_it(prices):
    open_with(prices, "test ! -e tests/test_even.py")
    prices.write(NOTE)
    prices.git("sparse-checkout set prices")
    prices.agents("check").ok()
    assert prices.agents("finalize").refused().gap("checkout-narrowed")["subject"] == "tests"
    prices.git("sparse-checkout disable")
    assert prices.agents("finalize").refused().codes == {"check-stale"}
    prices.git("sparse-checkout set prices")
    prices.agents("amend --theirs tests --why 'They need no tests here'").ok()
    prices.agents("check").ok()
    prices.finalize()


def test_a_receipt_is_stale_once_the_users_own_file_changes(prices):
    open_with(prices, "true")
    prices.write(NOTE | {"README.md": "mine"})
    prices.agents("amend --theirs README.md --why Mine").ok()
    prices.agents("check").ok()
    assert prices.finalize()["left_out"]["README.md"]["reason"] == "user"
    prices.write({"README.md": "mine, again"})
    assert prices.agents("status")["fresh"] is False


def test_earlier_edits_in_scope_are_the_tasks_but_are_no_work(prices):
    prices.write(DISPLAY | {"README.md": "draft"})
    assert "--base HEAD" in prices.agents(TASK).ok()["next"]
    prices.agents("check").ok()
    prices.agents("finalize").refused("no-change")
    prices.write(NOTE)
    prices.agents("check").ok()
    packet = prices.agents("take review", "reviewer").ok().text
    assert "before intake: prices/display.py" in packet and "before intake: README.md" in packet
    receipt = prices.finalize()
    assert (sorted(receipt["files"]), receipt["earlier"]) == (sorted(DISPLAY | NOTE), sorted(DISPLAY))
    assert "README.md" in prices.agents("report", as_json=False).ok().text


def test_a_test_deleted_before_intake_or_before_the_scope_grew_is_noticed(prices):
    prices.write({"tests/test_even.py": None})
    prices.agents("intake --solo --goal Work --scope prices --check true").ok()
    assert "tests-weakened" not in prices.agents("audit").codes
    prices.agents("amend --scope-add tests --why Tests").ok()
    prices.agents("audit").refused("tests-weakened")


def test_the_users_edits_and_what_a_done_receipt_covers_are_not_taken_in(prices):
    prices.write({"prices/tax.py": "RATE = 7\n"})
    for edit, covered in (DISPLAY, 0), (NOTE, 2):
        prices.agents(f"{TASK} --theirs prices/tax.py").ok()
        prices.write(edit)
        prices.agents("check").ok()
        receipt = prices.finalize()
        assert (sorted(receipt["files"]), receipt["covered"]) == (sorted(edit), covered)
        assert list(receipt["left_out"]) == ["prices/tax.py"]


@pytest.mark.parametrize("ending", ["cancel --reason user_stop", "finalize"])
def test_a_closed_neighbour_excuses_only_the_bytes_that_it_left(prices, ending):
    prices.agents("intake --solo --goal Code --scope prices --check true").ok()
    prices.agents("intake --solo --goal Docs --scope docs --scope README.md --check true", "other").ok()
    prices.write(NOTE | {"docs/a.md": "a"})
    prices.agents("check", "other").ok()
    prices.agents(ending, "other").ok()
    assert "out-of-scope" not in prices.agents("audit").codes
    prices.write({"docs/a.md": "b", "README.md": "stray"})
    assert [gap["subject"] for gap in prices.agents("audit")["gaps"] if gap["code"] == "out-of-scope"] == [
        "README.md",
        "docs/a.md",
    ]


def test_a_test_that_a_cancelled_neighbour_deleted_is_still_missed(prices):
    prices.agents("intake --solo --goal Code --scope prices --check true").ok()
    prices.agents("intake --solo --goal Tests --scope tests --check true", "other").ok()
    prices.write({"tests/test_even.py": None})
    prices.agents("cancel --reason user_stop", "other").ok()
    prices.agents("audit").refused("tests-weakened")


def test_a_thread_whose_task_is_closed_comes_upon_no_other(prices):
    prices.agents("intake --solo --goal Code --scope prices --check true").ok()
    prices.agents("intake --solo --goal Docs --scope docs --check true", "other").ok()
    prices.agents("cancel --reason user_stop").ok()
    assert prices.agents("status").ok()["task"] == "T1"
    for line in "check", "finalize", "take review", "assign a --goal A":
        prices.agents(line).refused("which-task")
    assert "T2" not in prices.agents("decide 'For my next task'").ok().text
    prices.agents("check --task T2").ok()
    assert prices.agents("check", "newcomer").ok()["task"] == "T2"


@pytest.mark.parametrize(
    "files",
    [
        {"prices/lib/rates.py": ""},
        {"prices/build/rates.py": ""},
        {"prices/lib/rates.py": '"""Rates generated by the bank."""\nHINT = "Do not edit"'},
        {"prices/tax.py": 'RATES = "lib/rates.json"', "prices/lib/rates.json": ""},
        {".git/info/exclude": "pytest.ini\n", "pytest.ini": ""},
        {"helpers/.gitignore": "*\n", "helpers/rates.py": ""},
        {".git/info/exclude": "conftest.py\n", "conftest.py": ""},
        {".git/info/exclude": "*.log", "tests/test_log.py": 'open("a.log")', "tests/a.log": ""},
        {"prices/tax.py": "from lib.rates import VAT", "lib/rates.py": ""},
    ],
)
def test_source_that_git_ignores_is_a_gap(prices, files):
    ignoring(prices, "lib/\nbuild/\n")
    open_with(prices, "true")
    prices.write(NOTE | files)
    prices.agents("check").ok()
    hidden = prices.agents("finalize").refused().gap("ignored-file")["subject"]
    assert hidden == list(files)[-1]
    prices.agents("waive ignored-file --why 'Only for this machine'").ok()
    prices.write({hidden: None})
    assert prices.agents("finalize").refused().codes == {"check-stale"}


@pytest.mark.parametrize(
    ("line", "is_a_gap"),
    [("from prices.lib.rates import VAT", True), ("import rates", False), ("# lib has the rates", False)],
)
def test_ignored_source_from_before_intake_is_a_gap_once_the_change_relies_on_it(prices, line, is_a_gap):
    prices.write({"prices/tax.py": "from prices.lib import mine\n"} if is_a_gap else {})
    ignoring(prices, "lib/\n")
    prices.write({"prices/lib/rates.py": "", "prices/lib/mine.py": ""})
    open_with(prices, "true")
    prices.write({"prices/tax.py": f"{prices.read('prices/tax.py')}{line}\n"})
    hidden = [gap["subject"] for gap in prices.agents("audit")["gaps"] if gap["code"] == "ignored-file"]
    assert hidden == (["prices/lib/rates.py"] if is_a_gap else [])


def test_caches_dependencies_builds_and_old_files_may_be_ignored(prices):
    ignoring(prices, "env/\ndist/\nmade/\nlocal*.py\n*.log\n")
    prices.write({"local.py": ""})
    prices.agents("intake --solo --goal Work --scope . --check 'mkdir -p made; date > made/by_check.py'").ok()
    generated = {"local_version.py": "# Generated by the build.\n", "dist/app.js": "", "a.log": ""}
    prices.write(NOTE | generated | {"env/pyvenv.cfg": "", "env/a.py": "", "node_modules/a.js": ""})
    prices.agents("check").ok()
    assert prices.finalize()["left_out"] == {"node_modules": {"reason": "cache", "entry": ""}}


def test_ignored_files_that_are_saved_during_a_check_are_not_its_own(prices, tmp_path):
    ignoring(prices, "lib/\n.env\n")
    prices.write({"prices/lib/rates.py": "", ".env": "", "../editor": "date > prices/lib/rates.py; date > .env"})
    open_with(prices, "if mkdir ../once; then sh ../editor; fi", "--forbid .env")
    prices.write(NOTE | {"prices/lib/rates.py": "# Mine.\n"})
    prices.agents("check").ok()
    assert prices.agents("finalize").refused().codes == {"ignored-file", "out-of-scope"}
    prices.write({"prices/lib/rates.py": None})
    prices.agents("finalize").refused("check-stale")


def test_what_a_check_does_in_every_run_costs_one_more_run_once(prices, tmp_path):
    ignoring(prices, "lib/\n")
    habits = "echo >> ../runs; mkdir -p prices/lib; date > prices/lib/a$$.py; touch tests/t; sleep .1; rm tests/t"
    prices.write({"../build": habits})
    open_with(prices, "sh ../build")
    for runs, edit in (2, NOTE), (3, DISPLAY):
        prices.write(edit)
        prices.agents("check").ok()
        assert (tmp_path / "runs").read_text() == "\n" * runs
    prices.finalize()


@pytest.mark.parametrize("target", ["../local/rates.py", "../../rates.py"])
def test_a_new_link_to_what_a_clone_would_lack_is_a_gap(prices, target):
    ignoring(prices, "local/\n")
    prices.write({target.removeprefix("../"): ""})
    open_with(prices, "true")
    (prices.root / "prices/rates.py").symlink_to(target)
    (prices.root / "prices/fine.py").symlink_to("tax.py")
    prices.agents("check").ok()
    assert [gap["subject"] for gap in prices.agents("finalize").refused("ignored-file")["gaps"]] == ["prices/rates.py"]
    prices.agents("waive ignored-file --why 'Only for this machine'").ok()
    prices.write({target.removeprefix("../"): "VAT = 0\n"})
    assert prices.agents("finalize").refused().codes == {"check-stale"}
    prices.agents("check").ok()
    prices.finalize()
    prices.write({target.removeprefix("../"): "VAT = 1\n"})
    assert "(stale" in prices.agents("status", as_json=False).text


def test_a_new_empty_folder_that_the_change_names_is_a_gap(prices):
    open_with(prices, "true")
    prices.write({"prices/tax.py": 'RATES = os.listdir("tests/rates")'})
    for name in "rates", "unused":
        (prices.root / "tests" / name).mkdir()
    assert [gap["subject"] for gap in prices.agents("audit")["gaps"]] == ["tests/rates", "C1"]
    prices.write({"tests/rates/.gitkeep": ""})
    assert prices.agents("audit").codes == {"check-missing"}


@pytest.mark.parametrize("rule", ["", "* text=auto", "* text"])
def test_a_file_that_is_indexed_with_crlf_stays_fresh_when_it_is_committed(prices, rule):
    prices.write({"prices/tax.py": b"RATE = 6\r\n"})
    prices.commit()
    prices.git("config core.autocrlf input")
    prices.write({".git/info/attributes": rule})
    open_with(prices, "true")
    prices.write({"prices/tax.py": b"RATE = 70\r\n"})
    prices.agents("check").ok()
    prices.finalize()
    prices.commit()
    prices.agents("check --receipt .coding-agents/T1/receipt.json").ok()


def test_an_edit_to_dependencies_that_git_would_commit_ends_a_pass(prices):
    open_with(prices, "true")
    prices.write(NOTE | {"node_modules/a/index.js": ""})
    prices.agents("check").ok()
    prices.write({"node_modules/a/index.js": "throw 1"})
    assert prices.agents("finalize").refused().codes == {"check-stale"}


def test_source_that_is_staged_in_a_cache_folder_is_a_change(prices):
    open_with(prices, "true")
    prices.write({".tox/hidden.py": ""})
    prices.git("add -A")
    assert prices.agents("audit").refused().gap("out-of-scope")["subject"] == ".tox/hidden.py"


@pytest.mark.parametrize("edit", [{".env": "DB=test\n"}, {".env": None}, {"data/new.csv": ""}])
def test_a_forbidden_path_is_watched_though_git_ignores_it(prices, edit):
    ignoring(prices, ".env\ndata/\n")
    prices.write({".env": "DB=main\n"})
    open_with(prices, "true", "--forbid .env --forbid data")
    prices.write(NOTE | {".env": "DB=main\n"})
    prices.agents("check").ok()
    assert prices.agents("audit").ok()
    prices.write(edit)
    prices.agents("amend --timeout 60 --why 'No amendment forgets it'").ok()
    (path,) = edit
    assert prices.agents("finalize").refused().gap("out-of-scope")["subject"] == path
    prices.agents(f"amend --theirs {path} --why Mine").ok()
    prices.finalize()


def test_an_unmerged_path_is_a_gap(prices):
    for branch in "other", "main":
        prices.git(f"checkout -q -B {branch} main")
        prices.write({"prices/notes.txt": branch})
        prices.commit()
    open_with(prices, "true")
    with pytest.raises(AssertionError):
        prices.git("merge other")
    prices.agents("check").ok()
    assert prices.agents("finalize").refused().gap("conflict")["subject"] == "prices/notes.txt"
    prices.git("add -A")
    assert prices.agents("finalize").refused().codes == {"conflict"}
    prices.write({"prices/notes.txt": "both"})
    assert prices.agents("finalize").refused().codes == {"check-stale"}


@pytest.mark.parametrize("reflog", ["true", "false"])
def test_a_rebase_never_makes_the_tasks_commit_someone_elses(prices, reflog):
    clone = Prices(prices.root.parent, {}, "clone")
    clone.git(f"config core.logAllRefUpdates {reflog}")
    clone.git(f"pull -q {prices.root} main")
    clone.git("switch -qc feature")
    clone.agents(f"{TASK} --commits").ok()
    clone.write({"tests/test_even.py": None})
    clone.commit()
    prices.write({"NEWS": "news"})
    prices.commit()
    for line in "switch -q main", f"pull -q {prices.root} main", "switch -q feature", "rebase -q main":
        clone.git(line)
    clone.agents("amend --rebase --why Rebased").ok()
    clone.agents("audit").refused("tests-weakened")


def test_what_an_unfinished_task_committed_is_named_to_the_next(prices):
    prices.agents(f"{TASK} --commits").ok()
    prices.write(ODD_TEST | {"README.md": START["README.md"] + "more"})
    prices.commit()
    prices.agents("cancel --reason user_stop").ok()
    assert "tests/test_odd.py" in prices.agents(TASK).ok().text


def test_what_an_unfinished_task_left_out_of_gits_sight_is_named_to_the_next(prices):
    ignoring(prices, ".env\n")
    open_with(prices, "true", "--forbid .env")
    prices.git("sparse-checkout set prices")
    prices.write({".env": "DB=test\n"})
    prices.agents("cancel --reason user_stop").ok()
    assert "git does not show: .env, tests" in prices.agents(TASK).ok().text


@pytest.mark.parametrize("mark", ["assume-unchanged", "skip-worktree"])
def test_an_edit_that_git_overlooks_is_not_done(prices, mark):
    prices.git(f"update-index --{mark} prices/tax.py")
    prices.agents(f"{SMALL_TASK} --no-proof").ok()
    prices.write({"prices/tax.py": "RATE = 7\n"})
    prices.agents("check").ok()
    prices.agents("finalize").refused("ignored-file")
    prices.git(f"update-index --no-{mark} prices/tax.py")
    prices.finalize()


def test_files_in_a_new_repository_of_their_own_are_not_done(prices):
    prices.agents(f"{SMALL_TASK} --no-proof").ok()
    prices.write({"prices/app/main.py": "RATE = 7\n"})
    prices.git("init -q prices/app")
    prices.agents("check").ok()
    assert prices.agents("finalize").refused().gap("ignored-file")["subject"] == "prices/app"
