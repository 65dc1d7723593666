"""Judge each test that existed at intake against what became of it."""

import re
from collections import Counter

from coding_agents.source.weakening.cases import Case
from coding_agents.source.weakening.findings import Inspection
from coding_agents.source.weakening.matching import Successors

# A new call may be a helper that asserts, unless it is one of these.
_NOT_A_HELPER = re.compile(r"print\w*|[lL]ogf?|len|str|bool|suppress|Parallel|pass|ok|expect|assert\w*|to[A-Z]\w*|exit")


def compare_tests(old: list[Case], new: list[Case], found: Inspection) -> dict[str, Case]:
    """Note what was weakened. Returns the present form of each old test that has one, by its old subject."""
    successors = Successors(old, new)
    running = [case for case in old if not case.off]
    present: dict[str, Case] = {}
    for search in (successors.in_place, successors.moved, successors.renamed, successors.reworded):
        present |= {case.subject: match for case in running if case.subject not in present and (match := search(case))}
    for case in running:
        successor = present.get(case.subject)
        if successor and not (loss := _loss(case, successor, successors)):
            if edit := _edit(case, successor):
                found.flag(case.subject, edit)
        elif (heir := successors.absorbing(case)) and heir is not successor and (not successor or not successor.off):
            found.flag(case.subject, f"seems to be folded into {heir.subject}")
        elif not successor and successors.is_split(case):
            found.flag(case.subject, "seems to be split into several tests")
        else:
            found.weaken(case.subject, loss if successor else "is gone")
    return present


def _loss(old: Case, new: Case, successors: Successors) -> str:
    if new.off:
        return f"is {new.off}"
    if new.rows == () and old.rows is None:
        return "has no case left that runs"
    # A condition that comes with new cases is most likely meant for them.
    if new.guards and not old.guards and len(new.rows or ()) <= len(old.rows or ()):
        return "is now skipped under a condition"
    if old.body and not new.body:
        return "was emptied"
    if old.assertions and not new.assertions and all(map(_NOT_A_HELPER.fullmatch, new.calls - old.calls)):
        return "has no assertion left that can fail"
    if old.rows and new.rows is not None and len(new.rows) < len(old.rows):
        kept = {row.text for row in new.rows}
        missing = [row for row in old.rows if row.text not in kept and not successors.holds(row.literals, new)]
        if lost := min(len(missing), len(old.rows) - len(new.rows)):
            return f"lost {lost} of its {len(old.rows)} cases"
    return ""


def _edit(old: Case, new: Case) -> str:
    edits = []
    if changed := (Counter(old.assertions) - Counter(new.assertions)).total():
        removed = len(new.assertions) < len(old.assertions)
        edits.append(f"{changed} of {len(old.assertions)} assertions {'removed or edited' if removed else 'edited'}")
    if set(old.rows or ()) - set(new.rows or ()):
        edits.append("cases edited")
    if new.guards - old.guards:
        edits.append("skip condition changed")
    if suspicious := (new.marks - old.marks) & {"skip", "should_panic"}:
        edits.append(f"now has {min(suspicious)}")
    if not edits and old.literals - new.literals:
        edits.append("values edited")
    if edits and new.subject != old.subject:
        edits.append(f"now {new.subject}")
    return ", ".join(edits)
