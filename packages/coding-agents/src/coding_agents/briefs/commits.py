"""Whether a brief allows commits. In doubt it does not: `--commits` is the way to say so."""

import re

_ALLOWING = (
    r"\b(?:may|can|free to|allowed to|ok to) (?:\w+ )?commit\b",
    r"\bcommit(?:s|ting)?:? (?:are |is )?(?:allowed|permitted|fine|ok)\b",
    r"^(?:yes|allowed|permitted)$",
    r"^commit (?:after|each|every|often|as|per|freely|the|your|to|on|in|with)\b",
    r"^(?:(?:make|create) )?(?:exactly )?(?:one|a|small|atomic) (?:\w+ )?commits?\b",
    r"允许提交|可以提交|コミット(?:可|してよい)|커밋 (?:허용|가능)",
)
_ALLOWS = re.compile("|".join(_ALLOWING), re.IGNORECASE)
_LIMITS = re.compile(
    r"\b(?:not|no|nobody|none|never|cannot|without|only|unless|until|forbidden|ask\w*|approv\w+|review\w*|accept\w*"
    r"|sign-?off|finaliz\w+|user|human|maintainer|owner|I|me)\b|n['\u2019]t|[不禁]|ない|금지",
    re.IGNORECASE,
)
_ON_COMMITS = re.compile(r"commit|提交|コミット|커밋|^\w+$", re.IGNORECASE)


def allows_commits(policy: str, permissions: list[str]) -> bool:
    """One clause must allow them, and none limit them. "Do not push" does not limit them."""
    said = [policy, *(text for text in permissions if "commit" in text.lower())]
    clauses = [clause.strip() for text in said for clause in re.split(r"[.;。]|\bbut\b|, (?=do|never|no)", text)]
    clauses = [clause for clause in clauses if _ON_COMMITS.search(clause)]
    return any(map(_ALLOWS.search, clauses)) and not any(map(_LIMITS.search, clauses))
