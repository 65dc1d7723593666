"""A day in a repository: what the user and neighbouring work do around a task or a job, and an oracle for its "done".

The oracle knows only git, the shell, and the receipt as JSON.
"""

import json
import random
import subprocess

from support.project import Project

TOKEN, PASSWORD, URL_PASSWORD = "tk-4f9a1c77e2b05d38", "quince-Harbour-71x", "plum-Lantern-93z"
SECRETS = (TOKEN, PASSWORD, URL_PASSWORD)
SCOPE = "src/"
# It prints every secret, and lets the user act before and after it looks at the files.
CHECK = "sh ../meanwhile before; printenv API_TOKEN; cat ../repo/.env; sh verify.sh; sh ../meanwhile after"
MEANWHILE = 'if [ -e "../$1" ]; then mv "../$1" ../now; sh ../now; fi; true\n'
START = {
    ".gitignore": ".env\nlib/\n",
    "verify.sh": "echo ran > junit.xml\nsh -e src/app.sh && ! grep -rq broken src notes README.md\n",
    "README.md": "# App\n",
    "notes/plan.md": "Plan\n",
    "src/app.sh": ". src/helper.sh\n",
    "src/helper.sh": "true\n",
    "src/rates/euro.txt": "1\n",
}
EDITS = [
    "echo broken > src/rates/euro.txt",
    "echo broken > src/rates/new.json",
    "echo broken >> README.md",
    "echo more >> README.md",
    "echo more >> notes/plan.md",
    "echo stray > 'odd {a,b} name.txt'",
    "rm -f src/helper.sh",
    "echo true > src/extra.sh; echo . src/extra.sh >> src/app.sh",
]
HIDDEN_EDITS = [
    "mkdir -p src/lib; echo true > src/lib/ops.sh; echo . src/lib/ops.sh >> src/app.sh",
    "mkdir -p src/lib; echo 1 > src/lib/table.csv; echo cat src/lib/table.csv >> src/app.sh",
    "echo true > src/mine.sh; echo . src/mine.sh >> src/app.sh; echo mine.sh >> .git/info/exclude",
    "echo true > src/own.sh; echo . src/own.sh >> src/app.sh; echo own.sh > src/.gitignore",
    "mkdir -p .tox; echo true > .tox/tool.sh; git add -f .tox",
]
AWAY_AND_BACK = [
    ("git stash -q", "git stash pop -q"),
    ("git stash -qu", "git stash pop -q"),
    ("mv src/rates ..", "mv ../rates src"),
]
REPAIR = "echo true > src/helper.sh; grep -rl broken src notes README.md | xargs -r sed -i s/broken/mended/"
UNIGNORE = "git add -f src"


class Day(Project):
    """Work on the branch `work`. A subclass says how to `begin` it, give it a command as its `lead`, and `amend` it."""

    def __init__(self, folder, seed):
        super().__init__(folder, START)
        self.chance, self.said, self.neighbour, self.finished_notes = random.Random(seed), [], "", []
        self.env["API_TOKEN"] = TOKEN
        self.write({".env": f"DB_PASSWORD={PASSWORD}\nDB=postgres://app:{URL_PASSWORD}@db.invalid/app\n"})
        self.write({"../meanwhile": MEANWHILE})
        self.git("switch -qc work")

    def shell(self, script, folder="repo"):
        where = self.root.parent / folder
        return subprocess.run(["bash", "-c", script], cwd=where, env=self.env, capture_output=True, text=True)

    def run(self, program, line, who, **options):
        answer = super().run(program, line, who, **options)
        self.said.append(answer.text)
        return answer

    def work(self):
        self.shell(f"echo '# {self.chance.random()}' >> src/app.sh")

    def edit(self):
        self.shell(self.chance.choice(EDITS))

    def hide(self):
        self.shell(self.chance.choice(HIDDEN_EDITS))

    def check(self):
        self.lead("check")

    def edit_during_a_check(self):
        self.write({f"../{self.chance.choice(['before', 'after'])}": self.chance.choice(EDITS)})
        self.lead("check --fresh")

    def stash_during_a_check(self):
        self.edit()
        away, back = self.chance.choice(AWAY_AND_BACK)
        is_back_in_time = self.chance.random() < 0.7
        self.write({"../before": away, "../after": back if is_back_in_time else ""})
        self.lead("check --fresh")
        if not is_back_in_time:
            self.shell(f"rm -f junit.xml; {back}")

    def rebase(self):
        self.shell("git add -A -- . :!junit.xml; git commit -qm work")
        news = f"echo {self.chance.random()} >> NEWS; git add NEWS; git commit -qm news"
        self.shell(f"git switch -q main; {news}; git switch -q work; git rebase -q main").check_returncode()
        self.amend("--rebase --why Rebased")

    def task_comes_or_goes(self):
        if not self.neighbour:
            opened = self.agents("intake --solo --goal Notes --scope notes --check true --no-proof", "other")
            self.neighbour = opened.ok()["task"]
            self.shell("echo theirs >> notes/plan.md")
            return
        self.agents(f"check --task {self.neighbour}", "other")
        if self.chance.random() < 0.6 and not self.agents(f"finalize --task {self.neighbour}", "other").status:
            self.finished_notes.append(self.read("notes/plan.md"))
        else:
            self.agents(f"cancel --reason user_stop --task {self.neighbour}", "other").ok()
        self.neighbour = ""

    def start_again(self):
        if self.chance.random() < 0.5:
            self.lead("cancel --reason user_stop").ok()
        else:
            self.shell("rm -rf .coding-agents .agentic-runner")
            self.forget_neighbours()
        self.git("reset -q main")
        self.begin()

    def forget_neighbours(self):
        self.neighbour, self.finished_notes = "", []

    def assert_true_in_a_clone(self, receipt, scopes=(SCOPE,)):
        self.shell("git add -A; git commit -qm all; git clone -q . ../clone").check_returncode()
        assert self.shell("sh verify.sh", "clone").returncode == 0
        evidence = json.loads(receipt)["predicate"]
        named = evidence["left_out"]
        for path in self.git("diff -z --name-only --no-renames main").split("\0")[:-1]:
            if path.startswith(scopes):
                assert path in evidence["files"] or path in named
            elif path == "notes/plan.md" and self.read(path) in self.finished_notes:
                assert path in named or evidence["covered"]
            else:
                assert path in named or path.partition("/")[0] in named

    def assert_no_secret_shown(self, receipt):
        assert not [secret for secret in SECRETS if secret in "".join([receipt, *self.said])]
