"""Whose a changed path is, and why."""

from enum import Enum

from agentic_runner.job.facts import Facts
from agentic_runner.job.state import Job
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.scope import Scope


class Whose(Enum):
    BRANCH = "it lies in a branch's scope"
    STRAY = "it lies outside every scope, and nothing explains it"
    PAPER = "it is the job's plan, or a brief"
    BY_PRODUCT = "a check or a report wrote it, and nothing has edited it since"
    INPUT = "a branch reads it, and none makes it"
    NEIGHBOUR = "another open job has a claim on it, or finished work answers for these very bytes"
    USER = "the user called it their own"


class Ownership:
    def __init__(self, job: Job, graph: Graph, facts: Facts) -> None:
        self.graph = graph
        self._papers = set(job.exempt())
        self._theirs = Scope(job.theirs)
        self._inputs = Scope(job.plan.reads)
        self._claimed = Scope(facts.neighbours.claims)
        self._predating = facts.neighbours.predating
        self._finished = facts.neighbours.finished
        self._by_products = set(job.ledger.unedited_by_products(facts.tree))
        for paths in facts.tree.found.values():
            self._by_products.difference_update(paths)
        self._by_products.add(facts.report)

    def of(self, path: str) -> Whose:
        if path in self._papers:
            return Whose.PAPER
        if path in self._by_products:
            return Whose.BY_PRODUCT
        if self.graph.owners(path):
            return Whose.BRANCH
        if self._inputs.covers(path):
            return Whose.INPUT
        if self._theirs.covers(path):
            return Whose.USER
        if path in self._finished or (self._claimed.covers(path) and path not in self._predating):
            return Whose.NEIGHBOUR
        return Whose.STRAY

    def is_the_jobs(self, path: str) -> bool:
        """Whether the job must answer for a change to that path."""
        return self.of(path) in (Whose.BRANCH, Whose.STRAY)

    def affects_checks(self, path: str, branch: str = "") -> bool:
        """For a branch, what its siblings and other jobs write does not count: the job checks the final tree."""
        whose = self.of(path)
        if whose is Whose.BRANCH and branch:
            return any(owner == branch or self.graph.precedes(owner, branch) for owner in self.graph.owners(path))
        if whose is Whose.NEIGHBOUR and branch:
            return False
        return whose not in (Whose.PAPER, Whose.BY_PRODUCT)
