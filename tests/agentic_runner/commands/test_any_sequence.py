"""No sequence of moves lets work begin or converge on a stale or unapproved branch, or leaves no way on."""

import random

import pytest

from support.jobs import Steered, branch

FILES = {"text": "docs/text.md", "film": "build/film.gif", "post": "post.md", "side": "README.md"}
NEEDS = {"text": [], "side": [], "film": ["text"], "post": ["film", "side"]}
APPROVED = ("text", "post")
CHECK = "test -s README.md"


class Witness:
    """Plays at random, and keeps its own account of which bytes each owner saw and handed in."""

    def __init__(self, folder, seed):
        self.job = Steered(folder, {name: branch(FILES[name], needs=needs) for name, needs in NEEDS.items()})
        for name in APPROVED:
            self.job.branches[name]["approver"] = "editor"
        self.job.branches["publish"] = {"owner": "robot", "needs": ["post"], "checks": ["true"]}
        self.job.keys["checks"] = [CHECK]
        self.job.plan().ok()
        self.random, self.seen, self.given, self.approved = random.Random(seed), {}, {}, {}
        self.checked = []

    def content(self, name):
        path = self.job.root / FILES[name]
        return path.read_text() if path.exists() else None

    def basis(self, name):
        return [self.job.branches[name]["goal"], *map(self.content, NEEDS[name])]

    def is_fresh(self, name):
        now = (self.content(name), self.basis(name))
        return self.given.get(name) == now and all(map(self.is_met, NEEDS[name]))

    def is_met(self, name):
        return self.is_fresh(name) and (name not in APPROVED or self.approved.get(name) == self.content(name))

    def tree(self):
        return list(map(self.content, FILES))

    def edit(self, name):
        content = self.random.choice(["one", "two", *[None] * (self.content(name) is not None)])
        self.job.write({FILES[name]: content})

    def take(self, name):
        if not self.job.runner(f"take {name} --over", name).status:
            assert all(map(self.is_met, NEEDS[name]))
            self.seen[name] = self.basis(name)

    def deliver(self, name):
        if not self.job.runner(f"deliver {name}", name).status:
            self.given[name] = (self.content(name), self.seen[name])

    def work(self, name):
        self.take(name)
        self.job.write({FILES[name]: self.random.choice(["one", "two"])})
        self.deliver(name)
        if self.random.random() < 0.7:
            self.approve(name)

    def approve(self, name):
        if name in APPROVED and not self.job.runner(f"approve {name} --as editor").status:
            self.approved[name] = self.content(name)
            self.given[name] = (self.content(name), self.seen[name])  # They may have touched it up.

    def reject(self, name):
        if name in APPROVED and not self.job.runner(f"reject {name} --as editor --why No").status:
            self.approved.pop(name, None)

    def publish(self, _):
        if self.random.random() < 0.7 and not self.job.runner("check").status:
            self.checked.append(self.tree())
        if not self.job.runner("take publish --over", "robot").status:
            assert self.is_met("post") and self.tree() in self.checked

    def amend(self, name):
        self.job.branches[name]["goal"] = self.random.choice(["Make it", "Make it better"])
        self.job.amend(self.random.choice(["", f"--theirs {FILES[name]}" * (name in self.given)]))

    def interrupt(self, name):
        lines = [
            f"pause {name}",
            "resume",
            "resume",
            f"cancel {name} --reason user_stop",
            f"deliver {name} --blocked x",
        ]
        self.job.runner(self.random.choice(lines))

    def finish(self):
        self.job.runner("resume").ok()
        self.job.amend()
        for name in NEEDS:
            self.take(name)
            self.job.write({FILES[name]: "last"})
            self.deliver(name)
            self.approve(name)
        self.job.runner("check").ok()
        self.job.deliver("publish", flags="--over")


@pytest.mark.parametrize("seed", range(5))
def test_only_fresh_work_converges(tmp_path, seed):
    witness = Witness(tmp_path, seed)
    for name in NEEDS:
        witness.work(name)
        witness.approve(name)
    moves = [witness.work] * 4 + [
        witness.edit,
        witness.take,
        witness.deliver,
        witness.approve,
        witness.reject,
        witness.publish,
    ]
    for _ in range(25):
        witness.random.choice([*moves, witness.amend, witness.interrupt])(witness.random.choice(list(NEEDS)))
        status = witness.job.runner("status").ok()
        assert status["next"]
        assert all(witness.is_fresh(name) for name in NEEDS if status["branches"][name] == "delivered")
        if not all(map(witness.is_met, NEEDS)):
            assert {gap["subject"] for gap in witness.job.runner("converge").refused()["gaps"]} & set(NEEDS)
    witness.finish()
    witness.job.converge().ok()
