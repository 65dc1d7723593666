import os
import re
import shlex

import pytest
from markdown_it import MarkdownIt

from support.hostile import NOISE, SHOWN, Page, said
from support.jobs import ARTICLE, REWRITTEN, VIDEO, Steered, branch


def report(job, flags=""):
    return job.runner(f"report {flags}", as_json=False).ok().stdout


def graph_in(text):
    return re.search(r"(?s)```mermaid\n(.*?)\n```", text)[1]


def test_the_graph_is_coloured_by_standing_and_says_why(delivered):
    delivered.branches["demo"] = branch("build/demo.gif")
    delivered.amend()
    delivered.write(REWRITTEN)
    text = report(delivered, "--format markdown")
    assert text.startswith("## ⏳ Open, not done")
    assert re.findall(r":::(\w+)", graph_in(text)) == ["stale", "stale", "ready"]
    assert re.findall(r"classDef (\w+) fill:", text) == ["ready", "stale"]
    assert "b0 --> b1" in text
    assert "| article | stale: docs/article.md changed after delivery |" in text
    assert "| video | stale: needs article, which is stale |" in text


@pytest.mark.parametrize("state", ["open", "blocked", "done"])
def test_hostile_text_stays_text(tmp_path, state):
    output = 'docs/<img src=x> "q" | `é`.md'
    texts = {key: f"{key} {NOISE}" for key in ("owner", "why", "goal", "approver")}
    texts["owner"] = f'"] --> x; click b0 %%{{init}}%% {NOISE}'
    check = f"printf '%s\\n```\\n' {said('output')}"
    job = Steered(tmp_path, {"end": branch(output, checks=[check], **texts)}, goal=f"job {NOISE}", constraints=[NOISE])
    job.plan().ok()
    job.deliver("end", {output: "first"})
    job.runner(f"reject end --as {shlex.quote(texts['approver'])} --why {said('rejection')}").ok()
    job.write({output: "second"})
    job.runner("check end", "end").ok()
    job.runner(f"deliver end --summary {said('summary')}", "end").ok()
    waiting = Page(MarkdownIt("commonmark", {"html": True}).enable("table").render(report(job)))
    assert waiting.tags.count("a") == 2 and "img" not in waiting.tags  # The output, and what changed in it.
    job.runner(f"approve end --as {shlex.quote(texts['approver'])}").ok()
    if state != "open":
        job.runner("converge" if state == "done" else f"converge --blocked {said('blocker')}").ok()
    text = report(job, "--logs")
    page = Page(MarkdownIt("commonmark", {"html": True}).enable("table").render(text))
    assert not {"img", "a"} & set(page.tags)
    assert page.tags.count("td") == 6 + 4
    fields = ["job", "why", "goal", "approver", "output", "rejection", "summary"] + ["blocker"] * (state == "blocked")
    assert [field for field in fields if f"{field} {SHOWN}" not in page.text] == []
    assert re.fullmatch(r'  b0\["(?:[\w .-]|#\d+;|<br>)*"\]:::delivered', graph_in(text).splitlines()[1])
    assert "(attested; relayed by an agent)" in text and "Checks (measured)" in text


def test_what_waits_for_a_person_comes_first_with_links_and_commands(job):
    job.branches["article"]["approver"] = "editor"
    job.amend()
    job.deliver("article", ARTICLE)
    report(job, "--out media/report.md")
    text = job.read("media/report.md")
    assert re.findall(r"(?m)^### .*", text)[0] == "### Waiting for you" and "⚠️" not in text
    assert "[docs/article.md](../docs/article.md)" in text
    job.runner(re.search(r"```sh\nagentic-runner (.*)", text)[1]).ok()
    job.deliver("video", VIDEO)
    job.converge().ok()
    assert report(job).startswith("## ✅ Done")


def test_it_holds_no_secret_no_home_path_and_no_log_unless_asked(delivered):
    delivered.env["API_TOKEN"] = "hunter2-hunter2"
    delivered.keys["checks"] = [f"cd {delivered.root} && echo $((6 * 7))-out $API_TOKEN $PWD"]
    delivered.amend()
    delivered.converge().ok()
    assert "42-out" not in report(delivered)
    assert "42-out *** ." in (text := report(delivered, "--logs"))
    assert str(delivered.root) not in text + delivered.read(".agentic-runner/J1/receipt.json")


def test_writing_it_makes_nothing_stale(job):
    job.branches["article"]["scope"] = ["docs"]
    job.amend()
    job.deliver("article", ARTICLE)
    job.deliver("video", VIDEO)
    job.runner("check").ok()
    report(job, "--out docs/report.md")

    def redirect():
        os.dup2(os.open("piped.md", os.O_WRONLY | os.O_CREAT, 0o644), 1)

    job.runner("report", as_json=False, before=redirect).ok()
    assert "piped.md" not in job.read("piped.md")
    job.runner("converge").ok()
    report(job, "--out docs/report.md")
    assert job.read("docs/report.md").startswith("## ⚠️ Done, with 1 notice")
    job.commit()
    assert job.runner("status")["fresh"]
    job.write(REWRITTEN)
    assert "Changed since the receipt: `docs/article.md`" in report(job)


def test_it_replaces_no_file_and_hides_no_change(job):
    job.write({"brief.md": None, "mine.md": "mine\n"})
    for path in "README.md", "brief.md", "mine.md", "docs/article.md", "prices", ".git/report.md":
        job.runner(f"report --out {path}").refused("path-taken")
    report(job, "--out report.md")
    job.write({"report.md": "mine now\n"})
    assert "report.md" in job.converge().refused("out-of-scope").text


def test_a_closed_job_is_told_only_by_its_own_receipt(job):
    receipt = job.runner("converge --blocked Stuck").ok()["receipt"]
    job.write({receipt: job.read(receipt).replace('"blocked"', '"done"')})
    job.runner("report").refused("receipt-mismatch")


def test_a_label_is_no_statement_and_no_formula(job):
    job.branches["article"]["owner"] = "direction TB $$$x$$"
    job.amend()
    graph = graph_in(job.runner("report", as_json=False).ok().text)
    assert "direction#32;TB" in graph and "#36;#36;" not in graph
