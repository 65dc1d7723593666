"""The paths with which a line starts. One that a sentence only mentions does not count."""

import re
from collections.abc import Callable
from typing import NamedTuple

from coding_agents.briefs import inline, words
from coding_agents.briefs.topics import is_barring

Exists = Callable[[str], bool]

_LINK = re.compile(r"\[(`?[^\[\]`]{1,200}`?)\]\([^()]{0,300}\)")
_WORD = re.compile(r"\s*+(?:(?:[,、\uff0c&+]|and\b|or\b|to\b|->|→)\s*+)*(`[^`]+`|(?:[^\s`,;、\uff0c{]|\{[^{}\s]*+\})+)")
_DO_NOT_TOUCH = re.compile(words.pattern("scope.do_not_touch").pattern, re.IGNORECASE)
_VERB = re.compile(rf"(?:{words.pattern('scope.all_of').pattern}|{words.pattern('scope.verbs').pattern}) (?=`)", re.I)
_NEXT_VERB = re.compile(rf"[;.] {words.pattern('scope.verbs').pattern}:? (?=`)", re.I)  # "Modify `a`; test `b`"
_BEFORE_DO_NOT_TOUCH = re.compile(rf"(?:^|[.;:!。] ?|(?=[A-Z]))(?=(?i:{_DO_NOT_TOUCH.pattern}))")
_EXCEPT = re.compile(rf"[(,.;]? ?(?:{words.pattern('scope.except').pattern}|{_DO_NOT_TOUCH.pattern})", re.IGNORECASE)


class Listed(NamedTuple):
    paths: list[str]
    excepted: list[str]
    is_barred: bool  # The line says to leave the paths alone.
    is_whole: bool  # It is about all of each path, unlike "`api.py` signatures".
    says_more: bool  # There is something besides the paths.


def listed(text: str, exists: Exists) -> Listed:
    """Reads `[Do not touch | label: | verb] path, path [remark]`."""
    text = re.sub(r"^([\w ]+) \| ", r"\1: ", _LINK.sub(r"\1", text))  # A row's first cell may be a label.
    opening = _DO_NOT_TOUCH.match(text) or _VERB.match(text)
    lead, rest = (opening[0], text[opening.end() :]) if opening else inline.split_short_label(text)
    if _path(lead, exists):
        lead, rest = "", text
    is_verb = words.is_named(lead, "scope.verbs")
    is_file_list = is_verb and not opening  # After "Modify:", a name in backticks is a file, whatever its extension.
    named = [span for span in inline.spans(rest)[:1] if is_file_list and re.fullmatch(r"[\w.-]*\.\w+", span)]
    paths, remark = _leading(rest, lambda path: path in named or exists(path))
    for clause in _NEXT_VERB.split(remark)[1:] if is_verb else []:
        paths += _leading(clause, exists)[0]
    if not paths or words.is_named(lead, "scope.for_reading"):
        return Listed([], [], is_barred=False, is_whole=False, says_more=True)
    exception = _EXCEPT.match(remark)
    is_narrowed = remark[:1].isalnum() and not (is_barring(remark) or words.is_named(remark, "scope.whole"))
    return Listed(
        paths,
        excepted=_leading(remark[exception.end() :], exists)[0] if exception else [],
        is_barred=bool(_DO_NOT_TOUCH.match(text)) or is_barring(lead) or is_barring(remark),
        is_whole=not (is_narrowed or exception or is_verb or words.is_named(remark, "scope.unless")),
        says_more=bool(remark.strip(".。") or (lead and not opening and not is_verb)),
    )


def not_to_touch(text: str, exists: Exists) -> list[str]:
    """The paths of each sentence such as "Do not touch `old.py`"."""
    lines = [listed(sentence, exists) for sentence in _BEFORE_DO_NOT_TOUCH.split(text)[1:]]
    return [path for line in lines if line.is_whole for path in line.paths]


def mentioned(texts: list[str], exists: Exists) -> list[str]:
    """The paths with which these texts start, and those in backticks that exist or have a folder."""
    found = []
    for text in texts:
        spans = [_path(f"`{span}`", exists) for span in inline.spans(text)]
        found += _leading(text, exists)[0] + [path for path in spans if "/" in path or ("." in path and exists(path))]
    return list(dict.fromkeys(found))


def _leading(text: str, exists: Exists) -> tuple[list[str], str]:
    """The paths with which a text starts, and the rest of it."""
    paths = []
    while word := _WORD.match(text):
        after = text[word.end() :]
        is_in_sentence = word[1].isalpha() and re.match(r" (?!and )\w", after)  # Even where "docs" is a folder.
        path = _path(word[1], exists)
        if not path or is_in_sentence:
            break
        paths.append(path)
        text = f":{after}" if word[1].endswith(":") else after
    return paths, text.strip()


def _path(word: str, exists: Exists) -> str:
    """The path that a word spells, or nothing. One that leaves the repository is for intake to refuse by name."""
    is_code = word.startswith("`")
    name = word.strip("`") if is_code else word.rstrip(".:。").strip("\"'")
    name = re.sub(r":L?\d[\dL,-]*$|::\w+$", "", name.strip()[:300])  # Line numbers, or a test's name.
    name = re.sub(r"\\([_*])", r"\1", name).replace("\\", "/").removeprefix("./")
    if not name.strip("/") or re.search(r"://|^//|[<>=|$\0]|\(\)|^[-~]", name):
        return ""
    if exists(name.removeprefix("/")) or name == ".":
        return name.removeprefix("/")
    if " " in name or name.startswith(("@", "/")):  # A package, or a route such as /api/users.
        return ""
    stem, _, extension = name.rpartition(".")
    is_product = not is_code and words.is_listed(name, "scope.products")
    is_file = stem and words.is_listed(extension, "scope.extensions") and not is_product
    is_in_folder = "/" in name and (is_code or name.endswith("/") or "*" in name or exists(name.partition("/")[0]))
    is_usual = words.is_listed(name, "scope.files") or re.fullmatch(r"\*\*|\.[a-z][\w.-]+", name)
    return name if is_file or is_in_folder or is_usual else ""
