"""No sequence of edits and commands converges on a stale branch, and none leaves the job without a way on."""

import random

import pytest

from support.jobs import Steered, branch

FILES = {"text": "docs/text.md", "film": "build/film.gif", "post": "post.md", "side": "README.md"}
NEEDS = {"text": [], "side": [], "film": ["text"], "post": ["film", "side"]}


class Witness:
    """Plays at random, and keeps its own account of which bytes each owner saw and handed in."""

    def __init__(self, folder, seed):
        self.job = Steered(folder, {name: branch(FILES[name], needs=needs) for name, needs in NEEDS.items()})
        self.job.branches["post"]["approver"] = "editor"
        self.job.plan().ok()
        self.random, self.seen, self.given, self.approved = random.Random(seed), {}, {}, None

    def content(self, name):
        path = self.job.root / FILES[name]
        return path.read_text() if path.exists() else None

    def basis(self, name):
        return [self.job.branches[name]["goal"], *map(self.content, NEEDS[name])]

    def is_fresh(self, name):
        now = (self.content(name), self.basis(name))
        return self.given.get(name) == now and all(map(self.is_fresh, NEEDS[name]))

    def edit(self, name):
        content = self.random.choice(["one", "two", *[None] * (self.content(name) is not None)])
        self.job.write({FILES[name]: content})

    def take(self, name):
        if not self.job.runner(f"take {name} --over", name).status:
            self.seen[name] = self.basis(name)

    def deliver(self, name):
        if not self.job.runner(f"deliver {name}", name).status:
            self.given[name] = (self.content(name), self.seen[name])

    def work(self, name):
        self.take(name)
        self.job.write({FILES[name]: self.random.choice(["one", "two"])})
        self.deliver(name)

    def approve(self, _):
        if not self.job.runner("approve post --as editor").status:
            self.approved = self.content("post")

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
        self.approve("post")


@pytest.mark.parametrize("seed", range(5))
def test_only_fresh_work_converges(tmp_path, seed):
    witness = Witness(tmp_path, seed)
    for name in NEEDS:
        witness.work(name)
    moves = [witness.work] * 4 + [witness.edit, witness.take, witness.deliver, witness.approve]
    for _ in range(25):
        witness.random.choice([*moves, witness.amend, witness.interrupt])(witness.random.choice(list(NEEDS)))
        status = witness.job.runner("status").ok()
        assert status["next"]
        assert all(witness.is_fresh(name) for name, standing in status["branches"].items() if standing == "delivered")
        if not all(map(witness.is_fresh, NEEDS)) or witness.approved != witness.content("post"):
            witness.job.runner("converge").refused()
    witness.finish()
    witness.job.converge().ok()
