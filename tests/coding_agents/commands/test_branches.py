"""Git as people use it: rebases, merges, other branches and other work trees."""

import pytest

from support.prices import START, Prices

RATES = "LOW = 7\n" + "".join(f"# Line {number}.\n" for number in range(12)) + "HIGH = 19\n"
OWN, THEIRS = ("HIGH = 19", "HIGH = 20"), ("LOW = 7", "LOW = 8")
TASK = "intake --goal Rates --scope prices --scope tests --check 'test -e README.md' --commits"


def edit(project, old, new):
    project.write({"prices/tax.py": project.read("prices/tax.py").replace(old, new)})


@pytest.fixture
def feature(tmp_path):
    """A task with one commit, on a branch that already had one."""
    project = Prices(tmp_path, START | {"prices/tax.py": RATES})
    project.git("switch -qc feature")
    project.write({"notes.md": "Before the task"})
    project.commit()
    project.agents(TASK).ok()
    edit(project, *OWN)
    project.commit()
    return project


def teammate_commits(project, files=None):
    project.git("switch -q main")
    edit(project, *THEIRS)
    project.write(files or {"README.md": "News", "tests/test_even.py": None})
    project.commit()
    project.git("switch -q feature")


def diff_in(project, packet):
    return project.read(packet["text"].partition(".diff")[0].rpartition(" ")[2] + ".diff")


@pytest.mark.parametrize("update", ["rebase -q main", "merge -q main", "pull -q --rebase . main"])
def test_others_commits_cost_a_check_and_nothing_else(feature, update):
    feature.prove()
    teammate_commits(feature)
    feature.git(update)
    assert feature.agents("audit").refused().codes == {"check-stale"}
    feature.agents("check").ok()
    receipt = feature.finalize()
    assert (list(receipt["files"]), receipt["left_out"]) == (["prices/tax.py"], {})


def test_a_teammates_hunk_is_never_shown_and_a_new_one_of_the_tasks_needs_a_review(feature):
    feature.prove()
    teammate_commits(feature)
    feature.git("rebase -q main")
    edit(feature, "Line 6", "Line six")
    feature.agents("check").ok()
    feature.agents("finalize").refused("review-stale")
    diff = diff_in(feature, feature.agents("take review", "second").ok())
    assert "+# Line six" in diff and "+LOW" not in diff


def test_a_teammates_hunk_merges_with_what_the_branch_had_before_the_task(tmp_path):
    project = Prices(tmp_path, START | {"prices/tax.py": RATES})
    project.git("switch -qc feature")
    edit(project, "Line 6", "Line six")
    project.commit()
    project.agents(TASK).ok()
    edit(project, *OWN)
    project.commit()
    teammate_commits(project)
    project.git("rebase -q main")
    project.agents("check").ok()
    diff = diff_in(project, project.agents("take review", "reviewer").ok())
    assert [line for line in diff.splitlines() if line[:1] == "+" and line[:3] != "+++"] == ["+HIGH = 20"]


def test_undoing_the_rebase_takes_the_baseline_back(feature):
    feature.prove()
    before = feature.git("rev-parse HEAD").strip()
    teammate_commits(feature)
    feature.git("rebase -q main")
    feature.agents("check").ok()
    feature.git(f"reset -q --hard {before}")
    assert list(feature.finalize()["files"]) == ["prices/tax.py"]


@pytest.mark.parametrize("way_back", ["rebase -q main", "merge -q main"])
def test_the_tasks_commit_stays_its_own_when_it_comes_back_from_main(feature, way_back):
    feature.write({"tests/test_even.py": None})
    feature.commit()
    feature.git("switch -q main")
    feature.git("merge -q --no-ff feature -m merged")
    feature.git("switch -q feature")
    teammate_commits(feature, {"README.md": "News"})
    feature.git(way_back)
    codes = feature.agents("audit").refused().codes
    assert "tests-weakened" in codes and "out-of-scope" not in codes


def test_the_tasks_change_stays_its_own_when_it_comes_back_squashed(feature):
    feature.write({"tests/test_even.py": None})
    feature.commit()
    for line in "switch -q main", "merge -q --squash feature", "commit -qm squashed", "switch -q feature":
        feature.git(line)
    feature.git("reset -q --hard main")
    assert "tests-weakened" in feature.agents("audit").codes


