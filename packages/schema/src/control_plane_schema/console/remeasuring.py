"""The steps of `check --receipt` that are the same for a task and a job. None uses any state."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from control_plane_schema.console.boundary import progress
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.receipt import Evidence
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import MASK, clip, one_line, portable, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.run.agent_commands import launched_agent
from control_plane_schema.run.process import execute
from control_plane_schema.tree.branch import differing_entries

E = TypeVar("E", bound=Evidence)
Execute = Callable[[str, Path, Path, float], Run]


@dataclass
class DueCheck(Generic[E]):
    """A check to run, and the latest receipt that holds it."""

    label: str
    check: Check
    evidence: E

    def __str__(self) -> str:
        return f"{self.label} `{one_line(self.check.command)}`"


def checks_in(receipts: Sequence[E]) -> list[DueCheck[E]]:
    """Each distinct command once."""
    by_command = {}
    for number, evidence in enumerate(receipts, 1):
        has_namesake = sum(other.id == evidence.id for other in receipts) > 1
        work = f"{evidence.id}#{number}" if has_namesake else evidence.id
        for check in evidence.contract.checks:
            label = check.id if len(receipts) == 1 else f"{work} {check.id}"
            by_command[check.command] = DueCheck(label, check, evidence)
    return list(by_command.values())


def as_shared(command: str, root: Path) -> str:
    """A receipt spells the repository's folder and the home folder short."""
    return portable(command.strip(), str(root), os.environ.get("HOME", ""))


def not_done(receipts: Sequence[Evidence], noun: str) -> Iterator[Gap]:
    for evidence in receipts:
        if evidence.outcome != "done":
            fix = f"Finish the work in a new {noun}, and send its receipt in place of this one"
            yield Gap(code="receipt-mismatch", subject=evidence.id, message=f"is {evidence.outcome}, not done", fix=fix)


def unfit_checks(due: list[DueCheck[E]], required: list[str], how_to_add: str) -> Iterator[Gap]:
    commands = {each.check.command for each in due}
    for command in required:
        if command not in commands:
            fix = f"{how_to_add}, and send the new receipt"
            yield Gap(code="check-missing", subject=command, message="required, but not among its checks", fix=fix)
    for each in due:
        if MASK in each.check.command and each.check.command not in required:
            fix = "Let the check read it from a variable, as $NAME. If it was typed so, name it with --require"
            message = f"has {MASK}, which stands for a masked secret"
            yield Gap(code="receipt-invalid", subject=each.label, message=message, fix=fix)
        agent = launched_agent(each.check.command)
        if agent:
            fix = "Use a check that starts no agent"
            yield Gap(code="worker-launch", subject=each.label, message=f"would start {agent}", fix=fix)


def run_again(root: Path, due: DueCheck[E], read: Callable[[Path], str], start: Execute = execute) -> tuple[Run, str]:
    """The run, and what `read` makes of its log, which is not kept."""
    with tempfile.TemporaryDirectory() as scratch, progress([due.check]):
        log = Path(scratch, "log")
        run = start(due.check.command, root, log, min(due.evidence.contract.timeout, 10**9))
        run.log = ""
        return run, read(log)


def rewritten_by_checks(root: Path, after: Tree, expected: dict[str, str], anew: str) -> Iterator[Gap]:
    fix = f"Keep the change that the check made; then {anew}"
    for path in differing_entries(root, after, expected):
        yield Gap(code="check-stale", subject=path, message="was changed by a check", fix=fix)


def opening_lines(receipts: Sequence[Evidence], holds: bool) -> Iterator[str]:
    """The verdict, and then what the receipts claim."""
    ids = some([clip(evidence.id, 64) for evidence in receipts])
    if len(receipts) == 1:
        yield f"The receipt of {ids} holds" if holds else f"The receipt of {ids} does not hold"
    else:
        yield f"The receipts of {ids} hold" if holds else f"The receipts of {ids} do not hold"
    for evidence in receipts:
        speaker = "It" if len(receipts) == 1 else clip(evidence.id, 64)
        yield f"{speaker} says: {clip(evidence.summary, 300)}"
        yield from (clip(notice, 300) for notice in evidence.notices[:20])
