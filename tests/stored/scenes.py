"""What `make.py` has a release do. Between them, the scenes leave every kind of record in the journals."""

from support.prices import BRIEF, CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK

PLAN = f"""\
goal = "Release 1.2"
constraints = ["Plain words"]

[branch.notes]
owner = "docs-writer"
outputs = ["docs/notes.md"]
approver = "maintainer"

[branch.code]
owner = "coding-agents"
brief = "brief.md"
scope = ["prices", "tests"]
checks = ["{CHECK}"]
"""
LONG_PLAN = f"""\
goal = "Release 1.3"
constraints = ["Plain words"]
checks = [{{ command = "test -s docs/notes.md", paths = ["docs"], parallel = true }}]
timeout = 900

[branch.notes]
owner = "docs-writer"
why = "Owns the house style"
brief = "notes-brief.md"
outputs = ["docs/notes.md"]
approver = "maintainer"
due = "30m"

[branch.code]
owner = "coding-agents"
goal = "Show prices"
scope = ["prices", "tests"]
forbid = ["prices/tax.py"]
checks = ["{CHECK}"]

[branch.video]
owner = "video-maker"
outputs = ["media/video.txt"]

[branch.post]
owner = "blogger"
needs = ["code"]
outputs = ["blog/post.md"]
"""
MILESTONES = f"""\
# Plan

## Milestone 1: Tax

Scope: `prices/tax.py`

Acceptance criteria:

- The rate is 20.

Validation: `{CHECK}`

## Milestone 2: Currencies

Scope: `prices`

Acceptance criteria:

- Dollars work.

Validation: `{CHECK}`
"""


def damage(project, journal, line):
    """Edits one line of a journal, as only `doctor --repair` can put right."""
    lines = project.read(journal).splitlines(keepends=True)
    lines[line] = lines[line].replace('"at":', '"at": ')
    project.write({journal: "".join(lines)})


def has_cache(project, folder):
    """A long journal gets a cache of its state."""
    return (project.root / folder / "cache").exists()


def short_job(project):
    """One closed task, and a job whose coding task was just rejected."""
    project.agents("decide 'No thousands separator'").ok()
    project.agents(SMALL_TASK).ok()
    project.write(DISPLAY)
    project.agents("check").ok()
    project.agents("review --pass all --minor 'Negative prices are untested'").ok()
    project.agents("finalize").ok()

    project.write({"plan.toml": PLAN})
    project.runner("plan plan.toml").ok()
    project.runner("take notes", "writer").ok()
    project.write({"docs/notes.md": "# 1.2\n"})
    project.runner("deliver notes", "writer").ok()
    project.runner("approve notes --as maintainer", None).ok()
    project.runner("pause --why 'End of day'").ok()
    project.runner("resume").ok()

    order = project.runner("take code", "coder").ok()["order"]
    project.agents(f"intake --order {order}", "coder").ok()
    project.agents("assign spare --goal Spare --role explorer", "coder").ok()
    project.agents("cancel spare --reason stale_premise", "coder").ok()
    project.agents("assign split --goal 'Lose no cent'", "coder").ok()
    project.agents("take split", "builder").ok()
    project.write(ODD_TEST | ODD_FIX | {"tests/test_even.py": None})
    project.agents("collect split --summary Written", "builder").ok()
    project.agents("waive tests-weakened --why 'The odd test covers it'", "coder").ok()
    project.agents("amend --rounds 4 --why 'A hard part'", "coder").ok()
    project.agents("check", "coder").ok()
    project.agents("take review", "reviewer").ok()
    project.agents("review --pass all --finding 'split has no docstring'", "reviewer").ok()


