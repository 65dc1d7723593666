"""A test file whose tests cannot be told apart counts as one test."""

import re
from posixpath import basename

from coding_agents.source.weakening.cases import Case

_COMMENT = re.compile(r"//|#|/?\*|--")
_ASSERTION = re.compile(r"(?i)assert|expect|should|verify|require_|check|\bmust")
_SKIP = re.compile(r"@Disabled|@Ignore|\[Ignore|Skip ?=|markTestSkipped|GTEST_SKIP|DISABLED_|XCTSkip|^(?:xit|skip)\b")


def read_tests(path: str, text: str) -> list[Case]:
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip() and not _COMMENT.match(line.lstrip())]
    body = "\n".join(lines)
    names = frozenset(re.findall(r"[^\W\d]\w*", body))
    case = Case(
        path,
        "",
        basename(path),
        body,
        assertions=tuple(filter(_ASSERTION.search, lines)),
        literals=frozenset(re.findall(r""""[^"\n]*"|'[^'\n]*'|\b\d+""", body)),
        names=names,
        calls=frozenset(re.findall(r"\b(\w+)\(", body)),
        marks=frozenset({"skip"} if any(map(_SKIP.search, lines)) else ()),
    )
    return [case] if lines else []
