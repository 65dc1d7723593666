"""Tasks in each state, with text in every field that a careless report would obey."""

import shlex
from html.parser import HTMLParser

from support.prices import CHECK, ODD_TEST, SOLUTION, Prices

NOISE = "<img src=x onerror=alert(1)> </pre></details> | **b** `c` [l](//e.invalid) [red]r[/red] {{ 7*7 }} \x1b[31m"
SHOWN = NOISE.replace("\x1b", "\\x1b")
FILE = 'prices/<img src=x> "q" | `é`\t.txt'
STATES = ("open", "blocked", "done", "waived")


def said(field):
    return shlex.quote(f"{field} {NOISE}")


def hostile_task(folder, state):
    """A fix that was rejected once and repaired. `waived` is done with one test failing."""
    task = Prices(folder)
    check = shlex.quote(f"printf '%s\\n```\\n' {said('output')} && {CHECK}")
    task.agents(f"decide {said('decision')}").ok()
    terms = f"--goal {said('goal')} --criterion {said('criterion')} --scope prices --scope tests --check {check}"
    task.agents(f"intake --kind fix {terms}").ok()
    task.agents(f"assign part --goal {said('assignment')}").ok()
    task.agents(f"take part --as {said('worker')}", "worker").ok()
    task.write(ODD_TEST)
    task.agents("check", "worker").refused("check-failed")
    task.write(SOLUTION | {FILE: f"content {NOISE}\n"})
    task.agents(f"collect part --summary {said('summary')} --cause {said('cause')}", "worker").ok()
    task.agents("check").ok()
    task.review(f"--pass all --fail {said('AC1: objection')} --finding {said('finding')} --as {said('reviewer')}")
    if state == "blocked":
        task.agents(f"finalize --blocked {said('blocker')}").ok()
    elif state != "open":
        _repair(task, failing=state == "waived")
    return task


def _repair(task, failing):
    task.agents("take repair", "repairer").ok()
    task.write({"prices/__init__.py": "# Repaired.\n"})
    if failing:
        task.write({"tests/test_red.py": ODD_TEST["tests/test_odd.py"].replace("), 5)", "), 6)")})
    task.agents(f"collect repair --summary {said('repair')}", "repairer").ok()
    task.agents("check")
    if failing:
        task.agents(f"waive check-failed --why {said('waiver')}").ok()
    task.review("--pass all --resolve F1", "second")
    task.finalize()


class Page(HTMLParser):
    """What a browser would make of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data
