"""The words and signs with which plans say how a milestone stands."""

import re
from enum import Enum
from functools import lru_cache

from coding_agents.briefs.inline import is_struck
from coding_agents.briefs.names import Role, normal, role_of


class State(Enum):
    OPEN = "open"
    DONE = "done"
    BLOCKED = "blocked"


# What is skipped or cancelled needs no more work either.
_WORDS = {
    State.DONE: (
        r"done|completed?|finished|shipped|merged|accepted|implemented|closed|skipped|cancell?ed|dropped"
        r"|verified|delivered|released|landed|resolved|passed|superseded|abandoned|100 ?%"
        r"|已完成|完成|完了|済み?|완료|[✅✔✓☑☒🟢]|\[[xX]\]"
    ),
    State.BLOCKED: r"blocked|on hold|deferred|postponed|paused|已?阻塞|ブロック中?|保留|차단됨?|보류|[⛔🚫🛑]|\[!\]",
    State.OPEN: (
        r"not[ _-](?:started|done)|to[ -]?do|pending|planned|open|in[ _-]progress|wip|next|ready|doing|active"
        r"|now|current|upcoming|backlog|later"
        r"|未开始|待办|进行中|未着手|未完[了成]|進行中|対応中|예정|대기|진행 ?중|[⬜☐□⏳🚧🔄🔲🟡]|\[ ?\]"
    ),
}
_ANY = "|".join(_WORDS.values())
_LEADING = {state: re.compile(rf"[\W_]{{0,3}}?(?:{words})(?![A-Za-z])", re.I) for state, words in _WORDS.items()}
STATUS_WORDS = re.compile(rf"(?:{_ANY})\ufe0f?(?: (?:{_ANY}))?(?![A-Za-z])", re.IGNORECASE)
STATE_FIRST = re.compile(rf"^[\[(]?(?P<words>{STATUS_WORDS.pattern})(?:[:\])]| [\u2013—-]) ", re.IGNORECASE)
_DATED = r"(?:[ ,:]{1,2}(?:on |in )?\d[^()\[\]]{0,40})?"
# In brackets, after a dash or colon at the end, or a sign by itself: "(done)", "- blocked", "✅".
IN_TITLE = re.compile(
    r"(?:[(\[\uff08【]|[\u2013—:-] |(?=[✅✔✓⛔🚫🛑⬜⏳🚧🔄])|(?<= )(?=\[[ xX]\]))(?:status: )?"
    rf"(?P<words>{STATUS_WORDS.pattern})(?:{_DATED}(?:[)\]\uff09】]|\.?$)|(?<![\w%]))",
    re.IGNORECASE,
)
_ONLY_STATE = re.compile(rf"[_*`]{{0,2}}{STATUS_WORDS.pattern}{_DATED}[._*`]{{0,3}}", re.IGNORECASE)


def says_open(text: str) -> bool:
    return bool(_LEADING[State.OPEN].match(text))


def state_of(text: str) -> State:
    """By the first word, so that "not done" and "blocked until M1 is done" are not done."""
    return next((state for state, pattern in _LEADING.items() if pattern.match(text)), State.OPEN)


def state_in_title(title: str) -> State:
    if is_struck(title):
        return State.DONE
    found = IN_TITLE.search(title) or STATE_FIRST.match(title)
    return state_of(found["words"]) if found else State.OPEN


def is_state(text: str) -> bool:
    """Whether it says no more than how something stands, and perhaps since when: "_Completed 2026-01-02._"."""
    return bool(_ONLY_STATE.fullmatch(text))


def without_state(title: str) -> str:
    return IN_TITLE.sub("", title).strip()


def status_column(cells: list[tuple[str, str]]) -> int | None:
    """Which of a row's cells says how it stands: by its column's name, or a sign in a column without one."""
    for number, (name, text) in enumerate(cells):
        if _is_status_name(name) or (not normal(name) and name != "#" and is_state(text)):
            return number
    return None


def row_status(cells: list[tuple[str, str]]) -> str | None:
    if (column := status_column(cells)) is None:
        return None
    text = cells[column][1]
    return "done" if text.casefold() in ("yes", "y", "x") else text


@lru_cache(maxsize=256)
def _is_status_name(name: str) -> bool:
    return role_of(name) is Role.STATUS or normal(name) in ("done", "progress", "complete", "completed", "进度", "進捗")
