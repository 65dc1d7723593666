"""A goal, set as `/goal` sets it, with the manual's wording."""

import re

from support.follower import BY_NAME, Lead, run, solved, worker
from support.model import say, tool
from support.wheels import CHECKOUT

(WORDING,) = re.findall(r"(?m)^/goal (.*)", (CHECKOUT / "docs/codex.md").read_text())


def pursue(codex, script, objective=WORDING):
    """The goal's status once Codex starts no more turns."""
    with codex.app_server(script, worker) as server:
        thread = server.start_thread()
        goal = server.call("thread/goal/set", threadId=thread, objective=objective)["goal"]
        for _ in range(10):
            if server.notification("turn/completed")["threadId"] == thread:
                goal = server.call("thread/goal/get", threadId=thread)["goal"]
            if goal["status"] != "active":
                break
        return goal["status"]


def mark(status):
    yield from tool("goals__update_goal", {"status": status})


def test_a_goal_goes_on_until_finalize_says_done(user):
    def script(thread):
        assert WORDING in thread.context
        lead = Lead(thread)
        yield from solved(lead, "--no-proof")
        yield say("The checks pass.")  # Codex starts another turn.
        yield from lead.open_skill()
        assert "T1 done" in (yield from lead.finish())
        yield from mark("complete")

    assert pursue(user, script) == "complete"


def test_a_blocked_task_leaves_the_goal_nothing_to_redo(user):
    def script(thread):
        lead = Lead(thread)
        yield from lead.begin()
        yield from lead.run(lead.command("finalize --blocked", WHY="The price list is missing"))
        for _ in range(2):
            yield say("Blocked.")
            status = yield from run(f"{lead.program} status")
            assert "T1 blocked" in status, status
        yield from mark("blocked")

    assert pursue(user, script) == "blocked"


def test_the_skills_name_in_a_goal_does_not_load_it(user):
    def script(thread):
        assert BY_NAME in thread.context
        assert "<skill>" not in thread.context
        yield from mark("blocked")

    assert pursue(user, script, f"{BY_NAME} Build brief.md") == "blocked"
