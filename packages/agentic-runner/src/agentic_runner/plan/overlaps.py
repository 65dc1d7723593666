"""Finds the scope entries that might name one file, without comparing every two of them."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from control_plane_schema.documents.scope import is_glob, stem_of

_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,5}$")
_ANY_DEPTH, _UNKNOWN = 0, -1


class Claim(NamedTuple):
    branch: str
    entry: str


def possible_pairs(claims: list[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """Two entries can meet only if the literal start of one begins the other."""
    by_start: dict[tuple[str, int], list[Claim]] = {}
    for claim in claims:
        by_start.setdefault((stem_of(claim.entry), _shape(claim.entry)), []).append(claim)
    keys = sorted(by_start)
    for position, (stem, shape) in enumerate(keys):
        group = by_start[stem, shape]
        yield from combinations(group, 2) if shape == _UNKNOWN else _by_ending(group, shape)
        for following in range(position + 1, len(keys)):
            other_stem, other_shape = keys[following]
            if not other_stem.startswith(stem):
                break
            yield from product(group, by_start[other_stem, other_shape])


def _shape(entry: str) -> int:
    """How many parts a glob has. Globs of one shape line up part by part; those of any depth do in their last."""
    if "**" in entry:
        return _ANY_DEPTH if _FILE_ENDING.search(entry) else _UNKNOWN
    return entry.count("/") + 1 if is_glob(entry) else _UNKNOWN


def _by_ending(group: list[Claim], shape: int) -> Iterator[tuple[Claim, Claim]]:
    """Two parts can meet only if the literal end of one ends the other. The part that varies most tells most apart."""
    positions = [-1] if shape == _ANY_DEPTH else range(shape)
    columns = [[_reversed_ending(claim.entry.split("/")[position]) for claim in group] for position in positions]
    ordered = sorted(zip(max(columns, key=_variety), group, strict=True))
    for position, (ending, claim) in enumerate(ordered):
        for following in range(position + 1, len(ordered)):
            other_ending, other = ordered[following]
            if not other_ending.startswith(ending):
                break
            yield claim, other


def _reversed_ending(part: str) -> str:
    return re.split(r"[*?]", part)[-1][::-1]


def _variety(endings: list[str]) -> int:
    return len(set(endings))
