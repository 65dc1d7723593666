"""The spawn calls that a step spells, for each host that Codex's record of the thread may show."""

import re

import pytest

from support.follower import spawn_calls
from support.prices import SOLUTION


def assign(project, name, flags=""):
    return project.agents(f"assign {name} --goal Build --scope prices/{name}.py {flags}").ok()["next"]


def step(project, who="lead"):
    return project.agents("status", who).ok()["next"]


def awaiting_six_reviews(project, who="lead", flags=""):
    project.agents(f"intake brief.md --concern all {flags}", who).ok()
    project.write(SOLUTION)
    return project.agents("check", who).ok()["next"]


def at_work(project, name, runtime="v2", session="lead"):
    project.thread(f"id{name}", parent=session, runtime=runtime, session=session)
    assign(project, name)
    project.agents(f"take {name}", f"id{name}").ok()


def test_a_v2_call_has_a_fresh_history_and_a_valid_name_that_is_never_used_twice(opened):
    opened.thread("lead")
    calls = spawn_calls(assign(opened, "Größe.v-2")) + spawn_calls(step(opened)) + spawn_calls(step(opened))
    assert all(re.fullmatch("[a-z0-9_]+", call["task_name"]) and call["fork_turns"] == "none" for call in calls)
    assert len({call["task_name"] for call in calls}) > 1
    assert {call["message"] for call in calls} == {"Run `coding-agents take Größe.v-2` and follow it."}


def test_a_v1_call_has_only_what_v1_knows_and_says_to_close(opened):
    opened.thread("lead", runtime="v1")
    told = assign(opened, "part", "--agent mine")
    assert spawn_calls(told) == [{"message": "Run `coding-agents take part` and follow it.", "agent_type": "mine"}]
    assert "retry without agent_type" in told
    assert "close_agent" in told


@pytest.mark.parametrize(("slots", "calls"), [(2, 1), (4, 3), (7, 6), (50, 6)])
def test_v2_gets_as_many_calls_as_it_has_slots_besides_the_root(prices, slots, calls):
    prices.thread("lead", slots=slots)
    assert len(spawn_calls(awaiting_six_reviews(prices))) == calls


@pytest.mark.parametrize(("trusted", "calls"), [(True, 2), (False, 4)])
def test_v1_goes_by_the_settings_that_codex_loads(prices, trusted, calls):
    prices.thread("lead", runtime="v1")
    trust = f'[projects."{prices.root}"]\ntrust_level = "trusted"\n' * trusted
    (prices.codex_home / "config.toml").write_text(f"[agents]\nmax_concurrent_threads_per_session = 4\n{trust}")
    prices.write({".codex/config.toml": "\ufeff[agents]\r\nmax_threads = 2\r\n"})
    assert len(spawn_calls(awaiting_six_reviews(prices))) == calls


def test_text_that_a_thread_has_read_is_not_taken_for_its_settings(prices):
    prices.thread("lead", slots=3)
    (record,) = prices.codex_home.rglob("*.jsonl")
    quoted = r"\"role\":\"developer\" There are 9 available concurrency slots \"multi_agent_version\":\"disabled\""
    record.write_text(f'{record.read_text()}{{"payload":{{"output":"{quoted}"}}}}\n{{"torn')
    assert len(spawn_calls(awaiting_six_reviews(prices))) == 2


@pytest.mark.parametrize("content", [b"", b"\xff\x00 not json", b"[1]\n", b'{"payload": 3}\n'])
def test_an_unreadable_record_gives_the_default_host(prices, content):
    prices.thread("lead")
    next(prices.codex_home.rglob("*.jsonl")).write_bytes(content)
    assert len(spawn_calls(awaiting_six_reviews(prices))) == 3


def test_a_status_keeps_its_size_however_many_threads_are_free(opened):
    opened.thread("lead", slots=50)
    for number in range(12):
        assign(opened, f"a-rather-long-name-for-part-{number}")
    told = opened.agents("status", as_json=False).ok().text
    assert len(told.encode()) <= 1200
    assert len(spawn_calls(told)) > 3


def test_no_call_is_given_while_every_thread_is_held_or_promised(opened):
    opened.thread("lead", slots=3)
    at_work(opened, "first")
    assert spawn_calls(assign(opened, "second"))
    assert assign(opened, "third").startswith("no thread is free")
    assert len(spawn_calls(step(opened))) == 1


def test_another_sessions_worker_holds_no_thread_here_and_is_not_waited_for(opened):
    opened.thread("lead", slots=2, session="lead")
    opened.thread("newcomer", slots=2, session="newcomer")
    at_work(opened, "first")
    assert step(opened).startswith("wait")
    assert spawn_calls(step(opened, "newcomer"))[0]["message"].endswith("take first --over` and follow it.")
    assert assign(opened, "second").startswith("no thread is free")
    assert "take second" in spawn_calls(step(opened, "newcomer"))[0]["message"]


@pytest.mark.parametrize(
    ("runtime", "way"), [("v2", "followup_task /root/idpart"), ("v1", "resume_agent, send_input idpart")]
)
def test_status_and_handoff_say_how_to_reach_a_worker_that_runs_or_is_blocked(opened, runtime, way):
    opened.thread("lead", runtime=runtime)
    at_work(opened, "part", runtime)
    assert all(f"running ({way})" in opened.agents(verb)["text"] for verb in ("status", "handoff"))
    opened.agents("collect part --blocked 'Needs approval'", "idpart").ok()
    assert all(f"blocked ({way})" in opened.agents(verb)["text"] for verb in ("status", "handoff"))


def test_a_delegated_task_spawns_one_at_a_time_on_v2(prices):
    prices.thread("owner", parent="root")
    told = awaiting_six_reviews(prices, "owner")
    assert (len(spawn_calls(told)), "if refused" in told) == (1, True)


@pytest.mark.parametrize(("runtime", "depth"), [("v1", 1), ("v2", 2)])
def test_a_thread_that_may_not_spawn_asks_its_parent(prices, runtime, depth):
    prices.thread("owner", parent="root", depth=depth, runtime=runtime)
    assert awaiting_six_reviews(prices, "owner").startswith("end your turn, asking your parent for spawn_agent")
