"""People's sentences in Markdown: their inline code stays code, and nothing else is markup."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from coding_agents.briefs.inline import CODE
from control_plane_schema.documents.markup import cell_code, code, paragraph
from control_plane_schema.documents.text import markdown, one_line, some


def prose(text: str, span: Callable[[str], str] = code) -> str:
    return paragraph(text, partial(_line, span=span))


def cell_prose(text: str) -> str:
    return prose(text, cell_code)


def code_list(names: Iterable[str], most: int = 8) -> str:
    return some(list(map(code, names)), most)


def _line(text: str, span: Callable[[str], str]) -> str:
    line, written, end = one_line(text), [], 0
    for found in CODE.finditer(line):
        written += [_escaped(line[end : found.start()]), span(re.sub(r"^ (.+) $", r"\1", found[2]))]
        end = found.end()
    return "".join([*written, _escaped(line[end:])])


def _escaped(part: str) -> str:
    """With the spaces at its ends, which `markdown` drops."""
    return part.replace(part.strip(), markdown(part), 1)
