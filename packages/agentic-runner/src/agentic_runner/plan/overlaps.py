"""Finds the scope entries that might name one file, without comparing every two of them."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from control_plane_schema.documents.scope import is_glob, stem_of

_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,5}$")
_ANY_DEPTH, _UNKNOWN = 0, -1


class ScopeEntry(NamedTuple):
    branch: str
    pattern: str


def possible_pairs(entries: list[ScopeEntry]) -> Iterator[tuple[ScopeEntry, ScopeEntry]]:
    """Two entries can meet only if the literal start of one begins the other."""
    by_start: dict[tuple[str, int], list[ScopeEntry]] = {}
    for each in entries:
        by_start.setdefault((stem_of(each.pattern), _shape(each.pattern)), []).append(each)
    keys = sorted(by_start)
    for position, (stem, shape) in enumerate(keys):
        group = by_start[stem, shape]
        if shape == _UNKNOWN:
            yield from combinations(group, 2)
        else:
            yield from _by_ending(group, shape)
        for following in range(position + 1, len(keys)):
            other_stem, other_shape = keys[following]
            if not other_stem.startswith(stem):
                break
            yield from product(group, by_start[other_stem, other_shape])


def _shape(entry: str) -> int:
    """How many parts a glob has. Globs of one shape line up part by part; those of any depth do in their last."""
    if "**" in entry and _FILE_ENDING.search(entry):
        return _ANY_DEPTH
    if "**" in entry or not is_glob(entry):
        return _UNKNOWN
    return entry.count("/") + 1


def _by_ending(group: list[ScopeEntry], shape: int) -> Iterator[tuple[ScopeEntry, ScopeEntry]]:
    """Two parts can meet only if the literal end of one ends the other. The part that varies most tells most apart."""
    positions = [-1] if shape == _ANY_DEPTH else range(shape)
    columns = []
    for position in positions:
        columns.append([_reversed_ending(each.pattern.split("/")[position]) for each in group])
    endings = max(columns, key=_variety)
    ordered = sorted(zip(endings, group, strict=True))
    for position, (ending, each) in enumerate(ordered):
        for following in range(position + 1, len(ordered)):
            other_ending, other = ordered[following]
            if not other_ending.startswith(ending):
                break
            yield each, other


def _reversed_ending(part: str) -> str:
    return re.split(r"[*?]", part)[-1][::-1]


def _variety(endings: list[str]) -> int:
    return len(set(endings))