def task_in_repair(project):
    """A long task, amended in every way, whose repairer is at work."""
    project.thread("lead", session="lead")
    for worker in "builder", "scout", "meddler", "reviewer", "repairer":
        project.thread(worker, parent="lead", session="lead")
    project.agents("decide 'Round half up'").ok()
    project.agents("intake brief.md").ok()
    project.agents("decide 'No thousands separator'").ok()
    amend_in_every_way(project)

    project.agents("intake --solo --id docs --goal Docs --scope docs --check true", "other").ok()
    project.agents("cancel --task docs --reason user_stop", "other").ok()
    project.agents("check").ok()
    project.agents("assign look --goal 'Find the callers' --role explorer --agent explorer").ok()
    project.agents("assign build --goal 'Write both' --scope prices --scope tests --covers AC1 --due 30m").ok()
    project.agents("assign polish --goal Polish --scope prices --after build").ok()
    project.agents("cancel polish --reason stale_premise").ok()
    project.agents("take look", "scout").ok()
    project.agents("collect look --summary 'Nothing calls them'", "scout").ok()
    project.agents("take build", "lost").ok()
    project.agents("collect build --blocked 'No network'", "lost").ok()
    project.agents("take build --over", "builder").ok()
    project.write(DISPLAY | ODD_TEST | {"tests/test_even.py": None, "screen.txt": "1.05\n"})
    project.agents("check", "builder").refused("check-failed")
    project.write(ODD_FIX)
    project.agents("collect build --summary Written --attach screen.txt --cause 'The rest was dropped'", "builder").ok()
    project.agents("waive tests-weakened --why 'The odd test covers it'").ok()
    project.agents("report --out pr.md").ok()
    project.agents("report --out page.html").ok()
    damage(project, ".coding-agents/T1/journal.jsonl", -1)
    project.agents("doctor --repair")
    project.write({"page.html": None})

    project.agents("check").ok()
    project.agents("take review-security", "absent").ok()
    project.agents("cancel review-security --reason stale_timeout").ok()
    project.agents("take review-security", "meddler").ok()
    project.write({"prices/__init__.py": '"""Prices."""\n'})
    project.agents("review --pass all", "meddler").refused()
    while not has_cache(project, ".coding-agents/T1"):
        project.agents("check --fresh").ok()
    project.agents("take review-security", "reviewer").ok()
    verdict = "--pass all --fail 'AC2: n may be zero' --unknown 'D1: not seen' --minor 'Negative prices are untested'"
    project.agents(f"review {verdict} --finding 'prices/shares.py:1 split has no docstring'", "reviewer").ok()
    project.agents("take repair", "repairer").ok()
    project.write({"prices/shares.py": '"""Shares."""\n' + project.read("prices/shares.py")})


def amend_in_every_way(project):
    """With every flag but --order, which `paused_job` has."""
    project.write({"brief.md": None, "plans/prices.md": BRIEF.replace("Acceptance criteria", "Outcomes")})
    project.agents("amend --why 'The brief moved' --brief plans/prices.md --criteria-from Outcomes").ok()
    criteria = "--criterion 'show(cents) has two decimals.' --criterion 'split takes any n'"
    terms = f"--goal 'Show and split euros' {criteria} --scope prices --scope tests"
    project.agents(f"amend --why 'A clearer goal' {terms} --scope-add CHANGES.md --forbid prices/rates.py").ok()
    checks = f"--check '{CHECK}' --check 'test -f README.md' --check 'echo ran > checks.log' --timeout 900"
    project.agents(f"amend --why 'More checks' {checks} --depends C2=README.md --parallel C1,C2").ok()
    project.agents("amend --why 'A quick one' --solo --commits").ok()
    project.agents("amend --why 'Not so quick' --no-solo --no-commits --kind fix --concern security --rounds 4").ok()
    project.agents("amend --why 'The user withdrew it' --drop D2").ok()
    project.write({"LICENSE": "MIT\n"})
    project.commit_only("LICENSE")
    project.write({"README.md": "# prices, as the user puts it\n"})
    project.agents("amend --why 'Work of the user' --rebase --theirs README.md").ok()


