"""The topic of a section: what it is for, going by its name."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

from coding_agents.briefs import words
from coding_agents.briefs.milestones.titles import Rank, split_title

# All but the last two have a list of names in words.toml. One that fills a field of `Brief` has its name.
Topic = StrEnum(
    "Topic",
    "CRITERIA EXPECTED CHANGES TESTS CHECKS GOAL SCOPE FORBID NON_GOALS DECISIONS QUESTIONS REQUIREMENTS PERMISSIONS "
    "STOP_CONDITIONS COMMIT_POLICY SUMMARY TITLE STATUS MILESTONES STEPS PROGRESS DIARY BACKLOG TEMPLATE GUIDE NOTES "
    "CRITERIA_AND_CHECKS UNKNOWN",
)
JUDGED = (Topic.CRITERIA, Topic.CRITERIA_AND_CHECKS)
TESTING = (Topic.CHECKS, Topic.TESTS)
VALIDATING = (*TESTING, Topic.CRITERIA_AND_CHECKS)
EXCLUDING = (Topic.FORBID, Topic.NON_GOALS)
ENDING_CRITERIA = (*EXCLUDING, Topic.NOTES, Topic.QUESTIONS, Topic.COMMIT_POLICY, Topic.STOP_CONDITIONS)
HOLDING_WORK = (Topic.UNKNOWN, Topic.MILESTONES, Topic.STEPS)
TRACKING = (*HOLDING_WORK, Topic.PROGRESS, Topic.STATUS)
NO_WORK = (*EXCLUDING, Topic.TEMPLATE, Topic.BACKLOG, Topic.DIARY, Topic.QUESTIONS, Topic.NOTES, Topic.DECISIONS)
NOT_INHERITED = (Topic.GOAL, Topic.SUMMARY, Topic.TITLE, Topic.STATUS, Topic.MILESTONES)
DIARIES = (Topic.PROGRESS, Topic.DIARY)
SEALED = (*DIARIES, Topic.BACKLOG, Topic.TEMPLATE)  # Names below these count for nothing.

_LONGEST_NAME = 120
_BRACKETS = re.compile(r"\(([^()]*)\)|\[[^\[\]]*\]|\{#[^{}]*\}")
_JOINER = re.compile(r"\band\b|[&/,+、・与和及と]|및")
_SUBTITLE = re.compile(r":|\s[-\u2013—]\s")


@lru_cache(maxsize=4096)
def topic_of(title: str) -> Topic:
    if len(title) > _LONGEST_NAME:
        return Topic.UNKNOWN
    title = unicodedata.normalize("NFKC", title).casefold()
    name, *subtitles = _SUBTITLE.split(_BRACKETS.sub(" ", title))
    topic = _topic_of_joined(name)
    remarks = _BRACKETS.findall(title)
    if topic is Topic.SCOPE and any(map(is_barring, remarks + subtitles)):
        return Topic.FORBID
    may_be_translated = topic is Topic.UNKNOWN and not name.isascii()
    for remark in remarks:
        said = _topic_of_name(remark)  # As in "Goals (success criteria)", but not in "Login (success)".
        if may_be_translated or said is Topic.BACKLOG or (said in (Topic.CRITERIA, Topic.FORBID) and " " in remark):
            return said
    return topic


def topic_in(above: Topic, title: str) -> Topic:
    """The same, but for names such as "Out", which bar files only within a scope."""
    return Topic.FORBID if above is Topic.SCOPE and is_barring(title) else topic_of(title)


def topic_below(above: Topic, title: str, is_label: bool) -> tuple[Topic, bool]:
    """The topic of a section below one of topic `above`, and whether its own name gave it."""
    own = topic_in(above, title)
    if above in SEALED:
        return above, False
    if (above in JUDGED and own in TESTING) or (above in VALIDATING and own in JUDGED):
        return Topic.CRITERIA_AND_CHECKS, own in JUDGED
    if split_title(title).rank <= Rank.TASK and above not in (*JUDGED, *TESTING, *EXCLUDING):
        return Topic.UNKNOWN, False  # As "### Task 1" after "## Global Constraints".
    if own is not Topic.UNKNOWN and not _is_only_subject(own, above, is_label):
        return own, True
    if above in NOT_INHERITED and not is_label:
        return Topic.UNKNOWN, False
    return above, False


def _is_only_subject(own: Topic, above: Topic, is_label: bool) -> bool:
    """Whether a known name only says what the lines below it are about, as "Permissions" does among criteria."""
    if is_label and own in (Topic.SCOPE, Topic.STATUS) and above not in EXCLUDING:
        return False
    if above in JUDGED:
        return own not in (*JUDGED, *ENDING_CRITERIA)
    if above in (Topic.CHANGES, Topic.REQUIREMENTS, Topic.EXPECTED):
        return own in (Topic.STATUS, *DIARIES)
    return above in EXCLUDING and own in (Topic.SCOPE, Topic.TESTS)


def is_document_title(title: str) -> bool:
    """Whether a top heading is the document's title, which may well mention criteria or progress."""
    is_long = ":" in title.rstrip(":") or len(words.normal(title).split()) > 3
    return topic_of(title) in SEALED or (is_long and topic_of(title) is not Topic.CRITERIA_AND_CHECKS)


def is_barring(remark: str) -> bool:
    """Whether a name or remark in a scope section, such as "Out" or "do not touch", says to leave files alone."""
    return words.is_named(remark, "sections.forbid") or words.is_named(remark, "scope.barred")


def _topic_of_joined(name: str) -> Topic:
    """The topic of a name that may join several, as "Validation and Acceptance" does."""
    parts = [_topic_of_name(part) for part in _JOINER.split(name)]
    if Topic.CRITERIA in parts and set(TESTING) & set(parts):
        return Topic.CRITERIA_AND_CHECKS
    whole = _topic_of_name(name)
    if whole is not Topic.UNKNOWN:
        return whole
    if Topic.UNKNOWN not in parts or parts == [Topic.UNKNOWN, Topic.CRITERIA]:
        return min(parts, key=list(Topic).index)
    # "Goal and audience" is a goal, but "Progress and error bars" is no diary, and "State and storage" no status.
    return Topic.UNKNOWN if parts[0] in (*DIARIES, Topic.STATUS) else parts[0]


def _topic_of_name(name: str) -> Topic:
    return Topic(words.key_of(words.normal(name), "sections") or Topic.UNKNOWN)
