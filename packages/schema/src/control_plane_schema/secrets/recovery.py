"""Finds what was masked in a copy of a text, for a shell that does not know those secrets."""

import re
from collections.abc import Iterator

from control_plane_schema.documents.text import MASK
from control_plane_schema.secrets.values import SHORTEST

_MOST_MASKS = 200
_CONTEXT = 200  # In characters.
_MOST_WORDS_TRIED = 30
_WORD = r"""[^\s"'`=:(),;<>]+"""


def guesses(copy: str, text: str) -> Iterator[list[str]]:
    """Each is one value for every mask of the copy, taken from the text, which may have been edited since."""
    values = _by_neighbours(copy, text)
    if values is not None:
        yield values
    new_words = [word for word in _words(text) - _words(copy) if len(word) >= SHORTEST]
    for word in sorted(sorted(new_words), key=len, reverse=True)[:_MOST_WORDS_TRIED]:
        yield [word] * copy.count(MASK)


def _words(text: str) -> set[str]:
    return {word.rstrip(".") for word in re.findall(_WORD, text)}


def _by_neighbours(copy: str, text: str) -> list[str] | None:
    """What stands in the text where the copy has each mask, going by the words beside it. None if one is not found."""
    pieces = copy.split(MASK)
    if len(pieces) > _MOST_MASKS:
        return None
    values, position = [], 0
    for number in range(1, len(pieces)):
        before = _loosely(re.split(r"\s+", pieces[number - 1][-_CONTEXT:])[-3:])
        after = _loosely(re.split(r"\s+", pieces[number][:_CONTEXT])[:2])
        if not pieces[number].strip() and number == len(pieces) - 1:
            after = r"[ \t\r]*$"
        pattern = re.compile(rf"{before or '^'}(\S.{{0,4000}}?)(?={after})", re.MULTILINE)
        found = pattern.search(text, position)
        if found is None:
            return None
        values.append(found[1])
        position = found.end()
    return values


def with_values(copy: str, values: list[str]) -> str:
    """The copy with these values in place of its masks."""
    return "".join(piece + value for piece, value in zip(copy.split(MASK), [*values, ""], strict=True))


def _loosely(words: list[str]) -> str:
    """A pattern for these words, however they are wrapped."""
    return r"\s++".join(map(re.escape, words))
