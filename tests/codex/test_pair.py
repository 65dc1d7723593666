"""Jobs in the real Codex, with both plugins installed and default limits.

The scripts know how to make the outputs, and take every command and spawn call from a skill, a reply or a message.
"""

import json
import re
import subprocess
import threading

import pytest

from support.follower import Lead, beside, carry_out, fill, quoted, receipt, run, spawn_calls, step_of, take, write
from support.model import say, shell, v1, v2
from support.plugins import commit_all
from support.prices import CHECK, DISPLAY, ODD_FIX, ODD_TEST
from support.release_job import FILES, PLAN, WORK

BY_NAME = "$agentic-runner:agentic-runner"
SIDE_BY_SIDE = f"""\
goal = "Show and split prices"

[branch.show]
owner = "coding-agents"
goal = "Show two decimals"
scope = {json.dumps(list(DISPLAY))}
checks = ["{CHECK}"]

[branch.split]
owner = "coding-agents"
goal = "Lose no cent"
scope = {json.dumps([*ODD_FIX, *ODD_TEST])}
checks = ["{CHECK}"]

[branch.notes]
owner = "docs-writer"
goal = "Release notes"
outputs = ["docs/notes.md"]
"""
GATED = """\
goal = "Release 1.2"

[branch.notes]
owner = "docs-writer"
goal = "Release notes"
outputs = ["docs/notes.md"]
checks = ["grep -q Release docs/notes.md"]
criteria = ["Has a title"]
approver = "editor"

[branch.tag]
owner = "maintainer"
person = true
commits = true
needs = ["notes"]
checks = ["git describe --tags --exact-match"]
"""


@pytest.fixture
def paired(codex):
    for path, text in FILES.items():
        (codex.project / path).parent.mkdir(exist_ok=True)
        (codex.project / path).write_text(text)
    commit_all(codex.project)
    codex.install("coding-agents", "agentic-runner")
    codex.set_up("agentic-runner")
    return codex


def open_job(lead, plan):
    """Gives the command's spelling."""
    path, skill = re.search(r"(?s)<skill>.*?<path>(.*?)</path>(.*?)</skill>", lead.thread.context).groups()
    yield from lead.run(beside(path, quoted(skill)[0]))
    program = lead.step.split()[0]
    yield from write({"release.toml": plan})
    yield from lead.run(fill(lead.step, FILE="release.toml"))
    return program


def await_owners(lead, returned):
    """Makes the call of each owner that comes back with one."""
    yield from lead.thread.wait(*lead.children)
    while returned:
        assert "if an owner asks for a spawn" in lead.step
        name, call = returned.pop()
        owner = dict(zip(lead.waves[0], lead.children, strict=True))[name]
        relay = Lead(lead.thread)
        relay.replies = [call]
        yield from relay.spawn()
        assert not relay.refusals
        yield from lead.thread.wait(*relay.children)
        if lead.thread.is_v1:
            assert "close it" in lead.step
            yield from v1("close_agent", target=relay.children[0])
            yield from v1("send_input", target=owner, message="Go on.")
        else:
            yield from v2("followup_task", target=owner, message="Go on.")
        yield from lead.thread.wait(owner)
        lead.waves += relay.waves


def steer(lead, returned):
    program = yield from open_job(lead, PLAN)
    yield from lead.spawn()
    yield from await_owners(lead, returned)

    yield from lead.run(f"{program} pause --why 'End of day'")
    yield from lead.run(lead.step.rpartition(", ")[2])
    yield from lead.spawn()
    yield from lead.wait()
    yield from conclude(lead)


def conclude(lead):
    while lead.step != "tell the user":
        assert len(lead.replies) < 15, "\n".join(lead.replies)
        yield from lead.run(quoted(lead.step)[0] if lead.step.startswith("Ask the user") else lead.step)


def branch_of(order):
    return order.split()[1].rstrip(":")


def own_output(order):
    yield from write(WORK[branch_of(order)])
    yield from run(fill(step_of(order).partition("then ")[2]))


def own_code(owner, order, files, returned, meet=lambda stage: None):
    yield from owner.run(step_of(order))
    yield from write(files)
    meet("written")
    yield from owner.run(owner.step.rpartition("then ")[2])
    if not owner.step.startswith("end your turn"):
        yield from owner.spawn()
    meet("asked for a reviewer")
    if not owner.children:
        assert "end your turn" in owner.step
        returned.append((branch_of(order), owner.step))
        while "Go on." not in owner.thread.message:  # The hook reminds it once of the open branch.
            yield say(owner.step)
        yield from owner.run(quoted(owner.step)[-1])
    else:
        yield from owner.wait()
    while owner.step != "end your turn":
        assert len(owner.replies) < 8, "\n".join(owner.replies)
        yield from owner.run(owner.step)