def closed_tasks(project):
    """Tasks that ended in every way, with every sort of waiver. The last one left work unfinished."""
    project.agents(f"{SMALL_TASK} --id lost").ok()
    damage(project, ".coding-agents/lost/journal.jsonl", 0)
    project.agents("doctor --repair")

    empty = "python -B -S -m unittest discover -s prices"
    project.agents(f"intake --solo --id idle --kind fix --goal 'Look for a slip' --scope prices --check '{empty}'").ok()
    project.agents("assign look --goal 'Mend it'").ok()
    project.agents("take look", "builder").ok()
    project.agents("waive no-change --why 'The builder found no slip'").ok()
    project.agents("collect look --summary 'No slip'", "builder").ok()
    project.agents("check").refused("no-tests")
    project.agents("waive no-tests --why 'That folder has none'").ok()
    project.agents("waive no-change --why 'It was right already'").ok()
    project.agents("waive no-failing-run --why 'It cannot be reproduced'").ok()
    project.agents("finalize --cause 'A misreading'").ok()

    project.write({"plan.md": MILESTONES})
    project.commit_only("plan.md")
    project.agents("intake plan.md --milestone next --id tax").ok()
    project.write({"prices/tax.py": "RATE = 20\n"})
    project.agents("check").ok()
    project.thread("resumed")  # A root thread that reviews and then signs off becomes a lead.
    project.agents("take review", "resumed").ok()
    project.agents("review --pass all", "resumed").ok()
    project.agents("finalize", "resumed").refused()
    project.agents("take review", "second").ok()
    project.agents("review --pass all", "second").ok()
    project.agents("finalize").ok()
    project.commit_only("plan.md", "prices/tax.py")

    project.agents(f"intake --id audit --kind audit --base HEAD~1 --goal 'Audit the tax' --check '{CHECK}'").ok()
    project.agents("check").ok()
    project.agents("take review", "auditor").ok()
    project.agents("review --pass all --finding 'The rate is untested'", "auditor").ok()
    project.agents("finalize").ok()

    project.agents(f"{SMALL_TASK} --id display").ok()
    project.write(DISPLAY | ODD_TEST | {"tests/test_even.py": None})
    project.agents("check").refused("check-failed")
    project.agents("waive check-failed --why 'Splitting comes later'").ok()
    project.agents("waive tests-weakened --why 'The odd test covers it'").ok()
    project.agents("finalize").ok()

    project.agents("intake --solo --id guide --goal 'Write a guide' --scope docs --check true").ok()
    project.agents("decide 'British spelling'").ok()
    project.write({"docs/guide.md": "# Half a guide\n"})
    project.agents("finalize --blocked 'The user is away'").ok()
    project.agents("decide 'No screenshots'").ok()


def paused_job(project):
    """A cancelled job, and a paused one with a coding task's order and receipt and a waived run."""
    project.write({"plan.toml": PLAN})
    project.runner("plan plan.toml").ok()
    project.runner("take notes", "writer").ok()
    project.write({"docs/notes.md": "# Draft\n"})
    project.runner("cancel --reason stale_premise").ok()

    project.write({"plan.toml": LONG_PLAN, "notes-brief.md": "Say what is new.\n"})
    project.runner("plan plan.toml").ok()
    project.write({"notes-brief.md": "Say what is new, briefly.\n"})
    project.runner("take notes", "writer").ok()
    project.runner("deliver notes --blocked 'No list of changes'", "writer").ok()
    project.runner("cancel video --reason user_stop").ok()
    project.write({"LICENSE": "MIT\n"})
    project.commit_only("LICENSE")
    project.write({"README.md": "# prices, as the user puts it\n"})
    project.write({"plan.toml": LONG_PLAN.replace("video-maker", "animator")})
    project.runner("plan plan.toml --why 'The video is back' --rebase --theirs README.md").ok()

    order = project.runner("take code", "coder").ok()["order"]
    project.agents(f"intake --order {order}", "coder").ok()
    project.agents(f"amend --why 'The order again' --order {order}", "coder").ok()
    project.write(DISPLAY | ODD_TEST)
    project.agents("check", "coder").refused("check-failed")
    project.agents("waive check-failed --why 'Splitting comes later'", "coder").ok()
    project.agents("take review", "reviewer").ok()
    project.agents("review --pass all", "reviewer").ok()
    project.agents("finalize", "coder").ok()
    project.runner("deliver code", "coder").ok()

    project.runner("checkpoint --why 'The code is in'").ok()
    project.runner("pause video --why 'No microphone'").ok()
    project.runner("resume video").ok()
    for branch, path in {"notes": "docs/notes.md", "video": "media/video.txt", "post": "blog/post.md"}.items():
        project.runner(f"take {branch}", branch).ok()
        project.write({path: f"The {branch} of 1.3\n"})
        project.runner(f"check {branch}", branch).ok()
        project.runner(f"deliver {branch}", branch).ok()
    project.runner("approve notes --as maintainer", None).ok()
    project.runner("report --out job.md").ok()
    while not has_cache(project, ".agentic-runner/J2"):
        project.runner("check --fresh").refused("check-failed")
    project.runner("waive check-failed --why 'The same test'").ok()
    project.runner("pause --why 'End of day'").ok()


SCENES = {scene.__name__.replace("_", "-"): scene for scene in (task_in_repair, closed_tasks, paused_job)}
