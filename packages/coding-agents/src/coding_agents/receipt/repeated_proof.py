"""Repeats the proof of receipts' changes, and sets what it shows against what they answered."""

from collections import defaultdict
from collections.abc import Iterator

from coding_agents.measure.contents import Contents
from coding_agents.messages.proof import place
from coding_agents.proof.engine import default_budget
from coding_agents.proof.examine import Effort, examine
from coding_agents.proof.patch import Patch
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.task.proof import Proof
from coding_agents.task.rules.change import WHOLE_TASK
from coding_agents.task.rules.doubts import no_longer_run
from control_plane_schema.console.boundary import live_step
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import clip
from control_plane_schema.documents.tree import Change, Changes, Tree


def repeat_proof(call: Call, now: Tree, receipts: list[TaskEvidence], runs: list[Run]) -> Proof:
    """One proof of all that the tasks changed. A receipt may lengthen its budget, but not shorten it or turn it off."""
    changes = _net_changes([evidence for evidence in receipts if not evidence.contract.is_audit])
    patch = Patch(call.root, changes, *Contents(call.store, now).sides(changes))
    asked = max(evidence.contract.proof or 0 for evidence in receipts)
    seconds = asked if asked > default_budget(runs) else None
    with live_step("Proof") as progress:
        return examine(patch, runs, [], _is_one_fix(receipts), Effort(seconds, progress=progress))


def proof_gaps(proof: Proof, receipts: list[TaskEvidence], anew: str) -> Iterator[Gap]:
    """`anew` says how to get another receipt."""
    answered = _answered_code(receipts)
    for doubt in proof.doubts:
        if not answered[doubt.kind].issuperset(doubt.about.split()):
            message = f"{doubt.kind}, and no receipt answers it: {clip(doubt.text, 400)}"
            yield Gap(code="doubt-open", subject=place(doubt), message=message, fix=f"Remove or answer it: {anew}")
    for name, what_happened in no_longer_run(proof, _waived_tests(receipts)):
        yield Gap(code="tests-weakened", subject=name, message=what_happened, fix=f"Restore it; then {anew}")
    is_fix_disproved = _is_one_fix(receipts) and proof.fix_tried and not proof.fix
    if is_fix_disproved and not receipts[0].waives("no-failing-run", WHOLE_TASK):
        fix = f"Add a regression test; then {anew}"
        yield Gap(code="no-failing-run", subject=WHOLE_TASK, message="no check fails without the fix", fix=fix)


def _answered_code(receipts: list[TaskEvidence]) -> defaultdict[str, set[str]]:
    """By kind of doubt, its pieces of code. One doubt about all the changes may be made of several tasks' doubts."""
    answered: defaultdict[str, set[str]] = defaultdict(set)
    for evidence in receipts:
        for doubt in evidence.doubts:
            if doubt.answer:
                answered[doubt.kind].update(doubt.about.split())
    return answered


def _waived_tests(receipts: list[TaskEvidence]) -> list[tuple[str, str]]:
    """Each with the reason."""
    waived = []
    for evidence in receipts:
        for waiver in evidence.waivers:
            if waiver.code == "tests-weakened":
                waived += [(subject, waiver.why) for subject in waiver.subjects]
    return waived


def _is_one_fix(receipts: list[TaskEvidence]) -> bool:
    """Among other tasks' changes, a failure on the old source could be any of theirs."""
    return len(receipts) == 1 and receipts[0].contract.kind == "fix"


def _net_changes(receipts: list[TaskEvidence]) -> Changes:
    """Each file as the first receipt to change it found it, and as the last one left it."""
    changes: Changes = {}
    for evidence in receipts:
        for path, change in evidence.files.items():
            changes[path] = Change(changes.get(path, change).before, change.after)
    return {path: change for path, change in changes.items() if change.before != change.after}
