"""Gives ids to criteria, decisions and checks. A text keeps the id that it had, and no id is given twice."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from coding_agents.task.terms import REQUIREMENTS
from control_plane_schema.documents.contract import Item

# A text, after the id that its author gave it, if any.
Unnumbered = tuple[str, str]


def number(
    prefix: str, entries: Sequence[Unnumbered], issued: Sequence[Item] = (), taken: Iterable[str] = ()
) -> list[Item]:
    """`issued` are all the items that the task has ever had. `taken` are the ids of its other lists."""
    used = {REQUIREMENTS, *taken}
    authors_own = {id for id, _ in entries if id}
    earlier = {item.text: item.id for item in issued if re.fullmatch(rf"{prefix}\d+", item.id)}
    fresh = _unused_ids(prefix, authors_own | used | {item.id for item in issued})
    items = []
    for id, text in entries:
        if not id or id in used:
            id = earlier.get(text, "")
            if not id or id in used or id in authors_own:
                id = next(fresh)
        used.add(id)
        items.append(Item(id=id, text=text))
    return items


def keep_ids_of_reworded(entries: list[Unnumbered], before: Sequence[Item], issued: Sequence[Item]) -> list[Unnumbered]:
    """A criterion that was edited in its place keeps its id. `before` are the criteria as they stood, in order."""
    if len(entries) != len(before):
        return entries
    ids = {id for id, _ in entries}
    texts = {text for _, text in entries}
    known_texts = {item.text for item in issued}
    kept: list[Unnumbered] = []
    for (id, text), old in zip(entries, before, strict=True):
        is_new = not id and text not in known_texts
        is_old_gone = old.text not in texts and old.id not in ids
        kept.append((old.id if is_new and is_old_gone else id, text))
    return kept


def next_decision_id(decisions: Sequence[Item], others: Sequence[Item]) -> str:
    taken = {item.id for item in [*decisions, *others]}
    return next(_unused_ids("D", taken, start=len(decisions) + 1))


def _unused_ids(prefix: str, reserved: set[str], start: int = 1) -> Iterator[str]:
    for position in count(start):
        if f"{prefix}{position}" not in reserved:
            yield f"{prefix}{position}"
