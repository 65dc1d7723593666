"""All that can be found out about a change once its checks have run: the experiments, and what reading it shows."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coding_agents.proof.engine import prove, run_at_baseline
from coding_agents.proof.patch import Patch
from coding_agents.proof.reading import read_doubts
from coding_agents.proof.running.lab import Progress
from coding_agents.source.paths import is_test
from coding_agents.task.doubts import key_of
from coding_agents.task.proof import BaselineRun, Doubt, Proof
from control_plane_schema.documents.contract import Run
from control_plane_schema.secrets.known import known_secrets
from control_plane_schema.tree.git import Git
from control_plane_schema.tree.texts import as_text, text_on_disk


class Effort(NamedTuple):
    """`seconds` is the experiments' budget: None for the usual one, and 0 for none. `memory` keeps their results."""

    seconds: int | None = None
    memory: Path | None = None
    progress: Progress | None = None


def examine(patch: Patch, runs: Sequence[Run], unsettled: Sequence[Run], is_fix: bool, effort: Effort) -> Proof:
    """`unsettled` are those of the runs that leave a gap. If all their failures are old, the experiments still run."""
    if effort.seconds == 0:
        proof = Proof(state="not-measured", why="it was turned off")
    else:
        proof = _experiment(patch, runs, unsettled, is_fix, effort)
    proof.doubts = _told_apart(_read(patch, [run.command for run in runs]) + proof.doubts)
    proof.notes = _uncompared_tests(patch) + proof.notes
    return proof


def _uncompared_tests(patch: Patch) -> list[str]:
    notes = []
    for path, change in patch.entries.items():
        if change.before and change.after and is_test(path) and not patch.is_readable(path):
            notes.append(f"{path}: is too large to compare with its old tests, or cannot be read")
    return notes


def _told_apart(doubts: list[Doubt]) -> list[Doubt]:
    """The same code twice in a file is two doubts: an answer to the first says nothing of a later copy."""
    earlier: Counter[str] = Counter()
    distinct = []
    for doubt in doubts:
        key = key_of(doubt)
        if earlier[key]:
            doubt = doubt.model_copy(update={"about": f"{doubt.about}#{earlier[key]}"})
        distinct.append(doubt)
        earlier[key] += 1
    return distinct


def _experiment(patch: Patch, runs: Sequence[Run], unsettled: Sequence[Run], is_fix: bool, effort: Effort) -> Proof:
    before: dict[str, BaselineRun] = {}
    for run in runs:
        at_baseline = run_at_baseline(patch, run, memory=effort.memory, progress=effort.progress)
        if at_baseline:
            before[run.command] = at_baseline
    if all(_has_only_old_failures(run, before.get(run.command)) for run in unsettled):
        proof = prove(patch, runs, is_fix=is_fix, budget=effort.seconds, memory=effort.memory, progress=effort.progress)
    else:
        proof = Proof(state="not-measured", why="a check did not pass")
    baselines = {baseline.command: baseline for baseline in proof.baselines} | before
    proof.baselines = list(baselines.values())
    return proof


def _has_only_old_failures(run: Run, before: BaselineRun | None) -> bool:
    if before is None or before.outcome != "failed":
        return False
    if run.counts and before.counts:
        return bool(run.counts.failing) and set(run.counts.failing) <= set(before.counts.failing)
    return before.new_complaints == []


def _read(patch: Patch, checks: list[str]) -> list[Doubt]:
    texts = {}
    for path in filter(patch.is_readable, patch.entries):
        old, new = patch.old.get(path), patch.new.get(path)
        if b"\0" not in (old or b"") + (new or b""):
            texts[path] = (as_text(old), as_text(new))
    if not texts:
        return []
    listed = Git(patch.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").paths()
    present = [path for path in listed if path not in patch.entries or patch.entries[path].after]
    doubts = read_doubts(texts, checks, partial(text_on_disk, patch.root), present)
    return known_secrets(patch.root).mask_fields(doubts)
