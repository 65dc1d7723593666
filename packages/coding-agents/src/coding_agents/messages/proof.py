"""The words for a proof and its doubts."""

from pathlib import Path
from typing import Any

from coding_agents.messages.lines import files, names_of_tests
from coding_agents.task.doubts import DoubtGroup, NumberedDoubt, open_groups
from coding_agents.task.proof import BaselineRun, Doubt, Proof
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import clip, counted, printable
from control_plane_schema.journal.files import replace

NOT_RUN = Proof.model_construct(state="not-measured", why="`check` has not examined these files")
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


def listed_doubts(call: Call, folder: Path, doubts: list[NumberedDoubt], heading: str) -> list[str]:
    """The open doubts under the heading. If any had to be grouped, all are written to a file in the folder."""
    groups = open_groups(doubts)
    if not groups:
        return []
    told = [heading, *doubt_lines(doubts)]
    if all(len(group.members) == 1 for group in groups):
        return told
    whole = ""
    for group in groups:
        for member in group.members:
            whole += f"{group.id} {described(DoubtGroup([member]))}\n"
    replace(folder / "doubts.txt", printable(whole).encode(), sync=False)
    return [*told, f"All of them: {call.printed(folder / 'doubts.txt')}"]


def as_data(proof: Proof | None, doubts: list[NumberedDoubt]) -> dict[str, Any]:
    """The keys `proof` and `doubts` of a reply."""
    listed = []
    for group in open_groups(doubts):
        fields = group.members[0].doubt.model_dump(exclude={"about"})
        listed.append({"id": group.id} | fields | {"more": len(group.members) - 1})
    return {"proof": (proof or NOT_RUN).model_dump(exclude={"doubts", "fix_tried", "stopped_at"}), "doubts": listed}


def result(proof: Proof, naming_red: bool = False) -> str:
    """What the experiments showed, in a few words; "" if they had nothing to say."""
    if proof.state == "not-measured":
        return f"proof not measured ({proof.why})"
    parts = []
    if proof.red:
        red = f"{counted(len(proof.red), 'test')} red without the change"
        if naming_red:
            red += f" ({_short_names(proof.red)})"
        parts.append(red)
    elif proof.noticed:
        parts.append(f"tests notice alterations in {counted(len(proof.noticed), 'changed function')}")
    if proof.state == "partial":
        parts.append(f"proof partial ({proof.why})")
    return ", ".join(parts)


def lines(proof: Proof, naming_red: bool = False) -> list[str]:
    """What is known of the baseline, what the experiments showed, and what was not tried."""
    return _sentence(test_counts(proof), result(proof, naming_red)) + _notes(proof)


def for_reviewer(proof: Proof | None) -> list[str]:
    """As `lines`. A reviewer sees the new tests in the diff, so they are counted only if there are fewer."""
    if proof is None:
        return []
    before, now = _executed_tests(proof) or (0, 0)
    counts = test_counts(proof) if now < before else ""
    return _sentence(counts, result(proof, naming_red=True)) + _notes(proof)


def test_counts(proof: Proof) -> str:
    """As in "107 tests before, 75 now"; "" where they were not counted both times."""
    executed = _executed_tests(proof)
    if executed is None:
        return ""
    before, now = executed
    return f"{counted(before, 'test')} before, {now} now"


def age_of_failure(run: Run, before: BaselineRun) -> str:
    """Whether a check that fails now failed at the baseline, and what is new since."""
    if before.outcome != "failed":
        return "it did not fail at the baseline"
    if run.counts and before.counts:
        old = [name for name in run.counts.failing if name in before.counts.failing]
        if old:
            return f"failed at the baseline too: {files(old, 3)}"
        return "other tests failed at the baseline"
    if before.new_complaints:
        return f"it failed at the baseline too; new since: {clip(files(before.new_complaints, 3), 300)}"
    if before.new_complaints is None:
        return "it failed at the baseline too"
    return "it failed at the baseline too, and has no new complaint"


def _executed_tests(proof: Proof) -> tuple[int, int] | None:
    """How many ran at the baseline and now, in the checks that counted them both times."""
    before, now = [], []
    for baseline in proof.baselines:
        if baseline.counts and baseline.counts_now:
            before.append(baseline.counts.executed)
            now.append(baseline.counts_now.executed)
    return (sum(before), sum(now)) if before else None


def _short_names(names: list[str]) -> str:
    """Without their files, unless only those tell them apart."""
    titles = [name.split("::", 1)[-1] for name in names]
    return names_of_tests(titles if len(set(titles)) == len(titles) else names, 4, 100)


def _sentence(*parts: str) -> list[str]:
    """One line with a capital, or none if every part is empty."""
    line = "; ".join(filter(None, parts))
    return [line[0].upper() + line[1:]] if line else []


def _notes(proof: Proof) -> list[str]:
    return [f"Note: {clip(note, 200)}" for note in proof.notes[:3]]
