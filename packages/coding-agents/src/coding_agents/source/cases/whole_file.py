"""A test file whose tests cannot be told apart counts as one test."""

import re
from posixpath import basename

from coding_agents.source.cases.case import Case

_COMMENT = re.compile(r"//|#|/?\*|--")
_ASSERTION = re.compile(r"(?i)assert|expect|should|verify|require_|check|\bmust")
_SKIP = re.compile(r"@Disabled|@Ignore|GTEST_SKIP|DISABLED_|XCTSkip|^(?:xit|skip)\b")


def read_cases(path: str, text: str) -> list[Case]:
    lines = []
    for line in text.splitlines():
        if line.strip() and not _COMMENT.match(line.lstrip()):
            lines.append(" ".join(line.split()))
    if not lines:
        return []
    body = "\n".join(lines)
    has_skip = any(_SKIP.search(line) for line in lines)
    case = Case(
        path,
        name="",
        title=basename(path),
        body=body,
        assertions=tuple(filter(_ASSERTION.search, lines)),
        literals=frozenset(re.findall(r""""[^"\n]*"|'[^'\n]*'|\b\d+""", body)),
        names=frozenset(re.findall(r"[^\W\d]\w*", body)),
        calls=frozenset(re.findall(r"\b(\w+)\(", body)),
        marks=frozenset({"skip"} if has_skip else ()),
    )
    return [case]
