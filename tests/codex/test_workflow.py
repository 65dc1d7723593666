"""Whole tasks in the real Codex, by a model that does only what the skill and the replies say."""

import re
import threading
from functools import partial

import pytest

from support.codex import MARKETPLACE
from support.follower import (
    BY_NAME,
    FINDING,
    FIRST_ATTEMPT,
    PARTS,
    Lead,
    carry_out,
    fill,
    play,
    quoted,
    receipt,
    run,
    solved,
    spawn_calls,
    start_prices,
    step_of,
    take,
    worker,
    write,
)
from support.model import fill_context, say, script_call, shell, v1, v2
from support.plugins import publish
from support.prices import DISPLAY, ODD_FIX, ODD_TEST

each_runtime = pytest.mark.parametrize("is_v1", [False, True], ids=["v2", "v1"])
PATIENCE = 120


def allow_children(codex, count):
    with (codex.codex_home / "config.toml").open("a") as config:
        config.write(f"\n[agents]\nmax_threads = {count}\n")


def meeting(count, among):
    """Workers that go on only once `count` of them hold a packet with these words, which proves them parallel."""
    barrier = threading.Barrier(count, timeout=PATIENCE)
    return partial(worker, together=lambda packet: among in packet and barrier.wait())


def whole_task(lead):
    yield from lead.begin()
    yield from lead.split()
    yield from lead.wait()
    yield from lead.finish()


@each_runtime
def test_two_workers_a_finding_a_repair_and_a_second_review(user, is_v1):
    allow_children(user, 2)  # So a V1 child that is not closed would bar the reviewer.
    lead = play(user, whole_task, meeting(2, "Your part"), v1=is_v1)
    assert lead.waves == [["display"], ["shares"], ["review"], ["repair"], ["review"]]
    assert (lead.thread.is_v1, lead.refusals) == (is_v1, [])
    assert "done: 4 files changed, 1/1 checks passed (3 tests), independently reviewed" in lead.replies[-1]
    evidence, threads = receipt(user, lead.replies[-1]), [each.id for each in lead.threads]
    assert [(each["text"], each["by"], each["resolved_by"]) for each in evidence["findings"]] == [
        (FINDING, threads[3], threads[5])
    ]
    assert all(BY_NAME not in child.context for child in lead.threads[1:])


def test_a_doubt_that_a_new_test_removes_before_the_review(user):
    def script(lead):
        yield from lead.begin()
        yield from write(DISPLAY | ODD_FIX)
        check = lead.step.rpartition("then ")[2]
        assert "the change to split is undone" in (yield from lead.run(check))
        yield from write(ODD_TEST)
        assert "Q1" not in (yield from lead.run(check))
        yield from lead.finish()

    lead = play(user, script)
    evidence = receipt(user, lead.replies[-1])
    assert (lead.waves, evidence["doubts"], evidence["proof"]["state"]) == ([["review"]], [], "measured")
    assert list((user.folder / "tmp").glob("coding-agents-proof-*")) == []


def test_the_oldest_codex_runs_a_task(oldest_codex):
    start_prices(oldest_codex)
    oldest_codex.install("coding-agents")
    oldest_codex.set_up("coding-agents")
    oldest_codex.trust_project()
    oldest_codex.run("coding-agents", "init")  # It refuses these roles under --model, which must not stop the task.
    lead = play(oldest_codex, whole_task)
    assert lead.waves[2:] == [["review"], ["repair"], ["review"]]
    assert "independently reviewed" in lead.replies[-1]


def test_with_no_subagents_the_parent_does_it_all_and_the_receipt_says_so(user):
    def script(lead):
        yield from lead.begin()
        yield from write(FIRST_ATTEMPT)
        yield from lead.run(lead.step.rpartition("then ")[2])
        assert lead.step.startswith("Ask the user: no subagents")
        yield from lead.run(fill(quoted(lead.step)[0], TEXT="The user agreed"))
        while not lead.step.startswith("tell the user"):
            assert len(lead.replies) < 15
            reply = yield from lead.run(lead.step)
            if reply.startswith("Task:"):
                assert "finish it yourself" in (yield from run(f"{lead.program} status"))
                lead.replies.append((yield from carry_out(reply)))

    lead = play(user, script, flags=["--config", "agents.enabled=false"])
    evidence = receipt(user, lead.replies[-1])
    assert (len(lead.threads), evidence["review"], evidence["repairs"]) == (1, "self-reviewed", ["Written"])
    assert evidence["findings"][0]["resolved_by"] == lead.thread.id


