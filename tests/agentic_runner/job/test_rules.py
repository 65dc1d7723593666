"""The rules on made-up records and facts, with no repository."""

import inspect
import itertools
import pkgutil
from importlib import import_module

import pytest

from agentic_runner.job import rules
from agentic_runner.job.board import Board
from agentic_runner.job.facts import Facts, Neighbours, Survey
from agentic_runner.job.ownership import Whose
from agentic_runner.job.records import Amended, Approved, Opened, Taken, Ticket
from agentic_runner.job.rules.convergence import judge
from agentic_runner.job.rules.delivery import bars_to_accepting, delivery_of
from agentic_runner.job.rules.taking import bars_to_taking
from agentic_runner.job.slots import Errand
from agentic_runner.job.state import Job
from agentic_runner.job.step import Ask, Converge, HandBack, Spawn, Take, next_step
from agentic_runner.job.terms import asks
from agentic_runner.messages.gaps.words import words_for
from agentic_runner.messages.standings import detail
from agentic_runner.plan.form import Plan
from control_plane_schema.documents.actor import Actor, Host
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.records import ReportWritten, Stamp
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import ABSENT, Change, Tree

LEAD, WRITER = Actor(id="lead", depth=0), Actor(id="writer", depth=1)
FILE = Source(path="plan.toml", digest="")
BRANCHES = {
    "text": {"owner": "writer", "outputs": ["text.md"], "inputs": ["facts.md"], "approver": "editor", "checks": "lint"},
    "publish": {"owner": "robot", "needs": ["text"], "checks": "ping"},
}


class Story:
    """A job whose files are a dictionary."""

    def __init__(self):
        self.job, self.files, self.numbers = Job(), {}, itertools.count()
        plan = Plan.model_validate({"goal": "Publish", "branch": BRANCHES})
        self.record(Opened(plan=plan, file=FILE, briefs={}, baseline=Tree(), notices=[], leftovers={}))

    def record(self, record, by=LEAD):
        self.job.apply(record, Stamp(by, at=0, number=next(self.numbers)))

    def board(self, unmerged=(), sparse=None, **facts):
        found = {entry: list(filter(Scope([entry]).covers, self.files)) for entry in self.job.watched}
        files = {path: Change(ABSENT, entry) for path, entry in self.files.items()}
        tree = Survey(files=files, found=found, unmerged=unmerged, sparse=sparse)
        return Board(self.job, Facts(now=0, tree=tree, edited_briefs=[], **facts))

    def take(self, name):
        inputs = dict.fromkeys(self.job.plan.branch[name].needs, 1)
        ticket = Ticket(order=FILE, record=0, terms="", asks=asks(self.job, name), scope=[], inputs=inputs)
        self.record(Taken(name=name, ticket=ticket), WRITER)

    def deliver(self, name, files):
        self.take(name)
        self.files |= files
        self.record(delivery_of(self.board(), name, by_products={}), WRITER)

    def approve(self, name):
        content = self.board().holdings.content(name)
        self.record(Approved(branch=name, name="editor", content=content, relayed=False, by_maker=False))


@pytest.fixture
def story():
    return Story()


def runs(**outcomes):
    fields = {"tree": "", "exit": 0, "seconds": 0, "ended": 1, "log": ""}
    return {command: Run(command=command, outcome=outcome, **fields) for command, outcome in outcomes.items()}


def codes(gaps):
    return [gap.code for gap in gaps]


def test_every_path_has_one_explanation(story):
    story.job.theirs = ["todo.txt"]
    story.record(ReportWritten(path="report.md", entry="x"))
    expected = {
        "text.md": Whose.BRANCH,
        "facts.md": Whose.INPUT,
        "plan.toml": Whose.PAPER,
        "report.md": Whose.BY_PRODUCT,
        "todo.txt": Whose.USER,
        "art/logo.svg": Whose.NEIGHBOUR,
        "lib.py": Whose.NEIGHBOUR,
        "other.md": Whose.STRAY,
    }
    story.files = dict.fromkeys(expected, "x")
    holdings = story.board(neighbours=Neighbours(claims={"art": "J2"}, finished={"lib.py"})).holdings
    assert {path: holdings.ownership.of(path) for path in expected} == expected
    assert list(holdings.changes) == ["other.md", "text.md"]


