"""The commands that a project's GitHub workflows and pre-commit hooks run, read line by line."""

import re
from collections.abc import Iterator

_STEP = re.compile(r"^ *- (?=[\w-]+:)", re.MULTILINE)
_RUN = re.compile(r"^(?P<indent> *)run:[ \t]*(?P<first>.*)(?P<rest>(?:\n(?:(?P=indent) .*)?$)*)", re.MULTILINE)
_FOLDER = re.compile(r"^ *working-directory: *['\"]?([^'\"\s]+)", re.MULTILINE)
_ON_CHANGES = re.compile(r"\b(?:pull_request|push|workflow_call|merge_group)\b")
# Every step has another folder, or another project is checked out.
_WORKS_ELSEWHERE = re.compile(r"run:\s+working-directory: *[^.\s]|\n +repository: *[^$\s]|repository: \$\{\{ *matrix")
_HOOK = re.compile(r"^ *(?:- +)?(id|entry): *(.+)", re.MULTILINE)


def workflow_commands(text: str) -> Iterator[str]:
    """Those that run at the repository's root, in a workflow that a change sets off."""
    if not _ON_CHANGES.search(text.partition("\njobs:")[0]) or _WORKS_ELSEWHERE.search(text):
        return
    aligned = _STEP.sub(lambda dash: "\0" + " " * len(dash[0]), text)
    for step in aligned.split("\0")[1:]:
        run, folder = _RUN.search(step), _FOLDER.search(step)
        if run and (folder is None or folder[1] in (".", "./")):
            yield from _lines(run["first"].strip(), run["rest"])


def hook_ids(text: str) -> list[str]:
    return [_unquoted(value) for key, value in _HOOK.findall(text) if key == "id"]


def hook_entries(text: str) -> list[str]:
    """The commands of the project's own hooks."""
    return [_unquoted(value) for key, value in _HOOK.findall(text) if key == "entry"]


def _lines(first: str, rest: str) -> Iterator[str]:
    if not first.startswith("|"):  # YAML folds any other text into one line.
        yield _unquoted(" ".join([first.lstrip(">-+"), *rest.split()]))
        return
    for line in re.sub(r"\\\n\s*", "", rest).splitlines():
        if line.split()[:1] == ["cd"]:
            return
        yield line.strip()


def _unquoted(value: str) -> str:
    value = value.partition(" #")[0].strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return value[1:-1] if is_quoted else value
