"""Inputs, and batches in which only what changed is done again."""

import pytest

from support.jobs import Steered
from support.release_job import ReleaseJob, spawn_calls
from support.wheels import CHECKOUT

BATCH = {"owner": "translator", "each": "en/*.md", "outputs": ["es/{name}"], "inputs": ["glossary.md"]}


def sources(count):
    return {f"en/article-{number}.md": f"Text {number}\n" for number in range(count)} | {"glossary.md": "cent\n"}


def translations(count):
    return {f"es/article-{number}.md": f"Texto {number}\n" for number in range(count)}


def planned(folder, count, **keys):
    job = Steered(folder, {"es": BATCH | keys})
    job.write(sources(count))
    job.commit()
    job.plan().ok()
    return job


@pytest.fixture
def batch(tmp_path):
    job = planned(tmp_path, 3)
    job.deliver("es", translations(3))
    return job


def due(job, who="es"):
    return [item.removeprefix("en/article-")[0] for item in job.order("es", who, "--over")["items"]]


def test_every_item_needs_its_output_and_a_new_owner_gets_what_is_left(tmp_path):
    job = planned(tmp_path, 3)
    assert due(job) == ["0", "1", "2"]
    job.write({"es/article-0.md": "Texto\n", "es/article-1.md": "\n"})
    refused = job.runner("deliver es", "es").refused("output-missing")
    assert [gap["subject"] for gap in refused["gaps"]] == ["es/article-1.md", "es/article-2.md"]
    assert due(job, "second") == ["1", "2"]
    job.write({"es/article-2.md": "Texto\n"})
    job.runner("deliver es --unchanged 'A blank page'", "second").ok()
    assert job.evidence()["notices"] == ["es: es/article-1.md empty: A blank page"]


def test_only_what_changed_is_ordered_and_it_must_be_done(batch):
    batch.write({"en/article-1.md": "New\n", "en/article-7.md": "Added\n", "en/article-2.md": None})
    assert batch.standings() == {"es": "stale"}
    assert due(batch) == due(batch) == ["1", "7"]
    batch.write({"es/article-7.md": "Nuevo\n"})
    assert batch.runner("deliver es", "es").refused("no-change").gap("no-change")["subject"] == "es/article-1.md"
    batch.deliver("es", {"es/article-1.md": "Nuevo\n"})
    assert batch.left_out("input") == {"en/article-1.md", "en/article-2.md", "en/article-7.md"}
    batch.write({"en/article-1.md": "Newer\n"})
    assert not batch.runner("status")["fresh"]


def test_an_item_that_changes_under_its_owner_is_done_again(batch):
    batch.runner("take es", "es").ok()
    batch.write({"en/article-0.md": "New\n"})
    batch.runner("deliver es", "es").refused("branch-stale")
    assert due(batch) == ["0"]
    batch.runner("deliver es", "es").refused("no-change")


def test_a_shared_input_puts_every_item_in_question(batch):
    batch.write({"glossary.md": "euro\n"})
    assert due(batch) == due(batch) == ["0", "1", "2"]
    batch.deliver("es", {"es/article-0.md": "Euro\n"})
    batch.converge().ok()


def test_putting_an_input_back_reopens_nothing(batch):
    batch.write({"glossary.md": "euro\n"})
    batch.write({"glossary.md": "cent\n"})
    assert batch.standings() == {"es": "delivered"}


def test_an_ignored_input_is_watched(tmp_path):
    job = Steered(tmp_path, {"post": {"owner": "writer", "inputs": ["build/data.csv"], "outputs": ["post.md"]}})
    job.write({"build/data.csv": "1\n"})
    job.plan().ok()
    job.deliver("post", {"post.md": "One\n"})
    job.write({"build/data.csv": "2\n"})
    job.converge().refused("branch-stale")


@pytest.mark.parametrize(
    ("each", "template", "made"),
    [
        ("en/**/*.md", "es/{stem}.html", ["es/a.html", "es/sub/a.html"]),
        ("en", "es/{name}", ["es/a.md", "es/sub/a.md"]),
        ("en/a.md", "{name}", ["a.md"]),
        ("en/*.md", "en/{stem}.es.md", ["en/a.es.md"]),
        ("en/*.md", "en/{name}", ["en/a.md"]),
        ("en/*.md", "out/{stem}", ["out/a/index.html"]),
    ],
    ids=["nested", "folder", "one file", "beside", "in place", "a folder each"],
)
def test_where_outputs_may_lie(tmp_path, each, template, made):
    job = Steered(tmp_path, {"es": {"owner": "translator", "each": each, "outputs": [template]}})
    job.write({"en/a.md": "One\n", "en/sub/a.md": "Two\n"})
    job.plan().ok()
    job.runner("take es", "es").ok()
    job.runner("deliver es", "es").refused()
    job.deliver("es", dict.fromkeys(made, "Uno\n"))
    assert list(job.evidence()["files"]) == made


def test_two_items_cannot_share_an_output(tmp_path):
    job = planned(tmp_path, 1, each="en/*", outputs=["es/{stem}.md"])
    job.write({"en/article-0.txt": "Other\n"} | translations(1))
    job.runner("take es", "es").ok()
    job.runner("deliver es", "es").refused("plan-invalid")


def test_items_may_come_from_a_need(tmp_path):
    branches = {"en": {"owner": "writer", "outputs": ["en", "glossary.md"]}, "es": BATCH | {"needs": ["en"]}}
    job = Steered(tmp_path, branches)
    job.plan().ok()
    job.deliver("en", sources(2))
    job.deliver("es", translations(2))
    job.deliver("en", {"en/article-1.md": "New\n"})
    assert due(job) == ["1"]


def test_thirty_items_with_one_changed_cost_under_8000_bytes(tmp_path):
    """From the skill to the receipt: the whole batch, its approval, one item changed, and its approval."""
    play = ReleaseJob(tmp_path)
    project, cost = play.project, play.cost
    plan = 'goal = "Translate"\n[branch.es]\nowner = "translator"\neach = "en/*.md"\noutputs = ["es/{name}"]\n'
    project.write(sources(30) | {"plan.toml": plan + 'approver = "editor"\n'})
    project.thread("lead")
    cost.read += (CHECKOUT / "packages/agentic-runner/skills/agentic-runner/SKILL.md").stat().st_size
    cost.typed += len(project.read("plan.toml"))
    work = [{"es/article-3.md": "Nuevo\n"}, translations(30)]

    def own(take, who):
        play.call(take, who)
        project.write(work.pop())
        play.call("agentic-runner deliver es", who)

    play.call("agentic-runner status")
    play.spawn(play.call("agentic-runner plan plan.toml"), "lead", own)
    play.call("agentic-runner status")
    play.call("agentic-runner approve es --as editor")
    project.write({"en/article-3.md": "New\n"})
    play.spawn(play.call("agentic-runner status"), "lead", own)
    assert "look at es/article-3.md. " in play.call("agentic-runner status")
    play.call("agentic-runner approve es --as editor")
    play.call("agentic-runner converge")
    print(f"{cost.commands} commands, {cost.total} bytes")
    assert cost.total <= 8_000


def test_status_stays_small_at_1000_items(tmp_path):
    job = planned(tmp_path, 1000, approver="editor")
    assert len(job.runner("take es", "es", as_json=False).text.encode()) < 2000
    job.deliver("es", translations(1000))
    for edits in {}, dict.fromkeys(sources(1000), "New\n"):
        job.write(edits)
        assert len(job.runner("status", as_json=False).ok().text.encode()) <= 1200
    assert spawn_calls(job.runner("status")["next"])
