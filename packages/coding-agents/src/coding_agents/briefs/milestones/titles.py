"""The id, and the word such as "Milestone" or "Phase", with which a title starts."""

import re
from functools import lru_cache
from typing import NamedTuple

from coding_agents.briefs import inline, words
from coding_agents.briefs.milestones.status import IN_TITLE, STATE_FIRST

# The first five ranks are those of the words in words.toml.
PART_RANK = 2  # From here on, a word may as well name a part of something else.
TASK_RANK = 3
STEP_RANK = 4
CODE_RANK = 5  # An id such as US-001, with no word before it.
NO_RANK = 7  # Not even a bare number, which has rank 6.

_SPELT = "(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten)|[一二三四五六七八九十]{1,3}"
_NUMBER = _SPELT + r"|[A-Za-z]{0,2}-?\d{1,4}(?:[.-]\d{1,3}){0,3}(?:-?[A-Za-z])?|(?<![A-Za-z])[A-Z]|[IVX]{2,4}"
_CODE = r"\W{0,4}((?:[A-Z]{1,4}-?|[a-z]{2,4}-(?=0)|m)\d{1,4}(?:[.-]\d{1,3}){0,3}[a-z]?)(?![A-Za-z0-9])"
_BARE_NUMBER = r"(\d{1,3}(?:\.\d{1,3}){0,3})[.):]?(?:\s|$)"


def _with_word(names: list[str]) -> str:
    word = "|".join(names)
    word_first = rf"(?i:{word})[ #-]{{0,2}}({_NUMBER})(?![A-Za-z0-9])"
    number_first = rf"第?({_NUMBER}) ?(?![a-zA-Z])(?:{word})"
    return rf"\W{{0,4}}(?:[\d.]{{1,8}} )?(?:{word_first}|{number_first})"


_BY_RANK = [re.compile(each) for each in (*map(_with_word, words.WORDS["milestones"]["ranks"]), _CODE, _BARE_NUMBER)]


class Title(NamedTuple):
    id: str
    rest: str  # Without the id, a date and a status.
    rank: int


@lru_cache(maxsize=4096)
def split_title(title: str) -> Title:
    title = STATE_FIRST.sub("", title)
    date = inline.DATE.match(title)
    if date:
        title = title[date.end() :]
    for rank, pattern in enumerate(_BY_RANK):
        found = pattern.match(title)
        if found:
            own = found[found.lastindex or 1]
            rest = IN_TITLE.sub("", title[found.end() :]).lstrip(" :\uff1a.)]\u2013—-、").strip()
            return Title(own, rest, 0 if re.match(r"[Mm]-?\d", own) else rank)
    return Title("", IN_TITLE.sub("", title).strip(), NO_RANK)


def id_key(own: str) -> str:
    """The same for "M2", "m-02" and "2"."""
    return re.sub(r"^[mp]?-?0*(?=\d)", "", own.strip().casefold())


def named_key(text: str, like: str) -> str:
    """The key of the milestone that a line starts by naming, in a plan whose milestones have titles like this.

    "M2: …" and "Phase 2 …" always name one, "Task 2" only among tasks, and a bare number never.
    """
    title = split_title(text)
    is_naming = title.rank < PART_RANK or title.rank == split_title(like).rank <= CODE_RANK
    return id_key(title.id) if is_naming else ""


def is_step_to(purpose: str, title: str) -> bool:
    """Whether it is the title of a step to "commit", or to "see_it_fail"."""
    _, rest, rank = split_title(title)
    return words.is_named(rest, "steps", purpose) and (rank == STEP_RANK or purpose == "commit")