def test_an_action_is_ready_only_after_approval_and_a_pass(story):
    passed = runs(lint="passed")
    story.deliver("text", {"text.md": "one"})
    assert story.board(runs=passed).standings["publish"] == "waiting"
    story.approve("text")
    for obtained in {}, runs(lint="failed"):
        assert codes(bars_to_taking(story.board(runs=obtained), "publish", LEAD, True, True)) == ["not-ready"]
    assert story.board(runs=passed).standings["publish"] == "ready"


@pytest.mark.parametrize(("path", "cause"), [("text.md", "files"), ("facts.md", "inputs")])
def test_staleness_has_its_cause_and_spreads(story, path, cause):
    story.deliver("text", {"text.md": "one"})
    story.approve("text")
    story.deliver("publish", {})
    assert codes(judge(story.board(), runs(lint="passed", ping="passed"))) == []
    story.files[path] = "two"
    assert story.board().stale == {"text": (cause, [path]), "publish": ("needs", ["text"])}


def test_an_unmerged_narrowed_or_strayed_tree_stops_the_job_and_an_action(story):
    story.job.start.sparse = []
    story.deliver("text", {"text.md": "one"})
    story.approve("text")
    story.files["other.md"] = "x"
    board = story.board(runs=runs(lint="passed"), unmerged=["old.md"], sparse=["tests"])
    expected = ["conflict", "checkout-narrowed", "out-of-scope"]
    assert codes(bars_to_taking(board, "publish", LEAD, False, True)) == [*expected, "not-ready"]
    assert codes(judge(board, {}))[:3] == expected
    assert board.standings["publish"] == "waiting"
    assert next_step(board, {}, LEAD, Host()).gap.code == "conflict"


def test_a_hotfix_withdraws_the_order_of_an_action(story):
    story.deliver("text", {"text.md": "one"})
    story.approve("text")
    story.take("publish")
    assert story.board().standings["publish"] == "running"
    hotfix = {"owner": "writer", "needs": ["text"], "outputs": ["text.md"]}
    plan = Plan.model_validate({"goal": "Publish", "branch": BRANCHES | {"hotfix": hotfix}})
    story.record(Amended(plan=plan, file=FILE, briefs={}, baseline=Tree(), notices=[], why="", theirs=[], reopened=[]))
    board = story.board()
    assert board.stale["publish"] == ("needs", ["hotfix"])
    assert detail(board, Host(), "publish").startswith("order withdrawn")
    assert codes(bars_to_accepting(board, "publish", story.job.progress["publish"].ticket)) == ["branch-stale"]
    assert next_step(board, {}, LEAD, Host()) == Spawn([Errand("hotfix")], busy=[])


def test_the_next_step_depends_on_who_asks(story):
    assert next_step(story.board(), {}, LEAD, Host()) == Spawn([Errand("text")], busy=[])
    assert next_step(story.board(), {}, LEAD, Host(children=0)) == Take("text")
    story.deliver("text", {"text.md": "one"})
    assert isinstance(next_step(story.board(), {}, WRITER, Host()), HandBack)
    assert next_step(story.board(), {}, LEAD, Host()) == Ask(("approve", "text"), meanwhile=None)
    story.approve("text")
    story.deliver("publish", {})
    assert next_step(story.board(), {}, LEAD, Host()) == Converge(check_first=True)


def test_every_gap_has_words_in_the_module_named_as_its_rules():
    for module in pkgutil.iter_modules(rules.__path__):
        found = vars(import_module(f"{rules.__name__}.{module.name}")).values()
        for gap in filter(inspect.isclass, found):
            if issubclass(gap, GapDetails) and gap.__module__.endswith(f".rules.{module.name}"):
                words = import_module(f"agentic_runner.messages.gaps.{module.name}")
                assert words_for.dispatch(gap).__module__ == words.__name__
