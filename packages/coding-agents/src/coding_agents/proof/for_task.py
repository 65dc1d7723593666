"""Examines a task's change after its checks, and records what was found."""

from coding_agents.measure.changes import take_snapshot
from coding_agents.measure.contents import Contents
from coding_agents.measure.examinations import differs_in, standing_examination
from coding_agents.proof.running.memory import Memory
from coding_agents.source.paths import is_prose
from coding_agents.task.diffs import examined_changes
from coding_agents.task.doubts import Examination, key_of
from coding_agents.task.facts import Facts
from coding_agents.task.proof import Proof
from coding_agents.task.records import Examined
from coding_agents.task.rules.checks import is_settled
from coding_agents.task.state import Task
from control_plane_schema.console.boundary import live_step
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.files import locked
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.written import moment_now, written_since

_RESULTS = "_proof"


def examine_task(call: Call, journal: Journal[Task], facts: Facts) -> None:
    """Does so once for each set of runs, however many agents ask."""
    if len(facts.runs) < len(journal.state.terms.checks):
        return
    lock = journal.folder / "proof.lock"
    asked = moment_now(lock)
    with locked(lock) as has_waited:
        journal.refresh()
        if not journal.state.is_open or not _is_due(journal, facts, has_waited):
            return
        examination = _examine_still_files(call, journal, facts, asked)
        if examination is None:
            return
        with call.store.lock():
            journal.refresh()
            if journal.state.is_open:
                journal.append(Examined(examination=examination), call.caller)


def _is_due(journal: Journal[Task], facts: Facts, has_waited: bool) -> bool:
    """One that stands is made again if the terms have changed under it, it saw others' files, or it has more to try."""
    task = journal.state
    standing = standing_examination(journal, facts, facts.runs.values())
    if standing is None or standing.is_fix != (task.terms.kind == "fix") or standing.seconds != task.terms.proof:
        return True
    if differs_in(journal, standing, facts):
        return True
    if standing.was_cut_short:
        return not _unsettled(task, facts)
    return standing.proof.can_go_on and not has_waited


def _examine_still_files(call: Call, journal: Journal[Task], facts: Facts, since: int) -> Examination | None:
    """What is found while files are written may be of other content. Gives None if that content is still there."""
    examination = _examine(call, journal, facts)
    written = _written_meanwhile(call, facts, since)
    if not written:
        return examination
    since = moment_now(journal.folder / "proof.lock")
    if not set(written).isdisjoint(take_snapshot(call, journal).since(facts.tree)):
        return None
    examination = _examine(call, journal, facts)
    written = _written_meanwhile(call, facts, since)
    if written:
        proof = examination.proof
        proof.state, proof.why = "not-measured", f"{some(written, 2)} kept being written while it ran"
        proof.red, proof.noticed, proof.fix, proof.fix_tried, proof.can_go_on = [], [], None, False, True
    return examination


def _written_meanwhile(call: Call, facts: Facts, since: int) -> list[str]:
    """The files that the tests may depend on. If there are any, the results that were kept meanwhile are dropped."""
    written = []
    for path in written_since(call.root, facts.tree, since):
        if facts.ownership.affects_checks(path) and not is_prose(path):
            written.append(path)
    if written:
        Memory(call.store.subfolder(_RESULTS)).forget_since(since)
    return written


def _examine(call: Call, journal: Journal[Task], facts: Facts) -> Examination:
    # Imported late, since most calls find that all this is already known.
    from coding_agents.proof.examine import Effort, examine
    from coding_agents.proof.patch import Patch

    task, runs = journal.state, list(facts.runs.values())
    changes, is_fix = examined_changes(task, facts), task.terms.kind == "fix"
    patch = Patch(call.root, changes, *Contents(call.store, facts.tree).sides(changes))
    unsettled = _unsettled(task, facts)
    with live_step("Proof") as progress:
        effort = Effort(task.terms.proof, call.store.subfolder(_RESULTS), progress)
        proof = examine(patch, runs, unsettled, is_fix, effort)
    earlier = _earlier_proof(journal, facts)
    if earlier and proof.state != "measured" and task.terms.proof != 0:
        _build_on(earlier, proof)
    return Examination(
        seen=journal.keep(Tree.of(changes)),
        runs=[run.ended for run in runs],
        is_fix=is_fix,
        seconds=task.terms.proof,
        was_cut_short=bool(unsettled) and proof.state == "not-measured",
        proof=proof,
    )


def _earlier_proof(journal: Journal[Task], facts: Facts) -> Proof | None:
    """The latest of the same changes."""
    for earlier in reversed(journal.state.examinations):
        if not differs_in(journal, earlier, facts):
            return earlier.proof
    return None


def _build_on(earlier: Proof, proof: Proof) -> None:
    """A second try that is not whole takes nothing back. If it stopped where the first did, a third would too."""
    known = set(map(key_of, proof.doubts))
    # One with no path is about a check's command, which may have been replaced.
    proof.doubts += [doubt for doubt in earlier.doubts if doubt.path and key_of(doubt) not in known]
    proof.no_longer_run = proof.no_longer_run or earlier.no_longer_run
    if proof.stopped_at and proof.stopped_at == earlier.stopped_at:
        proof.can_go_on = False


def _unsettled(task: Task, facts: Facts) -> list[Run]:
    unsettled = []
    for check in task.terms.checks:
        run = facts.runs.get(check.id)
        if run and not is_settled(task, check, run):
            unsettled.append(run)
    return unsettled
