"""Tokens by role, from the records that the real Codex writes."""

import re

from support.follower import run, start_prices
from support.model import say, script_call

INTAKE = "coding-agents intake --no-proof --goal Look --scope . --check true"


def spend(tokens):
    """Every other request of the scripted model costs one token."""
    yield {**script_call("text(1)"), "tokens": tokens}


def thousands_by_role(codex):
    rows = re.findall(r"(?m)^\| (\w+) \| 1 \| ([\d,]+) \|", codex.run("coding-agents", "report").stdout)
    return {role: int(tokens.replace(",", "")) // 1000 for role, tokens in rows}


def test_a_forks_history_counts_once_and_only_the_tasks_time_counts(any_codex):
    def lead(thread):
        yield from spend(1000)
        yield from run(INTAKE)
        yield from spend(2000)
        yield from run("coding-agents assign part --goal Part --scope prices --covers AC1")
        yield from thread.wait((yield from thread.spawn("Go", "part", fork=True)))
        yield from run("coding-agents finalize --blocked Enough")
        yield from spend(4000)

    def child(thread):
        yield from run("coding-agents take part")
        yield from spend(8000)

    start_prices(any_codex)
    any_codex.exec("Work", lead, child, v1=True)
    assert thousands_by_role(any_codex) == {"lead": 2, "implementer": 8}


def test_a_thread_is_followed_after_a_revert(codex):
    def lead(thread):
        yield from run(INTAKE)
        for tokens in 1000, 2000, 4000:
            yield from spend(tokens)
            yield say("Spent.")

    start_prices(codex)
    with codex.app_server(lead) as server:
        thread = server.start_thread()
        server.turn(thread, "One")
        server.call("thread/revert", threadId=thread, beforeTurnId=server.turn(thread, "Two"))
        server.turn(thread, "Three")
    assert len(list(codex.codex_home.glob("sessions/*/*/*/*"))) == 2
    assert thousands_by_role(codex) == {"lead": 7}
