"""A secret that one shell knew shows in no later one, whichever way it came in."""

import shlex

from support.jobs import Steered, branch
from support.prices import BRIEF, CHECK, SOLUTION, unit_test

VALUE = "planted9f8e7d6c5b4a3928" * 12
TOKEN = "ghp_planted" + "0aB1" * 8


def recorded(project):
    """All state but the copies of uncommitted files, from which diffs are made."""
    folders = [project.root / ".coding-agents", project.root / ".agentic-runner"]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file() and "_blobs" not in path.parts]
    return [path.name for path in files if b"planted" in path.read_bytes()]


def open_to_others(folder):
    return [path.name for path in [folder, *folder.rglob("*")] if path.stat().st_mode & 0o077]


def test_a_task_records_no_secret(prices):
    prices.env["DEPLOY_KEY"] = VALUE
    prices.write({"brief.md": BRIEF.replace("Show and split", f"With {VALUE}, show and split") + f"\nUse {VALUE}.\n"})
    told = [prices.agents(f"intake brief.md --check '{CHECK}' --check 'echo $DEPLOY_KEY'").ok()]
    told += [prices.agents(f"decide 'Sign with {VALUE}'").ok(), prices.agents(f"assign part --goal 'Try {TOKEN}'").ok()]
    told.append(prices.agents("take part", "worker").ok())
    prices.write(SOLUTION | {"prices/settings.py": f"A = '{VALUE}'\nB = '{TOKEN}'\n"})
    told.append(prices.agents(f"collect part --summary 'Used {VALUE}' --attach prices/settings.py", "worker").ok())
    told += [prices.agents("check").ok(), prices.agents("take review", "reviewer").ok()]
    told.append(prices.agents(f"review --pass all --minor 'Drop {VALUE}'", "reviewer").ok())
    told.append(prices.agents(f"amend --why 'Not {VALUE}' --criterion Other").ok())

    del prices.env["DEPLOY_KEY"]
    told += [prices.agents(line) for line in ("handoff", "audit", "finalize --blocked Later", "report --logs")]
    assert [answer.text for answer in told if "planted" in answer.text] == []
    assert recorded(prices) == []
    assert open_to_others(prices.root / ".coding-agents") == []


def test_a_secret_in_a_tests_name_can_be_waived_and_is_not_recorded(prices):
    prices.write({"tests/test_key.py": unit_test(TOKEN, "shares", "1, 1")})
    prices.commit()
    prices.agents("intake --solo --goal Tidy --scope tests --check true").ok()
    prices.write({"tests/test_key.py": None})
    prices.agents("check").ok()
    assert "planted" not in prices.agents("finalize").refused("tests-weakened").text
    prices.agents("waive tests-weakened --why Agreed").ok()
    prices.finalize()
    assert recorded(prices) == []


def test_a_job_records_no_secret(tmp_path):
    job = Steered(tmp_path, {"a": branch("a.txt", goal=f"Use {VALUE}", checks=["cat .env"])}, constraints=[TOKEN])
    job.write({".env": f"STRIPE={VALUE}\n"})
    told = [job.plan().ok(), job.runner(f"checkpoint --why {VALUE}").ok(), job.deliver("a", {"a.txt": "a"})]
    told += [job.converge().ok(), job.runner("report --logs").ok()]
    assert [answer.text for answer in told if "planted" in answer.text] == []
    assert recorded(job) == []
    assert open_to_others(job.root / ".agentic-runner") == []


def test_a_check_that_holds_a_secret_is_refused_with_a_form_that_works(prices):
    prices.env["API_TOKEN"] = VALUE
    start = "intake --solo --goal Show --scope prices"
    refused = prices.agents(f"{start} --check 'test -n {VALUE}'").refused("secret-in-check")
    assert "planted" not in refused.text and "--check 'test -n $API_TOKEN'" in refused.gap("secret-in-check")["fix"]
    prices.agents(f"{start} --check 'test -n $API_TOKEN'").ok()
    check = shlex.quote("psql postgres://me:planted-42@db")
    assert "planted" not in prices.agents(f"amend --why More --check {check}").refused("secret-in-check").text


def test_a_plan_with_such_a_check_is_refused(tmp_path):
    refused = Steered(tmp_path, {"a": branch("a.txt", checks=[f"NPM_TOKEN={VALUE} npm test"])}).plan()
    assert "NPM_TOKEN=$NPM_TOKEN npm test" in refused.refused("secret-in-check").gap("secret-in-check")["fix"]
    assert "planted" not in refused.text


def test_state_that_others_could_read_is_closed_to_them(opened):
    folder = opened.root / ".coding-agents"
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755 if path.is_dir() else 0o644)
    opened.agents("status").ok()
    assert open_to_others(folder) == []


def test_a_shell_that_lacks_a_secret_of_the_brief_neither_sees_an_edit_nor_records_it(prices):
    brief = BRIEF.replace("has two decimals.", f"has two decimals for {VALUE} too.") + f"\nUse {VALUE}\n"
    prices.env["DEPLOY_KEY"] = VALUE
    prices.write({"brief.md": brief})
    prices.agents("intake brief.md --no-proof").ok()
    del prices.env["DEPLOY_KEY"]
    prices.write({"brief.md": brief.replace("decimals for ", "decimals for\n  ")})
    assert "brief-changed" not in prices.agents("audit").codes
    prices.write({"brief.md": brief.replace(VALUE, "nobody")})
    assert "brief-changed" in prices.agents("audit").codes
    prices.write({"brief.md": brief.replace("loses no cent", "loses nothing")})
    assert "planted" not in prices.agents("amend --why Reworded").ok().text
    prices.write({"brief.md": brief.replace(f"for {VALUE} too", f"with `{VALUE}`")})
    assert "planted" not in prices.agents("amend --why Again").ok().text
    assert recorded(prices) == []


def test_a_secret_that_was_met_once_is_masked_in_a_later_task_and_in_its_logs(prices):
    prices.env["DEPLOY_KEY"] = VALUE
    prices.agents(f"intake --goal 'Use {VALUE}' --scope prices --check {shlex.quote(CHECK)} --solo").ok()
    prices.agents("cancel --reason user_stop").ok()
    del prices.env["DEPLOY_KEY"]
    prices.write({"notes.txt": f"x{VALUE}x\n"})
    prices.agents(f"intake --goal 'Still {VALUE}' --scope prices --check 'cat notes.txt; false' --solo").ok()
    reply = prices.agents("check")
    assert "x***x" in reply.text
    assert recorded(prices) == []


def test_a_secret_in_a_changed_file_is_masked_in_a_later_shells_report(prices):
    prices.env["DEPLOY_KEY"] = VALUE
    prices.agents(f"intake --goal Deploy --scope prices --check {shlex.quote(CHECK)} --solo --no-proof").ok()
    prices.write({"prices/target.py": f"TARGET = {VALUE!r}\n"})
    prices.agents("check").ok()
    prices.finalize()
    del prices.env["DEPLOY_KEY"]
    page = prices.agents("report --format html", as_json=False).ok().text
    assert "TARGET" in page and VALUE not in page