@each_runtime
def test_six_concerns_are_reviewed_three_at_a_time(user, is_v1):
    def script(lead):
        yield from solved(lead, "--concern all")
        yield from lead.finish()

    allow_children(user, 3)
    lead = play(user, script, meeting(3, "Your concern"), v1=is_v1)
    assert ([len(wave) for wave in lead.waves], lead.refusals) == ([3, 3], [])
    assert len({name for wave in lead.waves for name in wave}) == 6
    assert "independently reviewed" in lead.replies[-1]


def test_a_resumed_thread_goes_by_its_new_and_higher_limit(user):
    def script(lead):
        yield from lead.open_skill()
        yield from lead.finish()

    first = play(user, partial(solved, flags="--concern all"), flags=["--config", "agents.max_threads=1"])
    assert len(spawn_calls(first.step)) == 1
    allow_children(user, 6)
    lead = play(user, script, meeting(6, "Your concern"), resume=first.thread.id)
    assert ([len(wave) for wave in lead.waves], lead.refusals) == ([6], [])


@each_runtime
def test_a_refused_spawn_leaves_the_assignment_ready(user, is_v1):
    released = threading.Event()

    def child(thread):
        if "Other business" in thread.message:
            released.wait(PATIENCE)
        else:
            yield from worker(thread)

    def script(lead):
        yield from lead.begin()
        lead.children.append((yield from lead.thread.spawn("Other business", name="other")))
        yield from lead.split({"display": PARTS["display"]})
        released.set()
        yield from lead.wait()
        assert "take display" in lead.step
        yield from lead.spawn()
        yield from lead.wait()

    allow_children(user, 1)
    lead = play(user, script, child, v1=is_v1)
    assert [("limit" in refusal) for refusal in lead.refusals] == [True]
    assert "take review" in lead.step


def test_finished_v1_children_are_named_to_a_parent_that_forgot_them(user):
    def script(lead):
        yield from lead.begin()
        yield from lead.split()
        yield from lead.thread.wait(*lead.children)
        forgotten, lead.children = lead.children, []
        yield from lead.run(f"{lead.program} check")
        assert all(child in lead.step for child in forgotten)
        yield from lead.spawn()
        yield from lead.wait()

    allow_children(user, 2)
    lead = play(user, script, v1=True)
    assert lead.refusals == []
    assert lead.step.startswith("spawn_agent")


@pytest.mark.parametrize(("is_v1", "turns"), [(False, "1"), (True, "all")])
def test_a_forked_reviewer_is_refused(user, is_v1, turns):
    refusals = []

    def child(thread):
        if refusals:
            yield from worker(thread)
        else:
            refusals.append((yield from take(thread)))

    def script(lead):
        yield from solved(lead)
        right = lead.replies[-1]
        forked = right.replace('"}', '","fork_context":true}') if is_v1 else right.replace('"none"', f'"{turns}"')
        lead.replies.append(forked)
        yield from lead.finish()

    lead = play(user, script, child, v1=is_v1)
    assert [(each.exit_code, each.output.partition(":")[0]) for each in refusals] == [(1, "not-independent")]
    assert step_of(refusals[0].output).startswith("End your turn")
    assert {each["by"] for each in receipt(user, lead.replies[-1])["verdicts"]} == {lead.threads[2].id}


def test_v2_lets_a_worker_spawn_but_its_child_gets_no_work(user):
    answers = []

    def child(thread):
        if "Do mine" in thread.message:
            for words in "take display --over", "finalize --blocked Bored":
                answers.append((yield from shell(f"coding-agents {words}")).output.partition(":")[0])
            return
        packet = yield from take(thread)
        yield from thread.wait((yield from thread.spawn("Do mine", name="deputy")))
        yield from carry_out(packet.output)

    def script(lead):
        yield from lead.begin()
        yield from lead.split({"display": PARTS["display"]})
        yield from lead.wait()

    assert "take review" in play(user, script, child).step
    assert answers == ["too-deep", "not-yours"]


