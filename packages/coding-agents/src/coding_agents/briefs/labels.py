"""Lines that stand in for headings: `**Scope**`, `Done when:`, `Goal: trim names`."""

import re
from collections.abc import Callable

from markdown_it.rules_block import StateBlock

from coding_agents.briefs import inline

_LABEL = re.compile(
    r"(?P<bold>\*\*|__|[*_【]|)(?P<name>[^\s*_`|#>:\uff1a-][^*_`|:\uff1a】]{0,100}+)"
    r"(?:[:\uff1a](?P=bold)|(?:(?P=bold)|】)(?: ?\([^()]{0,60}\))?(?:\s?[:\uff1a]|$)|】)\s*+(?P<value>.*)"
)
_BOLD_LINE = re.compile(r"\*\*[^*]{1,200}\*\*[:\uff1a]?")
_BOLD_FIELD = re.compile(r"\*\*[^*]{1,60}(?:\*\*[:\uff1a]|[:\uff1a]\*\*)")
LIST_START = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


def split_label(line: str) -> tuple[str, str] | None:
    """The name and value of `Name: value`, `**Name**` and the like."""
    found = _LABEL.fullmatch(line.strip())
    return (found["name"].strip(), found["value"]) if found else None


def bare_label(line: str) -> tuple[str, str] | None:
    """The name of a label that has no value, and the marks that end it."""
    plain = inline.plain(line)
    if not (_BOLD_LINE.fullmatch(line) or plain.endswith(inline.COLONS)):
        return None
    return plain.rstrip("".join(inline.COLONS)), line[len(line.rstrip("*:\uff1a")) :]


def label_rule(is_name: Callable[[str], bool]) -> Callable[[StateBlock, int, int, bool], bool]:
    """A rule for the parser, so that a label also ends the paragraph or list item before it."""

    def rule(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
        if state.sCount[line] > (0 if state.level else 3):
            return False
        text = state.src[state.bMarks[line] : state.eMarks[line]].strip()
        following = state.src[state.eMarks[line] + 1 : state.eMarks[line] + 12]
        found = _is_label(text, is_name, is_set_off=not silent or bool(LIST_START.match(following)))
        if found and not silent:
            end = line + 1
            has_value = any((split_label(text) or ())[1:])
            while has_value and _continues(state, end):
                end += 1
            token = state.push("label", "", 0)
            token.content, token.map = state.getLines(line, end, 0, False).strip(), [line, end]
            state.line = end
        return found

    return rule


def _is_label(text: str, is_name: Callable[[str], bool], *, is_set_off: bool) -> bool:
    """`is_set_off`: it starts a paragraph or a list follows. Otherwise a bare word is only a wrapped line."""
    if _BOLD_LINE.fullmatch(text) or _BOLD_FIELD.match(text):
        return True
    name, value = split_label(text) or ("", "")
    is_short = 0 < len(name.split()) <= 4
    if name.casefold() in ("in", "out") and text != name:  # The halves of a scope.
        return True
    if text.endswith(inline.COLONS) and not value:
        return is_name(name) or (is_short and not name[0].islower())
    return is_short and is_name(name) and (text != name or (is_set_off and not text.endswith((".", "。"))))


def _continues(state: StateBlock, line: int) -> bool:
    if line >= state.lineMax or state.isEmpty(line):
        return False
    return not any(rule(state, line, state.lineMax, True) for rule in state.md.block.ruler.getRules("paragraph"))
