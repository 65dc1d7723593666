"""The words and signs with which plans say how a milestone stands."""

import re
from enum import Enum

from coding_agents.briefs.names import Role, normal, role_of


class State(Enum):
    OPEN = "open"
    DONE = "done"
    BLOCKED = "blocked"


# What is skipped or cancelled needs no more work either.
_WORDS = {
    State.DONE: (
        r"done|completed?|finished|shipped|merged|accepted|implemented|closed|skipped|cancell?ed|dropped"
        r"|已完成|完成|完了|済み?|완료|[✅✔✓☑☒🟢]|\[[xX]\]"
    ),
    State.BLOCKED: r"blocked|on hold|已?阻塞|ブロック中?|保留|차단됨?|보류|[⛔🚫🛑]|\[!\]",
    State.OPEN: (
        r"not[ _-](?:started|done)|to[ -]?do|pending|planned|open|in[ _-]progress|wip|next|ready|doing|active"
        r"|未开始|待办|进行中|未着手|未完[了成]|進行中|対応中|예정|대기|진행 ?중|[⬜☐□⏳🚧🔄🔲🟡]|\[ ?\]"
    ),
}
_ANY = "|".join(_WORDS.values())
_LEADING = {state: re.compile(rf"\W{{0,3}}?(?:{words})(?![A-Za-z])", re.I) for state, words in _WORDS.items()}
STATUS_WORDS = re.compile(rf"(?:{_ANY})\ufe0f?(?: (?:{_ANY}))?(?![A-Za-z])", re.IGNORECASE)
# In brackets, after a dash at the end, or a sign by itself: "(done)", "- blocked", "✅".
IN_TITLE = re.compile(
    r"(?:[(\[\uff08【]|[\u2013—-] |(?=[✅✔✓⛔🚫🛑⬜⏳🚧🔄])|(?<= )(?=\[[ xX]\]))(?:status: )?"
    rf"(?P<words>{STATUS_WORDS.pattern})(?:(?:[ ,:]{{1,2}}\d[^()\[\]]{{0,40}})?[)\]\uff09】]|$|(?<!\w))",
    re.IGNORECASE,
)


def says_open(text: str) -> bool:
    return bool(_LEADING[State.OPEN].match(text))


def state_of(text: str) -> State:
    """By the first word, so that "not done" and "blocked until M1 is done" are not done."""
    return next((state for state, pattern in _LEADING.items() if pattern.match(text)), State.OPEN)


def state_in_title(title: str) -> State:
    if title.startswith("~~") and title.endswith("~~"):
        return State.DONE
    found = IN_TITLE.search(title)
    return state_of(found["words"]) if found else State.OPEN


def without_state(title: str) -> str:
    return IN_TITLE.sub("", title).strip()


def is_status_column(name: str) -> bool:
    return role_of(name) is Role.STATUS or normal(name) in ("done", "progress", "complete", "进度", "進捗")