@each_runtime
def test_a_worker_is_reached_as_status_and_handoff_say_also_after_a_restart(user, is_v1):
    heard = []

    def silent(thread):
        heard.append((yield from take(thread)).output)
        yield say("I stopped early.")

    def reached(thread):
        assert "Go on" in thread.message
        yield from carry_out(heard[0])

    def first(lead):
        yield from lead.begin()
        yield from lead.split({"display": PARTS["display"]})
        yield from lead.wait()

    def second(lead):
        yield from lead.open_skill()
        way = re.search(r"display running \((.*?)\)", lead.replies[-1])[1]
        assert way in (yield from run(f"{lead.program} handoff"))
        *tools, target = way.replace(",", "").split()
        for name in tools:
            arguments = {"id": target} if name == "resume_agent" else {"target": target, "message": "Go on"}
            yield from (v1 if is_v1 else v2)(name, **arguments)
        lead.children = [target]
        yield from lead.wait()

    before = play(user, first, silent, v1=is_v1)
    after = play(user, second, reached, v1=is_v1, resume=before.thread.id)
    assert after.threads[1].id == before.threads[1].id
    assert "take review" in after.step


def test_a_new_session_replaces_a_worker_that_it_cannot_wait_for(user):
    def first(lead):
        yield from lead.begin()
        yield from lead.split({"display": PARTS["display"]})
        yield from lead.wait()

    def second(lead):
        yield from lead.open_skill()
        assert f"codex resume {before.thread.id}" in lead.replies[-1]
        assert lead.step.startswith("Ask the user")
        yield from lead.finish()

    before = play(user, first, take)
    lead = play(user, second)
    assert lead.waves == [["display --over"], ["review"]]


def test_where_codex_keeps_no_record_independence_is_unknown(user):
    """On V1, which is then given V2's call."""

    def script(lead):
        yield from solved(lead)
        yield from lead.finish()

    assert "reviewed, independence unknown" in play(user, script, v1=True, flags=["--ephemeral"]).replies[-1]


def test_identity_is_known_where_the_shell_does_not_inherit_codex_home(make_codex):
    def script(lead):
        assert not (yield from run("echo -n $CODEX_HOME"))
        yield from solved(lead)
        yield from lead.finish()

    codex = make_codex()
    codex.codex_home = codex.codex_home.rename(codex.home / "elsewhere")
    codex.env["CODEX_HOME"] = str(codex.codex_home)
    start_prices(codex)
    codex.install("coding-agents")
    codex.set_up("coding-agents")
    lead = play(codex, script, flags=["--config", 'shell_environment_policy.inherit="core"'])
    assert "independently reviewed" in lead.replies[-1]


def test_an_installed_role_is_used(user):
    def script(lead):
        yield from solved(lead)
        assert "agent_type" in spawn_calls(lead.step)[0]
        yield from lead.finish()

    user.trust_project()
    user.run("coding-agents", "init")
    lead = play(user, script)
    assert lead.refusals == []
    assert "Judge the diff" in str(lead.threads[1].requests[0])


def test_a_role_that_this_session_has_not_loaded_stops_nothing(user):
    def script(lead):
        user.run("coding-agents", "init")
        yield from solved(lead)
        yield from lead.finish()

    user.trust_project()
    lead = play(user, script)
    assert ["agent_type" in refusal for refusal in lead.refusals] == [True]
    assert "independently reviewed" in lead.replies[-1]


def test_a_task_goes_on_after_a_compaction_and_a_plugin_update(codex):
    start_prices(codex)
    origin = publish(codex.folder / "origin")
    codex.install("coding-agents", source=origin)
    codex.set_up("coding-agents")
    old = codex.plugin_root("coding-agents")

    def update():
        marketplace = origin / ".agents/plugins/marketplace.json"
        marketplace.write_text(re.sub(r'"version": ".*?"', '"version": "99.0.0"', marketplace.read_text()))
        codex("plugin", "add", f"coding-agents@{MARKETPLACE}")
        assert not old.exists()

    def script(lead):
        yield from lead.begin()
        yield from lead.split()
        yield from lead.thread.wait(*lead.children)
        yield fill_context(script_call("text('much')"))
        assert "<skill>" not in lead.thread.context
        assert "brief.md" in lead.thread.context
        forgetful = Lead(lead.thread)
        yield from forgetful.open_skill()
        yield from forgetful.run(f"{forgetful.program} check")  # The last worker may have run it already.
        update()  # The call that was just printed must still work.
        lead.replies.append((yield from forgetful.finish()))

    lead = play(codex, script)
    assert lead.thread.compactions == 1
    assert "independently reviewed" in lead.replies[-1]
    assert all((codex.project / path).read_text() == text for path, text in (ODD_FIX | ODD_TEST).items())
