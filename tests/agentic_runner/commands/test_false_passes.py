"""Work that would pass for done by its files and exit statuses alone."""

from support.jobs import CODE, Steered, branch
from support.prices import SOLUTION, unit_test


def test_a_check_that_executes_no_test_has_not_passed_here_or_in_ci(tmp_path):
    job = Steered(tmp_path, {"notes": branch("notes.md")}, checks=["python -B -S -m unittest"])
    job.plan().ok()
    job.deliver("notes", {"notes.md": "Notes\n"})
    even = job.read("tests/test_even.py")
    skipped = {"tests/test_even.py": even.replace("class Test", "@unittest.skip('later')\nclass Test")}
    job.write(skipped)
    job.runner("check").refused("no-tests")
    job.runner("converge").refused("no-tests")
    job.write({"tests/test_even.py": even})
    receipt = job.converge().ok()["receipt"]
    job.write(skipped)
    job.runner(f"check --receipt {receipt}").refused("no-tests")


def test_an_ignored_file_counts_once_the_work_names_it(tmp_path):
    job = Steered(tmp_path, {"post": branch("docs/post.md", scope=["docs"])})
    job.write({"docs/old.gif": "GIF"})
    job.plan().ok()
    job.deliver("post", {"docs/post.md": "![Plot](plot.gif), as in your old.gif.\n"})
    job.write({"docs/plot.gif": "GIF", "docs/draft.gif": "GIF"})
    assert [gap["subject"] for gap in job.converge().refused("ignored-file")["gaps"]] == ["docs/plot.gif"]


def test_a_coding_task_does_not_answer_for_source_that_is_ignored_after_it(tmp_path):
    job = Steered(tmp_path, {"code": CODE})
    job.write({".git/info/exclude": "test_local.py\n"})
    job.plan().ok()
    job.deliver_code("code", SOLUTION)
    job.write({"tests/test_local.py": unit_test("local", "tax", "tax.RATE, 19")})
    job.runner("converge").refused("ignored-file")


def test_a_folder_of_empty_files_is_no_output_and_a_rejected_key_is_not_copied(tmp_path):
    job = Steered(tmp_path, {"site": branch("site", approver="editor")})
    job.plan().ok()
    job.runner("take site", "site").ok()
    job.write({"site/index.html": "\n"})
    job.runner("deliver site", "site").refused("output-missing")
    job.write({"site/index.html": "Hello\n", "site/id_rsa": "quince harbour\n"})
    job.runner("deliver site", "site").ok()
    job.runner("reject site --as editor --why No").ok()
    (kept,) = (job.root / ".agentic-runner").rglob("id_rsa")
    assert "quince" not in kept.read_text()


def test_a_runner_that_stops_summing_up_has_not_passed(tmp_path):
    job = Steered(tmp_path, {"post": branch("docs/post.md", scope=["tests"], checks=["python -B -S -m unittest"])})
    job.plan().ok()
    job.runner("take post", "post").ok()
    job.runner("check post", "post").ok()
    job.write({"tests/test_exit.py": "import os\nos._exit(0)\n"})
    for _ in range(2):
        job.runner("check post", "post").refused("no-tests")


def test_a_job_answers_for_all_that_a_clone_would_lack(tmp_path):
    job = Steered(tmp_path, {"post": branch("docs/post.md", scope=["docs", "prices"])})
    job.write({".git/info/exclude": "lib/\n", "lib/rates.py": ""})
    job.plan().ok()
    job.runner("take post", "post").ok()
    job.git("update-index --assume-unchanged prices/tax.py")
    job.git("init -q docs/theme")
    job.write({"docs/post.md": "Post\n", "prices/tax.py": "import lib.rates\n"})
    (job.root / "docs/rates.py").symlink_to("../lib/rates.py")
    gaps = job.runner("converge").refused()["gaps"]
    lacking = {gap["subject"] for gap in gaps if gap["code"] == "ignored-file"}
    assert lacking == {"lib/rates.py", "docs/rates.py", "docs/theme", "prices/tax.py"}


def test_a_forbidden_file_that_is_saved_during_a_check_is_not_the_checks_own(tmp_path):
    checks = ["if mkdir ../once; then sh ../editor; fi"]
    job = Steered(tmp_path, {"post": branch("post.md", forbid=[".env"])}, checks=checks)
    job.write({".git/info/exclude": ".env\n", ".env": "", "../editor": "date > .env"})
    job.plan().ok()
    job.deliver("post", {"post.md": "Post\n"})
    job.runner("check")
    job.runner("converge").refused("out-of-scope")
