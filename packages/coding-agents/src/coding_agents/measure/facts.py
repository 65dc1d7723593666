"""Gathers all the facts about a task, from its journal and one snapshot."""

import time

from coding_agents.measure.brief import has_brief_changed
from coding_agents.measure.changes import measure_changes
from coding_agents.measure.examinations import standing_examination
from coding_agents.measure.failing_run import find_failing_run
from coding_agents.measure.hunks import moved_hunks
from coding_agents.measure.weakened import weakened_tests
from coding_agents.task.facts import Facts
from coding_agents.task.ownership import Ownership
from coding_agents.task.rules.doubts import no_longer_run, numbered_doubts
from coding_agents.task.rules.reviews import seen_lately, standing_claims, standing_reviews
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.reuse import run_that_counts


def gather_facts(call: Call, journal: Journal[Task], tree: Snapshot | None = None) -> Facts:
    """Takes a snapshot unless one is given, as it is for the facts that follow a new record."""
    task = journal.state
    now = measure_changes(call, journal, tree)
    weakened = weakened_tests(call, journal, now) if task.is_open else []
    moved = {seen: moved_hunks(call.store, journal.recall(seen), now) for seen in seen_lately(task)}
    runs = runs_on(journal, now.tree, now.ownership)
    examination = standing_examination(journal, now, runs.values())
    proof = examination.proof if examination else None
    lost = [] if task.terms.is_audit else no_longer_run(proof, weakened)  # An audit reports them, and mends nothing.
    needs_failing_run = task.terms.kind == "fix" and not (proof and (proof.fix or proof.fix_tried))
    return Facts(
        tree=now.tree,
        ownership=now.ownership,
        changes=now.changes,
        now=time.time(),
        head_moved=now.tree.has_commits_since(task.start),
        brief_changed=task.is_open and has_brief_changed(call, journal),
        runs=runs,
        proof=proof,
        proof_was_cut_short=bool(examination and examination.was_cut_short),
        doubts=numbered_doubts(task, proof),
        failing_run=find_failing_run(journal, now) if needs_failing_run else None,
        weakened=weakened + lost,
        moved=moved,
        reviews=standing_reviews(task, moved),
        reviewing=standing_claims(task, moved),
    )


def runs_on(journal: Journal[Task], tree: Tree, ownership: Ownership) -> dict[str, Run]:
    """By check id, the run that counts for that tree."""
    runs = {}
    for check in journal.state.terms.checks:
        run = run_that_counts(journal, check, tree, ownership.affects_checks)
        if run:
            runs[check.id] = run
    return runs
