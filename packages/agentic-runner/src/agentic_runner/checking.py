"""Runs the checks of one branch, or of the whole job."""

from agentic_runner.judge import is_settled
from agentic_runner.work import Work
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.run.batch import Batch


class JobChecks(Batch):
    def __init__(self, work: Work, branch: str) -> None:
        super().__init__(work.call.store, work.journal, work.call.caller, work.tree)
        self._first = self._work = work
        self._branch, self._changed_before = branch, work.facts.changes
        self._records = work.job.records

    @property
    def work(self) -> Work:
        if self._work.tree is not self.tree or self._records != self.journal.state.records:
            self._work, self._records = Work(self._first.call, self.journal, self.tree), self.journal.state.records
        return self._work

    def latest(self, check: Check) -> Run | None:
        return self.work.run_of(check, self._branch)

    def is_settled(self, run: Run) -> bool:
        return is_settled(run)

    def may_leave_out(self, path: str, is_new: bool) -> bool:
        job = self.journal.state
        if path in self._changed_before or Scope(job.watched).covers(path) or not self._first.is_ours(path):
            return False
        # A file in a scope that was there before may be source that the check formatted.
        return (is_new or not self._first.graph.owners(path)) and not self.is_being_edited(path)

    def is_being_edited(self, path: str) -> bool:
        """Only the caller is known not to be writing meanwhile."""
        owners = [self.journal.state.progress[name] for name in self._first.graph.owners(path)]
        return any(each.state == "running" and each.holder.id != self.caller.id for each in owners)
