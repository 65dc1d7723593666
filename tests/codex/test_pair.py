"""The release job in the real Codex, with both plugins installed and default limits.

The scripts know how to make the outputs, and take every command and spawn call from a skill, a reply or a message.
"""

import re

import pytest

from support.follower import Lead, beside, carry_out, fill, quoted, receipt, run, step_of, take, write
from support.model import say, v1
from support.plugins import commit_all
from support.release_job import FILES, PLAN, WORK

BY_NAME = "$agentic-runner:agentic-runner"


def steer(lead, returned):
    path, skill = re.search(r"(?s)<skill>.*?<path>(.*?)</path>(.*?)</skill>", lead.thread.context).groups()
    yield from lead.run(beside(path, quoted(skill)[0]))
    program = lead.step.split()[0]
    yield from write({"release.toml": PLAN})
    yield from lead.run(fill(lead.step, FILE="release.toml"))

    yield from lead.spawn()
    (owner,) = lead.children
    yield from lead.thread.wait(owner)
    if returned:
        assert "if an owner asks for a spawn" in lead.step
        relay = Lead(lead.thread)
        relay.replies = [returned.pop()]
        yield from relay.spawn()
        yield from lead.thread.wait(*relay.children)
        yield from v1("send_input", target=owner, message="Go on.")
        yield from lead.thread.wait(owner)
        lead.waves += relay.waves

    yield from lead.run(f"{program} pause --why 'End of day'")
    yield from lead.run(lead.step.rpartition(", ")[2])
    yield from lead.spawn()
    yield from lead.wait()
    while lead.step != "tell the user":
        assert len(lead.replies) < 15, "\n".join(lead.replies)
        yield from lead.run(quoted(lead.step)[0] if lead.step.startswith("Ask the user") else lead.step)


def own_code(owner, order, returned):
    yield from owner.run(step_of(order))
    yield from write(WORK["code"])
    yield from owner.run(owner.step.rpartition("then ")[2])
    if owner.step.startswith("end your turn"):
        returned.append(owner.step)
        while "Go on." not in owner.thread.message:  # The hook reminds it once of the open branch.
            yield say(owner.step)
        yield from owner.run(quoted(owner.step)[-1])
    else:
        yield from owner.spawn()
        yield from owner.wait()
    while owner.step != "end your turn":
        assert len(owner.replies) < 8, "\n".join(owner.replies)
        yield from owner.run(owner.step)
    assert not owner.refusals


@pytest.mark.parametrize("on_v1", [False, True], ids=["v2", "v1"])
def test_a_release_of_code_notes_and_an_ignored_demo(codex, on_v1):
    for path, text in FILES.items():
        (codex.project / path).parent.mkdir(exist_ok=True)
        (codex.project / path).write_text(text)
    commit_all(codex.project)
    codex.install("coding-agents", "agentic-runner")
    codex.set_up("agentic-runner")
    leads, returned, delivered = [], [], []

    def main_thread(thread):
        leads.append(Lead(thread))
        yield from steer(leads[0], returned)

    def child(thread):
        taken = yield from take(thread)
        assert taken.exit_code == 0, taken.output
        name = taken.output.split()[1].rstrip(":")
        if name == "code":
            yield from own_code(Lead(thread), taken.output, returned)
        elif name in WORK:
            yield from write(WORK[name])
            yield from run(fill(step_of(taken.output).partition("then ")[2]))
        else:
            yield from carry_out(taken.output)
        delivered.append(name)

    session = codex.exec(f"{BY_NAME} Release 1.2", main_thread, child, v1=on_v1, hooks=True)
    (lead,) = leads
    evidence = receipt(codex, lead.replies[-1])
    assert evidence["outcome"] == "done" and set(WORK) < set(delivered)
    assert evidence["branches"][0]["task"].endswith("independently reviewed")
    assert evidence["ignored"] == ["build/demo.gif"]
    # V1 lets no child spawn, so there the root makes the reviewer's call.
    assert [len(wave) for wave in lead.waves] == ([1, 1, 2] if on_v1 else [1, 2])
    assert len(session.threads) == 5 and not lead.refusals
