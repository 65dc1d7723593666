"""Whatever happens around a job, what it publishes and its "done" hold in a clone, and it shows no secret."""

import shlex

import pytest
import tomlkit

from support.days import CHECK, REPAIR, SCOPE, SECRETS, UNIGNORE, Day

GUIDE = "guide/start.md"
BRANCHES = {
    "code": {"owner": "coder", "scope": [SCOPE], "forbid": [".env"], "checks": [CHECK]},
    "guide": {"owner": "writer", "needs": ["code"], "outputs": [GUIDE], "approver": "editor"},
    "publish": {"owner": "robot", "needs": ["guide"], "checks": ["test -d ../published"]},
}
HOTFIX = {"owner": "coder", "needs": ["code"], "scope": ["src/app.sh"]}
ART_PLAN = 'goal = "Draw"\ncommits = true\n[branch.art]\nowner = "artist"\noutputs = ["art/logo.txt"]\n'
# All that git would commit, with no commit made. By the index's own time, git sees an edit within the same second.
PUBLISH = """rm -rf ../published; mkdir ../published; cp -p .git/index ../index; export GIT_INDEX_FILE=../index
git add -A; git checkout-index -a --prefix=../published/"""


class JobDay(Day):
    neighbouring_job = ""

    def begin(self):
        self.job, self.branches = "", dict(BRANCHES)
        self.job = self.plan("")["job"]
        self.outside_at_start, self.theirs = self.outside(), set()

    def outside(self):
        """The files that the user's edits may change, and that no branch or neighbour has."""
        return {path: self.shell(f"cat {shlex.quote(path)}").stdout for path in ("README.md", "odd {a,b} name.txt")}

    def plan(self, flags):
        self.write({"plan.toml": tomlkit.dumps({"goal": "Release", "commits": True, "branch": self.branches})})
        return self.runner(f"plan plan.toml {flags}").ok()

    def lead(self, line, **options):
        return self.runner(f"{line} --job {self.job}", **options)

    def amend(self, flags):
        self.plan(flags)

    def forget_neighbours(self):
        super().forget_neighbours()
        self.neighbouring_job = ""

    def carry_out(self, name):
        """As its owner would, who pastes a secret into the summary. Any step may be refused."""
        if self.lead(f"take {name} --over", who=name).status:
            return
        if name == "publish":
            self.publish()
        elif name == "guide":
            self.write({GUIDE: f"Start {self.chance.random()}\n"})
        else:
            self.work()
        self.hand_in(name)

    def hand_in(self, name):
        if self.branches[name].get("checks") and self.lead(f"check {name}", who=name).status and name == "code":
            self.shell(REPAIR)
        self.lead(f"deliver {name} --summary 'Used {self.chance.choice(SECRETS)}'", who=name)

    def publish(self):
        """It cannot be taken back, so all must hold by now."""
        assert {path for path, _ in self.outside().items() - self.outside_at_start.items()} <= self.theirs
        self.shell(PUBLISH).check_returncode()
        assert self.shell("sh verify.sh", "published").returncode == 0

    def go_on(self):
        for name in self.branches:
            self.carry_out(name)
            if name == "guide":
                self.lead("approve guide --as editor")
                self.check()

    def reject(self):
        self.lead(f"reject guide --as editor --why 'Leave out {self.chance.choice(SECRETS)}'")

    def plan_a_hotfix(self):
        """Perhaps while the action's order is out, which then cannot be delivered."""
        if "hotfix" not in self.branches:
            self.lead("take publish --over", who="publish")
            self.branches["hotfix"] = HOTFIX
            self.amend(f"--why 'It needs {self.chance.choice(SECRETS)}'")
            was_published = self.lead("status")["branches"]["publish"] == "delivered"
            assert self.lead("deliver publish", who="publish").status or was_published

    def job_comes_or_goes(self):
        if not self.neighbouring_job:
            self.write({"art.toml": ART_PLAN})
            self.neighbouring_job = self.runner("plan art.toml", "artist").ok()["job"]
            self.runner("take art", "artist").ok()
            self.write({"art/logo.txt": str(self.chance.random())})
            return
        other = f"--job {self.neighbouring_job}"
        self.runner(f"deliver art {other}", "artist")
        if self.chance.random() < 0.4 or self.runner(f"converge {other}", "artist").status:
            self.runner(f"cancel --reason user_stop {other}", "artist").ok()
        self.neighbouring_job = ""

    def close(self, gaps):
        """Does only what the first gap asks for, so that whatever the tool overlooks stays for the oracle to find."""
        by_code = {gap["code"]: gap["subject"] for gap in reversed(gaps)}
        if "ignored-file" in by_code:
            self.shell(UNIGNORE)
        elif "out-of-scope" in by_code:
            self.theirs.add(by_code["out-of-scope"])
            self.amend(f"--why Mine --theirs {shlex.quote(by_code['out-of-scope'])}")
        elif "check-failed" in by_code and self.shell("sh verify.sh").returncode:
            self.shell(REPAIR)
        elif "approval-missing" in by_code:
            self.lead("approve guide --as editor")
        else:
            self.follow_the_next_step()

    def follow_the_next_step(self):
        step = self.lead("status")["next"]
        for name in self.branches:
            if f"take {name}" in step or f"deliver {name}" in step:
                return self.carry_out(name)
        assert "agentic-runner check" in step, step
        return self.check()

    def converge(self):
        for _ in range(25):
            answer = self.lead("converge")
            if not answer.status:
                return self.read(answer["receipt"])
            self.close(answer["gaps"])
        pytest.fail(answer.text)


@pytest.mark.parametrize("seed", range(8))
def test_every_day_ends_in_a_true_done(tmp_path, seed):
    day = JobDay(tmp_path, seed)
    neighbours = [day.task_comes_or_goes, day.job_comes_or_goes]
    for move in day.chance.choices([day.edit, day.hide, *neighbours], k=day.chance.randrange(3)):
        move()
    day.begin()
    day.chance.choice([day.work, day.go_on])()
    moves = [day.edit, day.hide, day.hide, day.rebase, day.start_again, day.go_on, day.reject, day.plan_a_hotfix]
    during_a_check = [day.edit_during_a_check, day.stash_during_a_check]
    for move in day.chance.choices([*moves, *during_a_check, *neighbours], k=5):
        move()
    day.chance.choice(during_a_check)()  # Last, since any later edit would make a false pass stale.

    receipt = day.converge()
    day.lead("report --logs", as_json=False).ok()
    day.lead("handoff", as_json=False).ok()
    day.assert_true_in_a_clone(receipt, scopes=(SCOPE, GUIDE))
    assert day.shell("diff -r ../published/src src && diff -r ../published/guide guide", "clone").returncode == 0
    day.assert_no_secret_shown(receipt)
