"""Whose a changed path is, and why."""

from enum import Enum

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.scope import Scope


class Whose(Enum):
    BRANCH = "it lies in a branch's scope"
    STRAY = "it lies outside every scope, and nothing explains it"
    PAPER = "it is the job's plan, or a brief"
    BY_PRODUCT = "a check or a report wrote it, and nothing has edited it since"
    USER = "the user called it their own"


class Ownership:
    """`report` is the path of a report that is being written."""

    def __init__(self, job: Job, graph: Graph, tree: Survey, report: str = "") -> None:
        self.graph = graph
        self._papers = set(job.exempt())
        self._theirs = Scope(job.theirs)
        self._by_products = set(job.ledger.unedited_by_products(tree))
        for paths in tree.outputs.values():
            self._by_products.difference_update(paths)
        self._by_products.add(report)

    def of(self, path: str) -> Whose:
        if path in self._papers:
            return Whose.PAPER
        if path in self._by_products:
            return Whose.BY_PRODUCT
        if self.graph.owners(path):
            return Whose.BRANCH
        if self._theirs.covers(path):
            return Whose.USER
        return Whose.STRAY

    def is_the_jobs(self, path: str) -> bool:
        """Whether the job must answer for a change to that path."""
        return self.of(path) in (Whose.BRANCH, Whose.STRAY)

    def affects_checks(self, path: str, branch: str = "") -> bool:
        """For a branch, what its siblings write does not count: the job checks the final tree."""
        whose = self.of(path)
        if whose is Whose.BRANCH and branch:
            return any(owner == branch or self.graph.precedes(owner, branch) for owner in self.graph.owners(path))
        return whose not in (Whose.PAPER, Whose.BY_PRODUCT)
