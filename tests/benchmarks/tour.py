"""Every command of both plugins but `setup`, once on an input and by each route."""

import json

from benchmarks.inputs import HUGE_FILE, OWN_CHECK
from benchmarks.metering import ANY_VERDICT
from benchmarks.seeding import TASK, add_assignments
from support.prices import SOLUTION

PLAN = f"""\
goal = "Release prices"
checks = ["{OWN_CHECK}"]

[branch.code]
owner = "developer"
goal = "Show prices"
scope = ["prices", "tests"]
checks = ["{OWN_CHECK}"]

[branch.notes]
owner = "writer"
goal = "Release notes"
needs = ["code"]
outputs = ["notes.md"]
criteria = ["Names the version"]
approver = "maintainer"

[branch.spanish]
owner = "translator"
each = "en/*.md"
outputs = ["es/{{name}}"]
"""
PAGE = '\n[branch.page{n}]\nowner = "writer"\ngoal = "Write page {n}"\nneeds = ["{need}"]\noutputs = ["pages/{n}.md"]\n'
SECOND_PLAN = 'goal = "Announce it"\n[branch.post]\nowner = "blogger"\noutputs = ["post.md"]\n'
UNTESTED = "\n\ndef euros(cents):\n    return cents // 100\n"
REFUSED = (1,)


def by_both_routes(bench, given):
    """By command and then by route, its reading."""
    readings = {}
    for route in bench.installed, bench.launcher:
        given.site.use(route)
        tour = Tour(given)
        if given.has_task:
            tour.tasks()
        if given.has_job:
            tour.jobs()
        for label, reading in tour.readings.items():
            readings.setdefault(label, {})[route.name] = reading
    return readings


class Tour:
    """What goes through `agents` or `runner` is timed. What goes straight to the site only leads up to that."""

    def __init__(self, given):
        self.given, self.site = given, given.site
        self.readings = {}

    def agents(self, line, who="lead", label="", **options):
        reading = self.site.agents(line, who, **options)
        self.readings[label or line.split()[0]] = reading
        return reading

    def runner(self, line, who="lead", label="", **options):
        self.readings[f"runner {label or line.split()[0]}"] = self.site.runner(line, who, **options)

    def tasks(self):
        self.given.start_afresh()
        self.set_up_project()
        self.open_task()
        self.reject_and_repair()
        self.close_task()
        self.judge_branch()

    def set_up_project(self):
        self.agents("init --dry-run", label="init --dry-run", exits=ANY_VERDICT)
        self.agents("doctor", exits=ANY_VERDICT)
        self.agents("init --project", label="init --project")
        self.agents("decide 'Prices include tax'")
        self.agents("brief skeleton.md")
        self.site.write({"coding-agents.toml": None, "skeleton.md": None})

    def open_task(self):
        self.agents("intake - --dry-run", label="intake - --dry-run", stdin=self.site.read("brief.md"))
        self.agents("intake brief.md")
        if self.given.assignments:
            add_assignments(self.site, self.given.assignments)
            self.site.write({f"prices/part{n}.py": f"PART = {n}\n" for n in range(self.given.assignments - 1)})
        self.agents("assign main --goal 'Show and split prices'")
        self.site.agents("assign spare --goal 'Look for other callers' --role explorer")
        self.agents("cancel spare --reason stale_premise")
        self.agents("take main", "builder")
        self.site.write(SOLUTION | self.given.edits)
        self.agents("collect main --summary 'Both are written'", "builder")
        self.agents("amend --why 'The user asked' --check-add 'test -s README.md'", label="amend --check-add")

    def reject_and_repair(self):
        self.agents("check")
        self.agents("take review", "reviewer", label="take review")
        self.agents("review --fail 'all: not shown by any test'", "reviewer", label="review --fail")
        for line in "status", "handoff", "list", "report", "report --format html":
            self.agents(line, label=line)
        self.agents("audit", exits=REFUSED)
        self.agents("take repair", "repairer", label="take repair")
        self.site.write({"tests/test_even.py": None, "prices/display.py": SOLUTION["prices/display.py"] + UNTESTED})
        self.site.agents("collect repair --summary 'Dropped an outdated test'", "repairer")
        self.agents("waive tests-weakened --why 'The user retired it'")

    def close_task(self):
        doubts = json.loads(self.agents("check --json", label="check (after a repair)").text)["doubts"]
        ids = ",".join(doubt["id"] for doubt in doubts)
        self.site.agents("take review", "next-reviewer")
        self.agents(f"review --pass all --accept '{ids}: used next week'", "next-reviewer", label="review --accept")
        self.agents("finalize")
        self.agents("reopen --why 'A comment on the pull request'")
        self.site.agents("finalize")

    def judge_branch(self):
        verify = f"verify --check '{OWN_CHECK}' --waive tests-weakened --why 'The user retired it'"
        self.agents(verify)
        self.site.git(f"add --all . :!{HUGE_FILE}")
        self.site.git("commit -q -m change")
        self.agents(f"{verify} --base start", label="verify --base")
        remeasure = f"check --receipt {TASK}/receipt.json --base start"
        self.agents(remeasure, label="check --receipt --base")
        self.agents(f"{remeasure} --proof", label="check --receipt --proof")

    def jobs(self):
        self.given.start_afresh()
        self.site.write({"plan.toml": PLAN + _pages(self.given.branches), "post.toml": SECOND_PLAN})
        self.site.git("add plan.toml post.toml")
        self.site.git("commit -q -m plans")
        self.runner("plan plan.toml")
        self.deliver_code()
        self.deliver_batch()
        self.review_notes()
        for line in "checkpoint", "pause", "resume", "status", "handoff", "list", "report", "doctor":
            self.runner(line)
        self.open_second_job()
        self.site.runner("check")
        if self.given.branches:
            self.runner("converge --blocked 'The pages can wait'")
        else:
            self.runner("converge")
            self.runner("check --receipt .agentic-runner/J1/receipt.json", label="check --receipt")

    def deliver_code(self):
        self.runner("take code", "developer")
        self.site.write(SOLUTION | self.given.edits)
        self.runner("check code", "developer")
        self.runner("deliver code", "developer")

    def deliver_batch(self):
        self.runner("take spanish", "translator", label="take (a batch)")
        self.site.write({f"es/{item.name}": "Precios\n" for item in self.site.root.glob("en/*.md")})
        self.runner("deliver spanish", "translator", label="deliver (a batch)")

    def review_notes(self):
        self.deliver_notes("Prices have cents.\n")
        self.runner("take notes --review", "critic", label="take --review")
        self.runner("reject notes --why 'It names no version'", "critic")
        self.deliver_notes("In 1.2, prices have cents.\n")
        self.site.runner("take notes --review", "next-critic")
        self.site.runner("approve notes", "next-critic")
        self.runner("approve notes --as maintainer", "")

    def deliver_notes(self, text):
        self.site.runner("take notes", "writer")
        self.site.write({"notes.md": text})
        self.site.runner("deliver notes", "writer")

    def open_second_job(self):
        self.runner("plan post.toml", "another-lead", label="plan (a second job)")
        self.runner("status", label="status (two jobs)")
        self.runner("cancel --reason user_stop", "another-lead")


def _pages(count):
    """That many more branches, in chains of ten."""
    tables = []
    for n in range(count):
        need = f"page{n - 1}" if n % 10 else "code"
        tables.append(PAGE.format(n=n, need=need))
    return "".join(tables)
