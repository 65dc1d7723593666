"""Tokens by role, where Codex's records repeat themselves, are damaged or are missing."""

import json
from datetime import UTC, datetime

from support.prices import SMALL_TASK


def record(project, name, input, so_far):
    last = {"input_tokens": input, "cached_input_tokens": input // 2, "output_tokens": 7}
    info = {"last_token_usage": last, "total_token_usage": {"total_tokens": so_far}}
    event = {"timestamp": datetime.now(UTC).isoformat(), "payload": {"type": "token_count", "info": info}}
    (path,) = project.codex_home.glob(f"sessions/*/*/*/*-{name}.jsonl")
    with path.open("a") as file:
        file.write(f'{json.dumps(event)}\n{{"payload": {{"type": "token_count", "info": null}}}}\n"token_count\n')


def test_each_request_counts_once_and_an_unread_thread_is_named(prices):
    prices.thread("lead")
    prices.agents("intake --no-proof --goal Work --scope . --check true").ok()
    record(prices, "lead", 1000, so_far=1007)
    record(prices, "lead", 1000, so_far=1007)
    record(prices, "lead", 1000, so_far=2014)
    prices.agents("assign part --goal Part --scope prices --covers AC1").ok()
    prices.agents("take part", "unrecorded").ok()
    report = prices.agents("report", as_json=False).ok().stdout
    assert "| lead | 1 | 2,000 | 1,000 | 14 |\n| implementer | 1 | unknown |" in report
    assert "<td>2,000</td>" in prices.agents("report --format html", as_json=False).ok().stdout


def test_with_no_counts_there_is_no_table(prices):
    prices.agents(SMALL_TASK).ok()
    assert "Tokens" not in prices.agents("report", as_json=False).ok().stdout


def test_the_runtime_is_read_from_the_record_that_follows_a_revert(prices):
    prices.thread("lead", runtime="v2")
    prices.thread("lead_0001", runtime="v1")
    prices.agents("intake --no-proof --goal Work --scope . --check true").ok()
    step = prices.agents("assign part --goal Part --scope prices --covers AC1").ok()["next"]
    assert "spawn_agent" in step and "fork_turns" not in step


def test_subagents_that_took_no_work_count_with_whoever_spawned_them(prices):
    prices.thread("lead")
    prices.agents("intake --no-proof --goal Work --scope . --check true").ok()
    prices.agents("assign part --goal Part --scope prices --covers AC1").ok()
    parents = {"worker": "lead", "child": "worker", "grandchild": "child", "scout": "lead", "stranger": "another"}
    for name, parent in parents.items():
        prices.thread(name, parent=parent)
        record(prices, name, 1000, so_far=1007)
    prices.thread("idle", parent="worker")
    prices.agents("take part", "worker").ok()
    report = prices.agents("report", as_json=False).ok().stdout
    assert "| implementer | 3 | 3,000 | 1,500 | 21 |\n| other | 1 | 1,000 |" in report