def test_the_tasks_hunk_stays_its_own_when_it_is_rebased_elsewhere(feature):
    teammate_commits(feature)
    feature.git("worktree add -q --detach ../elsewhere")
    feature.git("-C ../elsewhere rebase -q main")
    feature.git(f"reset -q --hard {feature.git('-C ../elsewhere rev-parse HEAD')}")
    feature.agents("check").ok()
    diff = diff_in(feature, feature.agents("take review", "reviewer").ok())
    assert "+HIGH = 20" in diff and "+LOW" not in diff


def test_another_branch_names_the_way_back_and_may_have_a_task_of_its_own(feature):
    feature.git("switch -q main")
    assert "git switch feature" in feature.agents("check").refused().gap("wrong-branch")["fix"]
    assert feature.agents("status").ok().codes == {"wrong-branch"}
    feature.agents(f"{TASK} --solo").ok()
    feature.write({"prices/__init__.py": "# Mended.\n"})
    feature.commit()
    feature.agents("check").ok()
    assert list(feature.finalize()["files"]) == ["prices/__init__.py"]
    assert feature.agents("report").ok()["task"] == "T2"
    feature.git("switch -q feature")
    assert list(feature.finish()["files"]) == ["prices/tax.py"]


@pytest.mark.parametrize("move", ["switch -qc second", "branch -m renamed", "checkout -q --detach"])
def test_a_branch_made_from_the_tasks_inherits_it(feature, move):
    feature.git(move)
    feature.write({"README.md": "stray"})
    feature.commit()
    assert feature.agents("audit").refused().gap("out-of-scope")["subject"] == "README.md"


def test_a_branch_that_was_there_before_does_not_until_it_is_bound(prices):
    prices.git("branch older")
    prices.agents(TASK).ok()
    prices.git("switch -q older")
    prices.agents("check").refused("wrong-branch")
    prices.agents("amend --here --why 'Not on main'").ok()
    prices.agents("check").ok()
    prices.git("switch -q main")
    prices.agents("check").refused("wrong-branch")
    assert prices.agents("finalize --blocked Stuck").ok()["state"] == "blocked"


def test_a_worker_in_a_linked_worktree_is_told_where_its_task_is(opened):
    opened.agents("assign part --goal Part").ok()
    opened.git("worktree add -q ../linked")
    assert f"cd {opened.root}" in opened.agents("take part", "worker", cwd="../linked").refused("no-task")["next"]
    opened.agents("intake brief.md", "other", cwd="../linked").ok()


@pytest.mark.parametrize("policy", ["--commits", "--no-commits"])
def test_a_task_reopened_after_a_rebase_shows_no_hunk_of_a_teammate(tmp_path, policy):
    project = Prices(tmp_path, START | {"prices/tax.py": RATES})
    project.git("switch -qc feature")
    project.agents(TASK.replace("--commits", policy)).ok()
    edit(project, *OWN)
    project.finish()
    project.commit()
    teammate_commits(project)
    project.git("switch -q main")
    project.agents("reopen --why Comment").refused("wrong-branch")
    project.git("rebase -q main feature")
    project.agents("reopen --why Comment").ok()
    assert project.agents("audit").refused().codes == {"check-stale"}
    edit(project, "HIGH = 20", "HIGH = 21")
    project.agents("check").ok()
    diff = diff_in(project, project.agents("take review", "second").ok())
    assert "+HIGH = 21" in diff and "+LOW" not in diff


def test_an_expired_reflog_makes_no_commit_anothers(feature):
    feature.git("reflog expire --expire=now --all")
    feature.write({"prices/more.py": ""})
    feature.commit()
    assert set(feature.finish()["files"]) == {"prices/tax.py", "prices/more.py"}


def test_a_needless_amendment_does_not_call_what_was_followed_the_tasks(feature):
    teammate_commits(feature)
    feature.git("rebase -q main")
    said = feature.agents("amend --rebase --why Rebased", as_json=False).ok().stdout
    assert "changed nothing more\n" in said and "still the task's: prices/tax.py\n" in said
