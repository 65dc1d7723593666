"""The words for a proof and its doubts."""

from pathlib import Path
from typing import Any

from coding_agents.messages.lines import files
from coding_agents.task.doubts import DoubtGroup, NumberedDoubt, open_groups
from coding_agents.task.proof import BaselineRun, Doubt, Proof
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import clip, counted, printable
from control_plane_schema.journal.files import replace

NOT_RUN = Proof(state="not-measured", why="`check` has not examined these files")
_DOUBT_BYTES = 400


def place(doubt: Doubt) -> str:
    return f"{doubt.path}:{doubt.line}" if doubt.path else "the checks"


def described(group: DoubtGroup) -> str:
    """Without its id."""
    first, more = group.members[0].doubt, len(group.members) - 1
    text = f"{first.kind}, {place(first)}: {clip(first.text, _DOUBT_BYTES)}"
    return f"{text} (+{more} more like it)" if more else text


def doubt_lines(doubts: list[NumberedDoubt]) -> list[str]:
    return [f"{group.id} {described(group)}" for group in open_groups(doubts)]


def whole_list(doubts: list[NumberedDoubt], folder: Path) -> Path | None:
    """Writes every open doubt to a file in the folder, if any had to be grouped."""
    groups = open_groups(doubts)
    if all(len(group.members) == 1 for group in groups):
        return None
    lines = []
    for group in groups:
        lines += [f"{group.id} {described(DoubtGroup([member]))}\n" for member in group.members]
    replace(folder / "doubts.txt", printable("".join(lines)).encode(), sync=False)
    return folder / "doubts.txt"


def as_data(proof: Proof | None, doubts: list[NumberedDoubt]) -> dict[str, Any]:
    """The keys `proof` and `doubts` of a reply."""
    listed = []
    for group in open_groups(doubts):
        fields = group.members[0].doubt.model_dump(exclude={"about"})
        listed.append({"id": group.id} | fields | {"more": len(group.members) - 1})
    return {"proof": (proof or NOT_RUN).model_dump(exclude={"doubts", "fix_tried"}), "doubts": listed}


def result(proof: Proof, naming_red: bool = False) -> str:
    """What the experiments showed, in a few words; "" if they had nothing to say."""
    if proof.state == "not-measured":
        return f"proof not measured ({proof.why})"
    parts = []
    if proof.red:
        names = f" ({files([clip(name, 100) for name in proof.red], 4)})" if naming_red else ""
        parts.append(f"{counted(len(proof.red), 'test')} red without the change{names}")
    elif proof.noticed:
        parts.append(f"tests notice alterations in {counted(len(proof.noticed), 'changed function')}")
    if proof.state == "partial":
        parts.append(f"proof partial ({proof.why})")
    return ", ".join(parts)


def lines(proof: Proof, naming_red: bool = False) -> list[str]:
    """What is known of the baseline, and what was not tried."""
    line = "; ".join(filter(None, [test_counts(proof), result(proof, naming_red)]))
    told = [line[0].upper() + line[1:]] if line else []
    return told + [f"Note: {clip(note, 200)}" for note in proof.notes[:3]]


def test_counts(proof: Proof) -> str:
    """As in "107 tests before, 75 now"; "" where they were not counted both times."""
    counted_twice = [(each.counts, each.counts_now) for each in proof.baselines if each.counts and each.counts_now]
    if not counted_twice:
        return ""
    before = sum(counts.executed for counts, _ in counted_twice)
    return f"{counted(before, 'test')} before, {sum(counts.executed for _, counts in counted_twice)} now"


def age_of_failure(run: Run, before: BaselineRun) -> str:
    """Whether a check that fails now failed at the baseline, and what is new since."""
    if before.outcome != "failed":
        return "it did not fail at the baseline"
    if run.counts and before.counts:
        old = [name for name in run.counts.failing if name in before.counts.failing]
        return f"failed at the baseline too: {files(old, 3)}" if old else "other tests failed at the baseline"
    if before.new_complaints:
        return f"it failed at the baseline too; new since: {clip(files(before.new_complaints, 3), 300)}"
    if before.new_complaints is None:
        return "it failed at the baseline too"
    return "it failed at the baseline too, and has no new complaint"
