"""What a section is for, going by its name."""

import re
import unicodedata
from enum import StrEnum, auto
from functools import lru_cache

from coding_agents.briefs import words
from coding_agents.briefs.milestones.titles import TASK_RANK, split_title


class Role(StrEnum):
    """All but the last two have a list of names in words.toml. One that fills a field of `Brief` has its name."""

    CRITERIA = auto()
    EXPECTED = auto()
    CHANGES = auto()
    TESTS = auto()
    CHECKS = auto()
    GOAL = auto()
    SCOPE = auto()
    FORBID = auto()
    NON_GOALS = auto()
    DECISIONS = auto()
    QUESTIONS = auto()
    REQUIREMENTS = auto()
    PERMISSIONS = auto()
    STOP_CONDITIONS = auto()
    COMMIT_POLICY = auto()
    SUMMARY = auto()
    TITLE = auto()
    STATUS = auto()
    MILESTONES = auto()
    STEPS = auto()
    PROGRESS = auto()
    DIARY = auto()
    BACKLOG = auto()
    TEMPLATE = auto()
    GUIDE = auto()
    NOTES = auto()
    CRITERIA_AND_CHECKS = auto()
    UNKNOWN = auto()


JUDGED = (Role.CRITERIA, Role.CRITERIA_AND_CHECKS)
TESTING = (Role.CHECKS, Role.TESTS)
VALIDATING = (*TESTING, Role.CRITERIA_AND_CHECKS)
EXCLUDING = (Role.FORBID, Role.NON_GOALS)
# Among criteria, any other name, such as "Permissions", is only their topic.
ENDING_CRITERIA = (*EXCLUDING, Role.NOTES, Role.QUESTIONS, Role.COMMIT_POLICY, Role.STOP_CONDITIONS)
HOLDING_WORK = (Role.UNKNOWN, Role.MILESTONES, Role.STEPS)
NO_WORK = (*EXCLUDING, Role.TEMPLATE, Role.BACKLOG, Role.DIARY, Role.QUESTIONS, Role.NOTES, Role.DECISIONS)
NOT_INHERITED = (Role.GOAL, Role.SUMMARY, Role.TITLE, Role.STATUS, Role.MILESTONES)
DIARIES = (Role.PROGRESS, Role.DIARY)
SEALED = (*DIARIES, Role.BACKLOG, Role.TEMPLATE)  # Names below these count for nothing.

_LONGEST_NAME = 120
_BRACKETS = re.compile(r"\(([^()]*)\)|\[[^\[\]]*\]|\{#[^{}]*\}")
_JOINER = re.compile(r"\band\b|[&/,+、・与和及と]|및")
_SUBTITLE = re.compile(r":|\s[-\u2013—]\s")
_FOR_THIS = re.compile(r" (?:for|of|in) (?:this|the current) \w+$")


@lru_cache(maxsize=4096)
def role_of(title: str) -> Role:
    if len(title) > _LONGEST_NAME:
        return Role.UNKNOWN
    title = unicodedata.normalize("NFKC", title).casefold()
    bracketed = _BRACKETS.findall(title)
    name, *subtitles = _SUBTITLE.split(_BRACKETS.sub(" ", title))
    role = _role_of_joined(name)
    remarked = [_role_of_name(remark) for remark in bracketed]
    if role is Role.SCOPE and any(map(is_barring, bracketed + subtitles)):
        return Role.FORBID
    if Role.BACKLOG in remarked:
        return Role.BACKLOG
    if role is Role.UNKNOWN and remarked and not name.isascii():  # The brackets may hold a translation.
        return remarked[0]
    return role


def role_below(above: Role, title: str, level: int, is_label: bool) -> tuple[Role, bool]:
    """The role of a section below one of role `above`, and whether its own name gave it."""
    own = role_of(title)
    if above in SEALED or (level == 1 and _is_document_title(title, own)):
        return above, False
    if (above in JUDGED and own in TESTING) or (above in VALIDATING and own in JUDGED):
        return Role.CRITERIA_AND_CHECKS, own in JUDGED
    if split_title(title).rank <= TASK_RANK and above not in (*JUDGED, *TESTING, *EXCLUDING):
        return Role.UNKNOWN, False  # As "### Task 1" after "## Global Constraints".
    if above is Role.SCOPE and is_barring(title):
        return Role.FORBID, True
    is_field = is_label and own in (Role.SCOPE, Role.STATUS)
    is_topic = above in JUDGED and own not in (*JUDGED, *ENDING_CRITERIA) and not is_field
    if own is not Role.UNKNOWN and not is_topic and not (above in EXCLUDING and own in (Role.SCOPE, Role.TESTS)):
        return own, True
    return (Role.UNKNOWN if above in NOT_INHERITED and not is_label else above), False


def _is_document_title(title: str, role: Role) -> bool:
    """Whether a top heading is the document's title, which may well mention criteria or progress."""
    is_long = ":" in title.rstrip(":") or len(words.normal(title).split()) > 3
    return role in SEALED or (is_long and role is not Role.CRITERIA_AND_CHECKS)


def is_barring(remark: str) -> bool:
    """Whether a name or remark in a scope section, such as "Out" or "do not touch", says to leave files alone."""
    return _role_of_name(remark) is Role.FORBID or words.is_named(remark, "scope", "barred")


def _role_of_joined(name: str) -> Role:
    """The role of a name that may join several, as "Validation and Acceptance" does."""
    parts = [_role_of_name(part) for part in _JOINER.split(name)]
    if Role.CRITERIA in parts and set(TESTING) & set(parts):
        return Role.CRITERIA_AND_CHECKS
    whole = _role_of_name(name)
    if whole is not Role.UNKNOWN:
        return whole
    if parts == [Role.UNKNOWN, Role.CRITERIA]:
        return Role.CRITERIA
    if Role.UNKNOWN not in parts:
        return min(parts, key=list(Role).index)
    # "Goal and audience" is a goal, but "Progress and error bars" is no diary.
    return Role.UNKNOWN if parts[0] in DIARIES else parts[0]


def _role_of_name(name: str) -> Role:
    name = _FOR_THIS.sub("", words.normal(name))
    for role in words.WORDS["sections"]:
        if words.is_listed(name, "sections", role):
            return Role(role)
    return Role.UNKNOWN
