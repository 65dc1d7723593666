"""Examines a task's change after its checks, and records what was found."""

from coding_agents.measure.contents import Contents
from coding_agents.measure.examinations import differs_in, standing_examination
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
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.files import locked
from control_plane_schema.journal.journal import Journal


def examine_task(call: Call, journal: Journal[Task], facts: Facts) -> None:
    """Does so once for each set of runs, however many agents ask."""
    if len(facts.runs) < len(journal.state.terms.checks):
        return
    with locked(journal.folder / "proof.lock"):
        journal.refresh()
        if not journal.state.is_open or not _is_due(journal, facts):
            return
        examination = _examine(call, journal, facts)
        with call.store.lock():
            journal.refresh()
            if journal.state.is_open:
                journal.append(Examined(examination=examination), call.caller)


def _is_due(journal: Journal[Task], facts: Facts) -> bool:
    """One that stands is made again if the terms have changed under it, it saw others' files, or it has more to try."""
    terms = journal.state.terms
    standing = standing_examination(journal, facts, facts.runs.values())
    if standing is None or standing.is_fix != (terms.kind == "fix") or standing.seconds != terms.proof:
        return True
    if differs_in(journal, standing, facts):
        return True
    return standing.was_cut_short and not _unsettled(journal.state, facts)


def _examine(call: Call, journal: Journal[Task], facts: Facts) -> Examination:
    # Imported late, since most calls find that all this is already known.
    from coding_agents.proof.examine import Effort, examine
    from coding_agents.proof.patch import Patch

    task, runs = journal.state, list(facts.runs.values())
    changes, is_fix = examined_changes(task, facts), task.terms.kind == "fix"
    patch = Patch(call.root, changes, *Contents(call.store, facts.tree).sides(changes))
    unsettled = _unsettled(task, facts)
    with live_step("Proof") as progress:
        proof = examine(
            patch, runs, unsettled, is_fix, Effort(task.terms.proof, call.store.subfolder("_proof"), progress)
        )
    if proof.state != "measured" and task.terms.proof != 0:
        _keep_earlier_findings(journal, facts, proof)
    return Examination(
        seen=journal.keep(Tree.of(changes)),
        runs=[run.ended for run in runs],
        is_fix=is_fix,
        seconds=task.terms.proof,
        was_cut_short=bool(unsettled) and proof.state == "not-measured",
        proof=proof,
    )


def _keep_earlier_findings(journal: Journal[Task], facts: Facts, proof: Proof) -> None:
    """A second try that got less far takes back nothing that was measured on the same changes."""
    for earlier in reversed(journal.state.examinations):
        if not differs_in(journal, earlier, facts):
            known = {key_of(doubt) for doubt in proof.doubts}
            # One with no path is about a check's command, which may have been replaced.
            proof.doubts += [doubt for doubt in earlier.proof.doubts if doubt.path and key_of(doubt) not in known]
            proof.no_longer_run = proof.no_longer_run or earlier.proof.no_longer_run
            return


def _unsettled(task: Task, facts: Facts) -> list[Run]:
    runs = [(check, facts.runs[check.id]) for check in task.terms.checks if check.id in facts.runs]
    return [run for check, run in runs if not is_settled(task, check, run)]
