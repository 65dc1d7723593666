"""Measures the change as that of a task which lives in a temporary folder, so that both are held to the same rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from coding_agents.contract.load import Draft
from coding_agents.contract.opening import Start, prepare_opening
from coding_agents.measure.changes import measure_changes
from coding_agents.measure.facts import gather_facts
from coding_agents.measure.running.checks import TaskPolicy
from coding_agents.proof.for_task import examine_task
from coding_agents.task.carryover import Carryover
from coding_agents.task.facts import Facts
from coding_agents.task.records import Waived
from coding_agents.task.rules.waivers import waiver_subjects
from coding_agents.task.state import Task
from control_plane_schema.console.boundary import progress
from control_plane_schema.console.call import Call
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.store import Store
from control_plane_schema.run.batch import Batch
from control_plane_schema.tree.git import resolve


@contextmanager
def temporary_task(call: Call, draft: Draft, base: str) -> Iterator[Journal[Task]]:
    """Its change is all that differs from `base`, or else from HEAD."""
    with TemporaryDirectory(prefix="coding-agents-") as folder:
        call.store = Store(call.root, call.program.name, call.program.version, Path(folder, "state"))
        own_output = call.redirected_into(call.store.snapshot)
        theirs = [own_output] if own_output else []  # As with `verify > result.txt`.
        start = Start(base or resolve(call.root, "HEAD"), theirs)
        with call.store.lock():
            journal = call.store.journal("verify", Task)
            journal.append(prepare_opening(call, draft, [], start, [], Carryover()).record, call.bystander)
        yield journal


def run_checks(call: Call, journal: Journal[Task]) -> Batch:
    terms, before = journal.state.terms, measure_changes(call, journal)
    batch = Batch(call.store, journal, call.bystander, before.tree, TaskPolicy(call, journal, before))
    batch.run(terms.checks, terms.timeout, fresh=False, progress=progress)
    return batch


def facts_after_proof(call: Call, journal: Journal[Task], batch: Batch, waived: list[GapCode], why: str) -> Facts:
    """A waived failure no longer holds up the proof, so the change is then examined again."""
    facts = _examined(call, journal, batch.tree)
    for code in sorted(waived):  # Only the proof can show some tests to be lost, so tests-weakened must come last.
        subjects = waiver_subjects(journal.state, facts, code, [])
        if subjects:
            with call.store.lock():
                journal.append(Waived(code=code, subjects=subjects, why=why), call.bystander)
            facts = _examined(call, journal, facts.tree)
    return facts


def _examined(call: Call, journal: Journal[Task], tree: Snapshot) -> Facts:
    examine_task(call, journal, gather_facts(call, journal, tree))
    return gather_facts(call, journal, tree)