@pytest.mark.parametrize("on_v1", [False, True], ids=["v2", "v1"])
def test_a_release_of_code_notes_and_an_ignored_demo(paired, on_v1):
    leads, returned, delivered = [], [], []

    def main_thread(thread):
        leads.append(Lead(thread))
        yield from steer(leads[0], returned)

    def child(thread):
        taken = yield from take(thread)
        assert taken.exit_code == 0, taken.output
        name = branch_of(taken.output)
        if name == "code":
            yield from own_code(Lead(thread), taken.output, WORK[name], returned)
        elif name in WORK:
            yield from own_output(taken.output)
        else:
            yield from carry_out(taken.output)
        delivered.append(name)

    session = paired.exec(f"{BY_NAME} Release 1.2", main_thread, child, v1=on_v1, hooks=True)
    (lead,) = leads
    evidence = receipt(paired, lead.replies[-1])
    assert evidence["outcome"] == "done" and set(WORK) < set(delivered)
    assert "independently reviewed" in evidence["branches"][0]["task"]
    assert evidence["ignored"] == ["build/demo.gif"]
    # V1 lets no child spawn, so there the root makes the reviewer's call.
    assert [len(wave) for wave in lead.waves] == ([1, 1, 2] if on_v1 else [1, 2])
    assert len(session.threads) == 5 and not lead.refusals


@pytest.mark.parametrize("on_v1", [False, True], ids=["v2", "v1"])
def test_two_coding_branches_and_a_writer_do_not_deadlock(paired, on_v1):
    """Both coding owners ask for a reviewer at the same moment, which on V2 is one more than Codex allows."""
    code = {"show": DISPLAY, "split": ODD_FIX | ODD_TEST}
    leads, owners, returned = [], [], []
    both, have_asked = threading.Barrier(2), threading.Event()

    def meet(stage):
        both.wait(timeout=120)
        if stage == "asked for a reviewer":
            have_asked.set()

    def main_thread(thread):
        leads.append(lead := Lead(thread))
        yield from open_job(lead, SIDE_BY_SIDE)
        while spawn_calls(lead.step):
            yield from lead.spawn()
            yield from await_owners(lead, returned)
            yield from lead.wait()
        yield from conclude(lead)

    def child(thread):
        taken = yield from take(thread)
        assert taken.exit_code == 0, taken.output
        if (name := branch_of(taken.output)) in code:
            owners.append(owner := Lead(thread))
            yield from own_code(owner, taken.output, code[name], returned, meet)
        elif name in WORK:
            yield from own_output(taken.output)
        else:
            assert have_asked.wait(timeout=120)
            yield from carry_out(taken.output)

    paired.exec(f"{BY_NAME} Show and split prices", main_thread, child, v1=on_v1, hooks=True)
    (lead,) = leads
    evidence = receipt(paired, lead.replies[-1])
    assert evidence["outcome"] == "done" and not lead.refusals
    assert all("independently reviewed" in each["task"] for each in evidence["branches"][:2])
    assert lead.waves[0] == ["show", "split", "notes"][: 3 if on_v1 else 2]
    assert sum(len(owner.refusals) for owner in owners) == (0 if on_v1 else 1)


def test_a_release_that_is_rejected_once_and_then_tagged(paired):
    """The editor and the maintainer are people. The lead relays their words, and the maintainer tags outside Codex."""
    leads, orders, reason = [], [], "Name the version"

    def until_asked(lead):
        while spawn_calls(lead.step):
            yield from lead.spawn()
            yield from lead.wait()
        assert lead.step.startswith("Ask the user"), lead.step

    def main_thread(thread):
        leads.append(lead := Lead(thread))
        program = yield from open_job(lead, GATED)
        yield from until_asked(lead)
        assert "not-ready" in (yield from shell(f"{program} take tag")).output
        yield from lead.run(fill(quoted(lead.step)[1], TEXT=reason))
        yield from until_asked(lead)
        diff = re.search(r"since the rejection: (\S+)\)", lead.step)[1]
        assert "-# Release\n+# Release 1.2" in (yield from run(f"cat {diff}"))
        yield from lead.run(quoted(lead.step)[0])
        yield from lead.run(quoted(lead.step)[0])
        commit_all(paired.project)
        subprocess.run(["git", "tag", "v1.2"], cwd=paired.project, check=True)
        yield from lead.run(fill(quoted(lead.step)[0], TEXT="Tagged v1.2"))
        yield from conclude(lead)

    def child(thread):
        order = (yield from take(thread)).output
        if "Criteria:" in order:
            yield from run(quoted(step_of(order))[0])
            return
        orders.append(order)
        text = "# Release 1.2\n" if reason in order else "# Release\n"
        yield from write({"docs/notes.md": text})
        yield from run(fill(step_of(order).partition("then ")[2]))

    paired.exec(f"{BY_NAME} Release 1.2", main_thread, child, hooks=True)
    (lead,) = leads
    evidence = receipt(paired, lead.replies[-1])
    notes, tag = evidence["branches"]
    assert (evidence["outcome"], evidence["notices"], len(orders)) == ("done", [], 2)
    assert notes["rejections"] == [{"by": "editor", "why": reason}]
    assert notes["review"]["independence"] == "independent" and tag["summary"] == "Tagged v1.2"
    assert lead.waves == [["notes"], ["notes --review"]] * 2
