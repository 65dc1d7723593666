"""Each hook in the real Codex, on the summaries that the real CLIs write."""

import pytest

from support.model import fill_context, patch, say, script_call, shell
from support.plugins import PLUGINS

PLAN = """
goal = "Publish"
[branch.first]
owner = "a writer"
why = "Knows the style"
goal = "Write the first part"
outputs = ["src/first.txt"]
[branch.second]
owner = "a writer"
why = "Knows the style"
goal = "Write the second part"
outputs = ["src/second.txt"]
"""
OPEN = {
    "coding-agents": "coding-agents intake --goal Publish --scope src --check true"
    " && coding-agents assign first --goal 'Write the first part' --scope src/first.txt",
    "agentic-runner": "agentic-runner plan plan.toml",
}
HAND_IN = {"coding-agents": "collect first --summary Written", "agentic-runner": "deliver first"}
each_plugin = pytest.mark.parametrize("plugin", PLUGINS)


def prepare(codex):
    codex.install(*PLUGINS)
    codex.set_up("coding-agents")
    (codex.project / "plan.toml").write_text(PLAN)
    return codex


def must(command):
    result = yield from shell(command)
    assert result.exit_code == 0, result.output


def add(path):
    return (yield from patch(f"*** Add File: {path}", "+text"))


@each_plugin
def test_a_lead_is_helped_only_in_its_own_session_and_only_once_hooks_are_trusted(codex, plugin):
    def lead(thread):
        yield from must(OPEN[plugin])
        assert "outside the scope" in (yield from add("elsewhere.txt"))
        yield fill_context(script_call("text('much')"))
        assert thread.compactions == 1
        assert f"is open. Run `{plugin} status`" in thread.context
        yield say("All done.")
        assert "is still open" in thread.message
        yield say("I am blocked.")
        pytest.fail("The reminder was repeated")

    def resumed(thread):
        assert thread.context.count("is open. Run") == 2
        yield say("Still blocked.")
        pytest.fail("The same state was reminded of twice")

    def undisturbed(thread):
        yield from add(f"{thread.id}.txt")
        yield say("Done.")
        pytest.fail("A hook held up the turn")

    first = prepare(codex).exec("Publish", lead, hooks=True).lead
    assert "is still open" in first.context
    assert not (codex.project / "elsewhere.txt").exists()
    assert codex.exec("Go on", resumed, hooks=True, resume=first.id).lead.id == first.id
    for options in ({"hooks": True}, {"hooks": False, "resume": first.id}):
        assert (codex.project / f"{codex.exec('Other work', undisturbed, **options).lead.id}.txt").exists()


@pytest.mark.parametrize(
    ("plugin", "v1"), [("coding-agents", False), ("coding-agents", True), ("agentic-runner", False)]
)
def test_a_worker_is_held_to_its_scope_and_reminded_to_hand_in(codex, plugin, v1):
    def lead(thread):
        yield from must(OPEN[plugin])
        yield from thread.wait((yield from thread.spawn("Take the first part", name="first")))

    def worker(thread):
        yield from must(f"{plugin} take first")
        assert "outside your scope" in (yield from add("src/second.txt"))
        yield from add("src/first.txt")
        yield say("Written.")
        assert "not handed in" in thread.message
        yield from must(f"{plugin} {HAND_IN[plugin]}")
        yield say("Handed in.")
        pytest.fail("The reminder was repeated")

    session = prepare(codex).exec("Publish", lead, worker, hooks=True, v1=v1)
    assert "Handed in." in session.lead.context
    assert [path.name for path in (codex.project / "src").iterdir()] == ["first.txt"]


def test_a_reviewer_cannot_patch(codex):
    def lead(thread):
        yield from must("coding-agents intake --goal Publish --scope src --check true")
        yield from add("src/first.txt")
        yield from must("coding-agents check")
        yield from thread.wait((yield from thread.spawn("Review it", name="review")))
        yield from must("coding-agents finalize")
        yield say("Done.")
        pytest.fail("A closed task was reminded of")

    def reviewer(thread):
        yield from must("coding-agents take review")
        assert "edits nothing" in (yield from add("src/improved.txt"))
        yield from must("coding-agents review --pass all")

    prepare(codex).exec("Publish", lead, reviewer, hooks=True)
    assert not (codex.project / "src/improved.txt").exists()


def test_with_a_job_and_a_task_open_one_plugin_speaks_at_stop(codex):
    def lead(thread):
        yield from must(OPEN["agentic-runner"])
        yield from must("coding-agents intake --goal Other --scope other --check true")

    context = prepare(codex).exec("Publish", lead, hooks=True).lead.context
    assert context.count("is still open") == 1
    assert "An Agentic Runner job is still open" in context


def test_hooks_work_on_every_version(any_codex):
    def lead(thread):
        yield from must(OPEN["coding-agents"])
        assert "outside the scope" in (yield from add("elsewhere.txt"))

    assert "is still open" in prepare(any_codex).exec("Publish", lead, hooks=True).lead.context
