"""The words and signs with which plans say how a milestone stands."""

import re
from enum import StrEnum, auto

from coding_agents.briefs import words


class MilestoneState(StrEnum):
    DONE = auto()
    BLOCKED = auto()
    OPEN = auto()


_PATTERNS = {state: words.pattern("states", state) for state in MilestoneState}
_ANY = "|".join(_PATTERNS.values())
_DATED = r"(?:[ ,:]{1,2}(?:on |in )?\d[^()\[\]]{0,40})?"

STATUS_WORDS = re.compile(rf"(?:{_ANY})\ufe0f?(?: (?:{_ANY}))?(?![A-Za-z])", re.IGNORECASE)
STATE_FIRST = re.compile(rf"^[\[(]?(?P<words>{STATUS_WORDS.pattern})(?:[:\])]| [\u2013—-]) ", re.IGNORECASE)
# In brackets, after a dash or colon at the end, or a sign by itself: "(done)", "- blocked", "✅".
IN_TITLE = re.compile(
    r"(?:[(\[\uff08【]|[\u2013—:-] |(?=[✅✔✓⛔🚫🛑⬜⏳🚧🔄])|(?<= )(?=\[[ xX]\]))(?:status: )?"
    rf"(?P<words>{STATUS_WORDS.pattern})(?:{_DATED}(?:[)\]\uff09】]|\.?$)|(?<![\w%]))",
    re.IGNORECASE,
)
_ONLY_STATE = re.compile(rf"[_*`]{{0,2}}{STATUS_WORDS.pattern}{_DATED}[._*`]{{0,3}}", re.IGNORECASE)


def state_of(text: str) -> MilestoneState:
    """By the first word, so that "not done" and "blocked until M1 is done" are not done. Unknown words are open."""
    for state in MilestoneState.DONE, MilestoneState.BLOCKED:
        if re.match(rf"[\W_]{{0,3}}?{_PATTERNS[state]}(?![A-Za-z])", text, re.IGNORECASE):
            return state
    return MilestoneState.OPEN


def words_in_title(title: str) -> str:
    found = IN_TITLE.search(title) or STATE_FIRST.match(title)
    return found["words"] if found else ""


def is_state(text: str) -> bool:
    """Whether it says no more than how something stands, and perhaps since when: "_Completed 2026-01-02._"."""
    return bool(_ONLY_STATE.fullmatch(text))
