"""Judges each test that existed at intake against what became of it."""

import re

from coding_agents.source.cases.case import Case
from coding_agents.source.weakening.findings import Inspection
from coding_agents.source.weakening.matching import Successors
from coding_agents.source.weakening.softening import how_softened

# A new call may be a helper that asserts, unless it is one of these.
_NOT_A_HELPER = re.compile(
    r"print\w*|puts|[lL]ogf?|WriteLine|len|str|bool|suppress|Parallel|[pP]ass|ok|expect|assert\w*|to(?:[A-Z]\w*)?|exit"
    r"|be|eq|(?:Is)?True|(?:Are)?[eE]qual|isTrue|That"
)


def compare_tests(old: list[Case], new: list[Case], found: Inspection) -> dict[str, Case]:
    """Note what was weakened. Returns the present form of each old test that has one, by its old subject."""
    successors = Successors(old, new)
    running = [case for case in old if not case.off]
    present: dict[str, Case] = {}
    for search in (successors.in_place, successors.moved, successors.renamed, successors.retabled, successors.reworded):
        for case in running:
            successor = present.get(case.subject) or search(case)
            if successor:
                present[case.subject] = successor
    for case in running:
        _judge(case, present.get(case.subject), successors, found)
    return present


def _judge(old: Case, new: Case | None, successors: Successors, found: Inspection) -> None:
    loss = _loss(old, new, successors) if new else "is gone"
    if new and not loss:
        _remark_on_edits(old, new, successors, found)
        return
    heir = None if new and new.off else successors.absorbing(old)
    if heir and heir is not new:
        if not _runs_on_in(heir, old):
            found.remark("test-folded", old.subject, f"seems to be folded into {heir.title}", code=heir.body)
    elif new is None:
        _judge_gone(old, successors, found)
    else:
        found.weaken(old.subject, loss)


def _judge_gone(old: Case, successors: Successors, found: Inspection) -> None:
    if successors.is_split(old):
        found.remark("test-folded", old.subject, "is gone, and seems to be split into several tests", code=old.body)
        return
    rewritten = successors.replacing(old)
    if rewritten:
        message = f"is gone, and {rewritten.title} stands in its place"
        found.remark("test-replaced", old.subject, message, rewritten.line, rewritten.body)
    else:
        found.weaken(old.subject, "is gone")


def _runs_on_in(heir: Case, old: Case) -> bool:
    """Whether the heir is the old test's duplicate, or has all its values and a row for some of them."""
    if (heir.body, heir.rows) == (old.body, old.rows):
        return True
    has_its_row = any(row.literals and row.literals <= old.literals for row in heir.rows or ())
    return has_its_row and old.literals <= heir.literals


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
    if old.assertions and not new.assertions and not _has_new_helper(old, new):
        return "has no assertion left that can fail"
    lost = _lost_rows(old, new, successors)
    return f"lost {lost} of its {len(old.rows or ())} cases" if lost else ""


def _has_new_helper(old: Case, new: Case) -> bool:
    return any(not _NOT_A_HELPER.fullmatch(name) for name in new.calls - old.calls)


def _lost_rows(old: Case, new: Case, successors: Successors) -> int:
    if not old.rows or new.rows is None or len(new.rows) >= len(old.rows):
        return 0
    kept = {row.text for row in new.rows}
    missing = [row for row in old.rows if row.text not in kept and not successors.holds(row.literals, new)]
    return min(len(missing), len(old.rows) - len(new.rows))


def _remark_on_edits(old: Case, new: Case, successors: Successors, found: Inspection) -> None:
    softening = how_softened(old, new)
    dropped = _dropped_assertions(old, new, successors)
    has_other_values = len(old.literals - new.literals) > len(old.literals) / 5
    if new.title != old.title and new.body != old.body and has_other_values:
        found.remark("test-replaced", old.subject, f"is now {new.title}, with other values", new.line, new.body)
    elif softening:
        found.remark("test-softened", new.subject, softening, new.line, new.body)
    elif dropped:
        message = f"lost {len(dropped)} of its {len(old.assertions)} assertions"
        found.remark("assertion-dropped", new.subject, message, new.line, new.body)


def _dropped_assertions(old: Case, new: Case, successors: Successors) -> list[str]:
    """The assertions that are gone with nothing in their place, here or in another test."""
    has_more_rows = len(new.rows or ()) > len(old.rows or ())
    if set(new.assertions) - set(old.assertions) or _has_new_helper(old, new) or has_more_rows:
        return []
    gone = [assertion for assertion in old.assertions if assertion not in new.assertions]
    return [assertion for assertion in gone if not successors.asserts(assertion, old)]
