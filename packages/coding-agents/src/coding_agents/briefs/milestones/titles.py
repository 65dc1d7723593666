"""What a title says besides its name: an id, a word such as "Milestone" or "Phase", and how the work stands."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from coding_agents.briefs import inline, words

DONE, BLOCKED, OPEN = "done", "blocked", "open"
WAS = ", was: "  # Between a recorded outcome and a status in words that are not known.

_STATE = "|".join(words.pattern(f"states.{state}").pattern for state in (DONE, BLOCKED, OPEN))
STATE_WORDS = re.compile(rf"(?:{_STATE})\ufe0f?(?: (?:{_STATE}))?(?![A-Za-z])", re.IGNORECASE)
_DATED = r"(?:[ ,:]{1,2}(?:on |in )?\d[^()\[\]]{0,40})?"
_ONLY_STATE = re.compile(rf"[_*`]{{0,2}}{STATE_WORDS.pattern}{_DATED}[._*`]{{0,3}}", re.IGNORECASE)
_STATE_FIRST = re.compile(rf"[\[(]?({STATE_WORDS.pattern})(?:[:\])]| [\u2013—-]) ", re.IGNORECASE)
# In brackets, after a dash or colon at the end, or a sign by itself: "(done)", "- blocked", "✅".
_STATE_LATER = re.compile(
    r"(?:[(\[\uff08【]|[\u2013—:-] |(?=[✅✔✓☑☒☐⛔🚫🛑⬜⏳🚧🔄])|(?<= )(?=\[[ xX]\]))(?:status: )?"
    rf"({STATE_WORDS.pattern})(?:{_DATED}(?:[)\]\uff09】]|\.?$)|(?<![\w%]))",
    re.IGNORECASE,
)
_SPELT = rf"(?i:{words.pattern('milestones.spelt_numbers').pattern})|[一二三四五六七八九十]{{1,3}}"
_DIGITS = r"(?:[A-Z]{3,4}-|[A-Za-z]{0,2}-?)\d{1,4}(?:[.\u2013-]\d{1,3}){0,3}(?:-?[A-Za-z])?"  # 2, 2.1, 3-A, ING-1
_NUMBER = rf"{_SPELT}|{_DIGITS}|(?<![A-Za-z])[A-Z]|[IVX]{{2,4}}"
_CODE = r"\W{0,4}((?:[A-Z]{1,4}-?|[a-z]{2,4}-(?=0)|m)\d{1,4}(?:[.-]\d{1,3}){0,3}[a-z]?)(?![A-Za-z0-9])"
_BARE_NUMBER = r"(\d{1,3}(?:\.\d{1,3}){0,3})[.):]?(?:\s|$)"


class Rank(IntEnum):
    """What a title starts with. The first five are words of words.toml; a code is like US-001."""

    MILESTONE, PHASE, STAGE, TASK, STEP, CODE, NUMBER, NONE = range(8)


class Title(NamedTuple):
    id: str
    rest: str
    rank: Rank

    def name(self) -> str:
        """What follows the id, without a status."""
        return _STATE_LATER.sub("", self.rest).lstrip(" :\uff1a.)]\u2013—-、").strip()


def _with_word(rank: str) -> str:
    """The pattern of "Phase 2", "第2阶段" and "Final phase"."""
    word = words.pattern(f"ranks.{rank}").pattern
    word_first = rf"(?i:{word})[ #-]{{0,2}}({_NUMBER})(?![A-Za-z0-9])"
    return rf"\W{{0,4}}(?:[\d.]{{1,8}} )?(?:{word_first}|第?({_NUMBER}) ?(?![a-zA-Z]){word}|(?i:(final) {word}\b))"


_BY_RANK = [re.compile(each) for each in (*map(_with_word, words.WORDS["ranks"]), _CODE, _BARE_NUMBER)]


@lru_cache(maxsize=4096)
def split_title(title: str) -> Title:
    for before_id in _STATE_FIRST, inline.DATE:
        found = before_id.match(title)
        if found:
            title = title[found.end() :]
    for rank, pattern in enumerate(_BY_RANK):
        found = pattern.match(title)
        if found:
            own = found[found.lastindex or 1]
            return Title(own, title[found.end() :], Rank.MILESTONE if re.match(r"[Mm]-?\d", own) else Rank(rank))
    return Title("", title, Rank.NONE)


def names_milestone(text: str) -> bool:
    """Whether it starts as "M2", "Milestone 2" or "Phase 2" do."""
    return split_title(text).rank <= Rank.PHASE


def id_key(own: str) -> str:
    """The same for "M2", "m-02" and "2"."""
    return re.sub(r"^[mp]?-?0*(?=\d)", "", own.strip().casefold())


def status_in(title: str) -> str:
    """The words of a title that say how something stands."""
    found = _STATE_LATER.search(title) or _STATE_FIRST.match(title)
    return found[1] if found else ""


def is_state(text: str) -> bool:
    """Whether it says no more than how something stands, and perhaps since when: "_Completed 2026-01-02._"."""
    return bool(_ONLY_STATE.fullmatch(text))


def without_state(line: str) -> str:
    """A line that holds a status, without the words that recording an outcome may change."""
    return STATE_WORDS.sub("", line).replace(WAS, "")


def state_of(status: str) -> str:
    """By the first word, so that "not done" and "blocked until M1 is done" are not done. Unknown words are open."""
    for state in DONE, BLOCKED:
        if re.match(rf"[\W_]{{0,3}}?{words.pattern(f'states.{state}').pattern}(?![A-Za-z])", status, re.IGNORECASE):
            return OPEN if state == DONE and words.is_named(status.partition(WAS)[0], "states.partly") else state
    return OPEN
