"""A project that is steered by a plan."""

import json

import tomlkit

from support.prices import CHECK, START, Prices

ARTICLE = {"docs/article.md": "# Prices\n\nCall show().\n"}
REWRITTEN = {"docs/article.md": "# Prices\n\nCall show(), with cents.\n"}
VIDEO = {"media/video.txt": "Scene one\n"}
CODE = {"owner": "coding-agents", "brief": "brief.md", "scope": ["prices", "tests"], "checks": [CHECK]}


def branch(*outputs, **keys):
    return {"owner": "writer", "goal": "Make it", "outputs": list(outputs)} | keys


def article_and_video():
    return {
        "article": branch("docs/article.md", checks=["grep -q show docs/article.md"]),
        "video": branch("media/video.txt", owner="video-maker", needs=["article"]),
    }


class Steered(Prices):
    """`branches` and `keys` are the plan, which `plan` writes out."""

    def __init__(self, folder, branches=None, **keys):
        super().__init__(folder, START | {".gitignore": "build/\n*.gif\n"})
        self.branches, self.keys = branches or {}, {"goal": "Announce prices"} | keys

    def plan(self, flags="", who="lead"):
        self.write({"plan.toml": tomlkit.dumps(self.keys | {"branch": self.branches})})
        return self.runner(f"plan plan.toml {flags}", who)

    def amend(self, flags=""):
        return self.plan(f"--why 'A change of course' {flags}").ok()

    def deliver(self, name, files=None, flags=""):
        self.runner(f"take {name} {flags}", name).ok()
        self.write(files or {})
        if self.branches[name].get("checks"):
            self.runner(f"check {name}", name).ok()
        return self.runner(f"deliver {name}", name).ok()

    def standings(self):
        return self.runner("status").ok()["branches"]

    def converge(self):
        self.runner("check")
        return self.runner("converge")

    def evidence(self):
        return json.loads(self.read(self.converge().ok()["receipt"]))["predicate"]

    def left_out(self, reason):
        return {path for path, why in self.evidence()["left_out"].items() if why["reason"] == reason}

    def order(self, name, who=None, flags=""):
        return json.loads(self.read(self.runner(f"take {name} {flags}", who or name).ok()["order"]))

    def open_task(self, name, flags=""):
        """Takes a coding branch, and opens its task. Returns the flag that names the task."""
        order = self.runner(f"take {name}", name).ok()["order"]
        return "--task " + self.agents(f"intake --order {order} {flags}", name).ok()["task"]

    def close_task(self, name, task):
        reviewer = f"reviewer of {task}"
        self.agents(f"check {task}", name).ok()
        self.agents(f"take review {task}", reviewer).ok()
        self.agents(f"review --pass all {task}", reviewer).ok()
        return self.agents(f"finalize {task}", name).ok()

    def deliver_code(self, name, files=None):
        task = self.open_task(name)
        self.write(files or {})
        self.close_task(name, task)
        return self.runner(f"deliver {name}", name).ok()
