"""Tasks and facts made by hand, for testing rules without a repository."""

from coding_agents.task.facts import Facts
from coding_agents.task.ownership import OtherWork, ownership_in
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.documents.tree import Tree


def task_with(terms=None, **state):
    usual = {"goal": "Goal", "scope": ["src"], "criteria": [Item(id="AC1", text="Works"), Item(id="AC2", text="Fast")]}
    return Task(terms=Terms(**usual | (terms or {})), baseline=Tree(), **state)


def facts_of(task, **facts):
    return Facts(**{"tree": Snapshot(), "ownership": ownership_in(task, Tree(), OtherWork()), "changes": {}} | facts)
