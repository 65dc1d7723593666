"""Which commands a brief gives as checks, and which it only mentions."""

import re
from collections.abc import Container
from itertools import islice
from typing import NamedTuple

from coding_agents.briefs import commands, inline, words
from coding_agents.briefs.milestones.titles import is_step_to
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import TESTING, VALIDATING, Role, role_of

MENTIONED = "only mentioned"
HEDGED = "manual or conditional"
OFFERED = (MENTIONED, HEDGED)  # Nothing in the command itself speaks against these.

_SHELLS = ("bash", "sh", "shell", "zsh")
_MAYBE_SHELLS = ("", "text", "txt", "console", "shell-session", "terminal", "powershell", "pwsh", "cmd")
_SERIES = re.compile(r"`(?:[,;、/ ]*+(?:and |then |and then )?`)*")  # Of code spans, each cut down to one backtick.
_MOST_SERIES = 50  # In one statement. Further commands are only offered.
_RUN = re.compile(r"(?:(?:then|re-?) ?)?run\b|运行", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:run|then|and|all|both|must|should|pass|passes|succeeds?)\b|[\W_]", re.IGNORECASE)


class _Found(NamedTuple):
    text: str
    is_labelled: bool
    doubt: str


class Command(NamedTuple):
    text: str
    node: Node
    why_not: str  # Why it is not taken as a check, if it is not.


def commands_in(parent: Node, steps: Container[int], is_hedged: bool = False) -> list[Command]:
    """The commands below a node: in validation sections, in criteria, under "Steps", and on the lines `steps`."""
    found = []
    is_hedged = is_hedged or (parent.level != 1 and _is_hedged(parent.text))
    lead_in = parent.text
    for node in parent.children:
        is_doubtful = is_hedged or (lead_in != parent.text and _is_hedged(lead_in) and not node.is_section())
        is_step = node.role is Role.UNKNOWN and node.line in steps
        if is_step or node.role in (*VALIDATING, Role.CRITERIA, Role.STEPS):
            found += _judged(node, _in_code(node, lead_in) + _in_text(node, lead_in), is_doubtful)
        if node.children and not is_step_to("see_it_fail", node.text):
            found += commands_in(node, steps, is_doubtful)
        if node.text.endswith(inline.COLONS) and not node.children:
            lead_in = node.text
        elif node.kind == "text":
            lead_in = parent.text
    return found


def _judged(node: Node, found: list[_Found], is_hedged: bool) -> list[Command]:
    judged = []
    for text, is_labelled, doubt in found:
        # Steps hold commands of every kind, and criteria speak of the product's own.
        is_test = node.role is not Role.CRITERIA and commands.is_testing(text)
        if not (is_labelled or is_test or node.role in VALIDATING):
            doubt = MENTIONED
        judged.append(Command(text, node, commands.why_no_check(text) or doubt or (HEDGED if is_hedged else "")))
    return judged


def _in_code(node: Node, lead_in: str) -> list[_Found]:
    """`lead_in` is the line that introduces the node."""
    is_shell = node.language in _SHELLS
    may_be_shell = node.language in _MAYBE_SHELLS and not words.is_named(lead_in, "checks", "output")
    if node.kind != "code" or not (is_shell or may_be_shell):
        return []
    return [
        _Found(text, _is_check_label(lead_in), "") for text in commands.script_commands(node.text, is_shell=is_shell)
    ]


def _in_text(node: Node, lead_in: str) -> list[_Found]:
    found = []
    holder = node.parent.kind if node.parent else ""
    is_column = holder == "cell" and words.is_named(lead_in, "checks", "columns")
    # Code that is indented by four spaces below "1." is a paragraph to Markdown.
    is_top = holder != "item" or (node.kind == "text" and commands.is_bare(node.text))
    for label, text in _statements(node):
        says_run = is_column or _is_check_label(label)
        is_labelled = says_run or _is_check_label(lead_in)
        given = _given(text, says_run=says_run) if is_labelled or is_top else []
        for command in given:
            found.append(_Found(command, is_labelled, HEDGED if _is_hedged(f"{label} {text}") else ""))
        for span in inline.spans(text):
            if span not in given and commands.is_known(span):
                found.append(_Found(span, False, MENTIONED))
    return found


def _statements(node: Node) -> list[inline.Label]:
    """A paragraph or item, cut at its labelled lines."""
    if node.kind not in ("text", "item"):
        return []
    texts: list[str] = []
    for line in map(inline.plain, node.lines.values()):
        if texts and not inline.split_short_label(line).name and not commands.is_bare(line):
            texts[-1] += f" {line}"
        else:
            texts.append(line)
    if len(texts) == 1:
        texts = [inline.split_id(node.text).text]
    return list(map(inline.split_short_label, texts))


def _is_check_label(text: str) -> bool:
    is_short_order = bool(_RUN.match(text)) and text.endswith(inline.COLONS)
    return is_short_order or words.is_named(text, "checks", "labels") or role_of(text) in TESTING


def _is_hedged(text: str) -> bool:
    return words.is_named(inline.CODE.sub(" ", text), "checks", "hedges")


def _given(text: str, *, says_run: bool) -> list[str]:
    """The commands that a statement is, tells to run, or says must pass."""
    spans = [span.removeprefix("$ ") for span in inline.spans(text)]
    if not spans:
        bare = re.sub(r"^(?:[Rr]un:?|\$) ", "", text)
        return [bare] if commands.is_bare(bare) else []
    prose = inline.CODE.sub("`", text)
    says_run = says_run or bool(_RUN.match(prose))
    given = []
    for series in islice(_SERIES.finditer(prose), _MOST_SERIES):
        before, after = prose[: series.start()], prose[series.end() :].strip()
        members = spans[before.count("`") :][: series[0].count("`")]
        is_item = not before and (says_run or not after[:1].isalnum())
        if is_item or (says_run and before.casefold().endswith(("run ", "run: "))):
            given += [each for each in members if commands.is_known(each) or commands.has_arguments(each)]
        elif words.is_named(after, "checks", "passes"):
            given += [each for each in members if commands.is_known(each) or commands.names_a_test(each)]
        elif says_run and "`" not in before:  # "Run the tests with `pytest`"
            given += filter(commands.is_testing, members)
    return given


def is_only_commands(node: Node) -> bool:
    """Whether a block says no more than "run this"."""
    if node.kind == "row" or not all(map(is_only_commands, node.children)):
        return False
    if node.children and not inline.spans(node.text):
        return _is_check_label(node.text)
    for _, text in _statements(node):
        has_prose = bool(inline.spans(text)) and bool(_FILLER.sub("", inline.CODE.sub(" ", text)))
        if has_prose or not _given(text, says_run=False):
            return False
    return True


def is_check_cell(cell: Node) -> bool:
    is_only_checks = all(map(is_only_commands, cell.children)) and words.is_named(cell.text, "checks", "columns")
    return is_only_checks and not any(map(commands.why_no_check, inline.spans(cell.whole())))


def says_only(node: Node, checks: Container[str]) -> bool:
    """Whether nothing of a block is lost if these checks stand for it."""
    if node.kind == "code":
        given = commands.script_commands(node.text, is_shell=True)
        is_all_given = all(line.strip(" \\").removeprefix("$ ") in "\n".join(given) for line in node.lines.values())
        return is_all_given and all(command in checks for command in given)
    is_unlabelled = all(not label or _is_check_label(label) for label, _ in _statements(node))
    is_taken = all(span.removeprefix("$ ") in checks for span in inline.spans(node.text))
    return is_unlabelled and is_taken and not (node.parent and node.parent.kind == "cell") and is_only_commands(node)
