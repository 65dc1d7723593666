"""Which commands a brief gives as checks, and which it only mentions."""

import re
from dataclasses import dataclass

from coding_agents.briefs import commands, inline, words
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import TESTING, VALIDATING, Role, role_of

MENTIONED = "only mentioned"
HEDGED = "manual or conditional"

_SHELLS = ("bash", "sh", "shell", "zsh")
_MAYBE_SHELLS = ("", "text", "txt", "console", "shell-session", "terminal", "powershell", "pwsh", "cmd")
_SERIES = re.compile(r"`(?:[,;、/ ]*+(?:and |then |and then )?`)*")  # Of code spans, each cut down to one backtick.
_RUN = re.compile(r"(?:(?:then|re-?) ?)?run\b|运行", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:run|then|and|all|both|must|should|pass|passes|succeeds?)\b|[\W_]", re.IGNORECASE)


@dataclass(frozen=True)
class Command:
    text: str
    node: Node
    why_not: str  # Why it is not taken as a check, if it is not.


def commands_in(parent: Node, steps: list[range], is_hedged: bool = False) -> list[Command]:
    """The commands below a node: in validation sections, in criteria, in steps, and on the lines in `steps`."""
    found = []
    lead_in = parent.text
    for node in parent.children:
        is_doubtful = is_hedged or _is_hedged(lead_in)
        is_step = node.role in (Role.UNKNOWN, Role.CHANGES) and any(node.line in lines for lines in steps)
        if is_step or node.role in (*VALIDATING, Role.CRITERIA, Role.STEPS):
            found += _commands_of(node, lead_in, is_doubtful)
        is_doubtful = is_hedged or _is_hedged(parent.text) if node.is_section() else is_doubtful
        found += commands_in(node, steps, is_doubtful and parent.level != 1)
        if node.kind == "text" or (node.text.endswith(inline.COLONS) and not node.children):
            lead_in = node.text if node.text.endswith(inline.COLONS) else parent.text
    return found


def _commands_of(node: Node, lead_in: str, is_hedged: bool) -> list[Command]:
    """Those in a node's own text. `lead_in` is the line that introduces it."""
    is_column = bool(node.parent and node.parent.kind == "cell" and words.is_named(lead_in, "checks", "columns"))
    is_labelled = is_column or _is_check_label(lead_in)
    if node.kind == "code":
        is_shell = node.language in _SHELLS
        may_be_shell = node.language in _MAYBE_SHELLS and not words.is_named(lead_in, "checks", "output")
        texts = commands.script_commands(node.text, is_shell=is_shell) if is_shell or may_be_shell else []
        return [_judged(text, node, is_labelled, HEDGED if is_hedged else "") for text in texts]
    found = []
    is_nested = bool(node.parent and node.parent.kind == "item")
    for label, text in _statements(node):
        has_label = is_labelled or _is_check_label(label)
        given = _given(text, says_run=is_column or _is_check_label(label)) if has_label or not is_nested else []
        doubt = HEDGED if is_hedged or _is_hedged(f"{label} {text}") else ""
        found += [_judged(each, node, has_label, doubt) for each in given]
        mentioned = [span for span in inline.spans(text) if span not in given and commands.is_known(span)]
        found += [_judged(each, node, has_label, MENTIONED) for each in mentioned]
    return found


def _judged(command: str, node: Node, is_labelled: bool, doubt: str) -> Command:
    # Steps hold commands of every kind, and criteria speak of the product's own.
    is_meant = (
        is_labelled or node.role in VALIDATING or (node.role is not Role.CRITERIA and commands.is_testing(command))
    )
    return Command(command, node, commands.why_no_check(command) or doubt or ("" if is_meant else MENTIONED))


def _statements(node: Node) -> list[inline.Label]:
    """A paragraph or item, cut at its labelled lines."""
    if node.kind not in ("text", "item"):
        return []
    texts: list[str] = []
    for line in map(inline.plain, node.lines.values()):
        if texts and not _labelled(line).name and not commands.is_bare(line):
            texts[-1] += f" {line}"
        else:
            texts.append(line)
    return [_labelled(inline.split_id(text).text) for text in (texts if len(texts) > 1 else [node.text])]


def _labelled(text: str) -> inline.Label:
    label = inline.split_label(text)
    return label if label.value and len(label.name.split()) <= 3 else inline.Label("", text)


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
    for series in _SERIES.finditer(prose):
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
        return _is_check_label(node.text) or (node.kind == "cell" and words.is_named(node.text, "checks", "columns"))
    for _, text in _statements(node):
        has_prose = bool(inline.spans(text)) and bool(_FILLER.sub("", inline.CODE.sub(" ", text)))
        if has_prose or not _given(text, says_run=False):
            return False
    return True


def says_only(node: Node, checks: list[str]) -> bool:
    """Whether nothing of a block is lost if these checks stand for it."""
    if node.kind == "code":
        return all(line.strip(" \\").removeprefix("$ ") in "\n".join(checks) for line in node.lines.values())
    is_unlabelled = all(not label or _is_check_label(label) for label, _ in _statements(node))
    is_taken = all(span.removeprefix("$ ") in checks for span in inline.spans(node.text))
    return is_unlabelled and is_taken and not (node.parent and node.parent.kind == "cell") and is_only_commands(node)
