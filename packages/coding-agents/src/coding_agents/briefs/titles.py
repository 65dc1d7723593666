"""The id, and the word such as "Milestone" or "Phase", with which a title starts."""

import re
import unicodedata
from functools import lru_cache

from coding_agents.briefs.status import STATE_FIRST, without_state

# By rank: where a plan has both milestones and steps, the steps are parts of the milestones.
_WORDS = (
    "milestone|里程碑|マイルストーン|마일스톤",
    "phase|阶段|階段|フェーズ|단계",
    "stage|sprint|iteration|wave|slice|week|part|chunk|epic",
    "task|step|story|任务|步骤|タスク|ステップ",
)
_SPELT = "(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten)|[一二三四五六七八九十]{1,3}"
_NUMBER = _SPELT + r"|[A-Za-z]{0,2}-?\d{1,4}(?:[.-]\d{1,3}){0,3}(?:-?[A-Za-z])?|(?<![A-Za-z])[A-Z]|[IVX]{2,4}"
_NAMED = [
    re.compile(
        rf"\W{{0,4}}(?:[\d.]{{1,8}} )?"
        rf"(?:(?i:{words})[ #-]{{0,2}}({_NUMBER})(?![A-Za-z0-9])|第?({_NUMBER}) ?(?![a-zA-Z])(?:{words}))"
    )
    for words in _WORDS
]
_CODED = re.compile(r"\W{0,4}((?:[A-Z]{1,4}-?|[a-z]{2,4}-(?=0)|m)\d{1,4}(?:[.-]\d{1,3}){0,3}[a-z]?)(?![A-Za-z0-9])")
_NUMBERED = re.compile(r"(\d{1,3}(?:\.\d{1,3}){0,3})[.):]?(?:\s|$)")
_STAMP = re.compile(
    r"^[(\[]?\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z| ?UTC| ?[+-]\d\d:?\d\d| [A-Z]{2,3}T)?)?[)\]]?[\s:—-]*"
)
PART_RANK = 2  # From here on, a word may as well name a part of something else.
CODE_RANK = len(_WORDS)  # An id such as US-001, with no word before it.


def id_key(own: str) -> str:
    return re.sub(r"^[mp]?-?0*(?=\d)", "", own.strip().casefold())


@lru_cache(maxsize=4096)
def split_title(title: str) -> tuple[str, str, int]:
    """A title's id, the rest of it, and the rank of the word that names it."""
    title = _STAMP.sub("", STATE_FIRST.sub("", title))
    head = "".join(wide if len(wide := unicodedata.normalize("NFKC", char)) == 1 else char for char in title[:60])
    for rank, pattern in enumerate([*_NAMED, _CODED, _NUMBERED]):
        if found := pattern.match(head):
            own = found[found.lastindex or 1]
            rest = without_state(title[found.end() :]).lstrip(" :\uff1a.)]\u2013—-、").strip()
            return own, rest, 0 if re.fullmatch(r"[Mm]-?\d.*", own) else rank
    return "", without_state(title), CODE_RANK + 2


def named_key(title: str) -> str:
    """The key of the milestone that a line starts by naming: "M2: …", "Phase 2 …". A bare number names none."""
    own, _, rank = split_title(title)
    return id_key(own) if rank <= CODE_RANK else ""
